//! `--watch`.

use std::fs::File;
use std::process::Stdio;

use crate::project::{Project, Run, TASKS, eventually, lint};

/// Calls `meanwhile` with a way to wait until the watcher has said something.
fn watching(project: &Project, meanwhile: impl FnOnce(&dyn Fn(&str))) {
    let said = File::create(project.outside.join("said")).unwrap();
    let mut watcher = project.command(&["--watch"]).stdout(Stdio::null()).stderr(said).spawn().unwrap();
    meanwhile(&|words| eventually(words, || project.read("../said").contains(words)));
    Run::of(project.program("sh").args(["-c", &format!("kill {}", watcher.id())])).exits(0);
    assert_eq!(watcher.wait().unwrap().code(), Some(143));
}

#[test]
fn it_runs_again_after_a_change() {
    let project = Project::enhanced().file("a.txt", "1\n").task("T1", lint("cat a.txt >> $OUT/log"));
    watching(&project, |until| {
        until("Watching");
        project.write("a.txt", "2\n");
        eventually("the second run", || project.log() == ["1", "2"]);
    });
}

#[test]
fn saves_during_one_run_after_another_are_all_checked() {
    let command = "n=$(cat a.py); echo $n >> $OUT/log; until test -e $OUT/go$n; do sleep 0.01; done";
    let project = Project::enhanced().file("a.py", "1").task("T1", lint(command));
    watching(&project, |_| {
        for run in 1..=3 {
            eventually("a run", || project.log().len() == run);
            match run {
                3 => project.edit(TASKS, "echo $n", "echo edited"),
                _ => project.write("a.py", format!("{}", run + 1)),
            }
            project.write(&format!("../go{run}"), "");
        }
        eventually("the run of the edited task", || project.log() == ["1", "2", "3", "edited"]);
    });
}

#[test]
fn a_command_that_leaves_a_new_file_each_time_does_not_loop() {
    let project = Project::enhanced().task("T1", lint("echo ran >> $OUT/log; mktemp out-XXXXXX"));
    watching(&project, |until| until("taken for a command's output"));
    assert_eq!(project.log().len(), 2);
}

#[test]
fn it_sees_an_ignored_list_a_nested_repository_and_a_folder_behind_a_link() {
    let project = Project::enhanced().file(".gitignore", "specs\n").file("../shared/a", "").commit();
    let project = project.task("T1", lint("echo ran >> $OUT/log")).file("nested/a", "");
    project.git(&["init", "-q", "nested"]);
    std::os::unix::fs::symlink("../shared", project.root.join("link")).unwrap();
    watching(&project, |_| {
        let waits = |times| eventually("a wait", || project.read("../said").matches("Watching").count() >= times);
        for (done, file) in ["nested/a", "../shared/a"].into_iter().enumerate() {
            waits(done + 1);
            project.write(file, "1");
        }
        waits(3);
        project.edit(TASKS, "echo ran", "echo edited");
        eventually("the last run", || project.log() == ["ran", "ran", "ran", "edited"]);
    });
}
