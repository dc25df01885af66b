//! The cache is used when nothing changed, and never when anything did.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use crate::project::{Project, Run, TASKS, check, lint};

const COUNTED: &str = "echo ran >> $OUT/log";

fn cached(project: &Project) -> bool {
    project.verify(&[]).exits(0).json()["summary"]["commands_run"] == 0
}

#[test]
fn our_own_writes_and_ignored_files_change_no_key() {
    let project = Project::enhanced().file(".gitignore", "ignored\n").task("T1", lint(COUNTED)).commit();
    project.run(&["--junit", "report.xml"]).exits(0);
    project.write("ignored", "");
    assert_eq!(project.verify(&[]).exits(0).check("T1", "lint")["cached"], true);
    project.run(&[]).says("(cached)");
    assert_eq!(project.log().len(), 1);
}

#[test]
fn every_kind_of_change_runs_it_again() {
    let project = Project::enhanced()
        .file("a.txt", "good")
        .file("tracked.log", "1")
        .file("../behind", "1")
        .task("T1", lint(COUNTED))
        .commit();
    symlink("../behind", project.root.join("link")).unwrap();
    project.write(".gitignore", "*.log\n");
    project.git(&["init", "-q", "nested"]);
    let same_size_and_time = |project: &Project| {
        let modified = project.root.join("a.txt").metadata().unwrap().modified().unwrap();
        project.write("a.txt", "evil");
        fs::File::open(project.root.join("a.txt")).unwrap().set_modified(modified).unwrap();
    };
    let changes: [&dyn Fn(&Project); 9] = [
        &|_| std::thread::sleep(std::time::Duration::from_millis(150)),
        &same_size_and_time,
        &|project| project.write("new.txt", ""),
        &|project| fs::set_permissions(project.root.join("a.txt"), fs::Permissions::from_mode(0o755)).unwrap(),
        &|project| project.remove("a.txt"),
        &|project| project.write("tracked.log", "2"),
        &|project| project.write("../behind", "2"),
        &|project| project.write("nested/a.txt", ""),
        &|project| project.write(TASKS, project.read(TASKS) + "# an edit of the task file\n"),
    ];
    for (number, change) in changes.iter().enumerate() {
        change(&project);
        assert_eq!((cached(&project), cached(&project)), (false, true), "change {number}");
    }
}

#[test]
fn the_environment_and_the_programs_are_in_the_key() {
    let project = Project::enhanced().task("T1", lint("true && tool"));
    project.script("../bin/tool", COUNTED);
    let path = format!("{}/bin:{}", project.outside.display(), std::env::var("PATH").unwrap());
    let runs_so_far = |name: &str, value: &str| {
        Run::of(project.command(&[]).env("PATH", &path).env(name, value)).exits(0);
        project.log().len()
    };
    assert_eq!(
        [runs_so_far("SHLVL", "1"), runs_so_far("SHLVL", "2"), runs_so_far("MODE", "a"), runs_so_far("MODE", "a")],
        [1, 1, 2, 2]
    );
    project.script("../bin/tool", &format!("{COUNTED} # upgraded"));
    assert_eq!(runs_so_far("MODE", "a"), 3);
}

#[test]
fn inputs_narrow_the_key_unless_they_match_nothing() {
    let narrow = |inputs| {
        Project::enhanced()
            .file("src/a.txt", "1")
            .task("T1", check("lint", json!({"command": COUNTED, "inputs": inputs})))
    };
    let project = narrow("src");
    assert!(!cached(&project));
    project.write("other.txt", "");
    assert!(cached(&project));
    project.write("src/b.txt", "");
    assert!(!cached(&project));
    let misspelled = narrow("scr");
    assert_eq!((cached(&misspelled), cached(&misspelled)), (false, false));
}

#[test]
fn failures_flaky_passes_and_rewrites_of_inputs_are_not_kept() {
    let flaky = json!({"command": "rm $OUT/tried || ! touch $OUT/tried", "retries": 1});
    for definition in [json!("false"), flaky, json!("sleep 0.02; printf 1 > a.txt")] {
        let project = Project::enhanced().file("a.txt", "1").task("T1", check("lint", definition));
        project.run(&[]);
        assert_eq!(project.verify(&[]).check("T1", "lint")["cached"], false);
    }
}

#[test]
fn figures_come_back_with_the_pass() {
    let command = "printf 'SF:a.py\\nDA:1,1\\nend_of_record\\n' > lcov.info; echo '<testsuite><testcase name=\"a\"/></testsuite>' > tests.xml";
    let tests =
        json!({"command": command, "coverage_min": 100, "coverage_report": "lcov.info", "test_report": "tests.xml"});
    let project = Project::enhanced().file("a.py", "print(1)\n").task("T1", check("tests", tests));
    project.run(&[]).exits(0);
    let run = project.verify(&[]).exits(0);
    let tests = run.check("T1", "tests");
    assert_eq!(
        (&tests["cached"], &tests["tests"]["passed"], &run.check("T1", "coverage")["value"]),
        (&json!(true), &json!(1), &json!(100.0))
    );
}

#[test]
fn it_is_off_in_ci_unless_asked_for() {
    let project = Project::enhanced().task("T1", lint(COUNTED));
    for args in [&[][..], &[], &["--cache"], &["--cache"], &["--no-cache"]] {
        Run::of(project.command(args).env("CI", "true")).exits(0);
    }
    assert_eq!(project.log().len(), 4);
}

#[test]
fn a_corrupt_or_unusable_cache_only_costs_a_run() {
    let project = Project::enhanced().task("T1", lint(COUNTED));
    project.run(&[]).exits(0);
    Run::of(
        project.program("sh").args(["-c", "for file in ../cache/*/*/*; do printf x | dd of=$file conv=notrunc; done"]),
    )
    .exits(0);
    assert_eq!((cached(&project), cached(&project)), (false, true));
    Run::of(project.command(&[]).env("XDG_CACHE_HOME", "/dev/null")).exits(0);
}

#[test]
fn the_longest_known_command_starts_first() {
    let timed = |name: &str, seconds| lint(&format!("echo {name} >> $OUT/log; sleep {seconds}; false"));
    let project =
        Project::enhanced().task("T1", timed("a", 0.1)).task("T2", timed("b", 0.1)).task("T3", timed("long", 2.0));
    project.run(&["--jobs", "2"]).exits(1);
    project.run(&["--jobs", "2"]).exits(1);
    assert!(project.log()[2] == "long" && project.log()[3..5].contains(&"long".to_owned()), "{:?}", project.log());
}

#[test]
fn a_pass_is_not_reused_when_another_command_changes_its_inputs() {
    let tests = json!({"command": "grep -q good made.txt", "inputs": "made.txt"});
    let checks = json!({"types": "cmp -s schema.txt made.txt || cp schema.txt made.txt", "tests": tests});
    let project =
        Project::enhanced().file("schema.txt", "good").file("made.txt", "good").task("T1", json!({"checks": checks}));
    project.run(&[]).exits(0);
    project.write("schema.txt", "bad");
    project.run(&[]).exits(1);
}

#[test]
fn a_tasks_own_file_counts_even_when_git_ignores_it() {
    let block = json!({"files": ["out.txt"], "checks": {"types": "test -e out.txt || echo good > out.txt; grep -q good out.txt"}});
    let project = Project::enhanced().file(".gitignore", "out.txt").task("T1", block).commit();
    assert_eq!([cached(&project), cached(&project), cached(&project)], [false, false, true]);
    project.remove("out.txt");
    project.run(&[]).exits(0);
    project.write("out.txt", "bad");
    project.run(&[]).exits(1);
}

#[test]
fn a_test_never_runs_against_the_build_of_other_sources() {
    let types = format!("{COUNTED}; mkdir -p dist; cp a.txt dist");
    let checks = json!({"types": types, "tests": "grep -q good dist/a.txt"});
    let project = Project::enhanced().file(".gitignore", "dist").task("T1", json!({"checks": checks})).commit();
    for (source, exit) in [("bad", 1), ("good", 0), ("bad", 1)] {
        project.write("a.txt", source);
        project.run(&[]).exits(exit);
    }
    project.run(&[]).exits(1);
    assert_eq!(project.log().len(), 3, "a build that stands is not repeated");

    fs::remove_dir_all(project.root.join("dist")).unwrap();
    project.run(&[]).exits(1).omits("No such file");
}

#[test]
fn inputs_hold_what_is_behind_their_links() {
    for inputs in ["app", "app/**/*.sh", "app/shared/t.sh", "app/shared"] {
        let project = Project::enhanced().file("shared/t.sh", "1").file("v2/t.sh", "2").file("app/run.sh", "");
        symlink("../shared", project.root.join("app/shared")).unwrap();
        let project = project.task("T1", check("lint", json!({"command": COUNTED, "inputs": [inputs]}))).commit();
        assert!(!cached(&project));
        project.write("other", "");
        assert!(cached(&project), "{inputs}");
        project.write("shared/t.sh", "2");
        assert!(!cached(&project), "{inputs}");
        project.remove("app/shared");
        symlink("../v2", project.root.join("app/shared")).unwrap();
        assert!(!cached(&project), "{inputs}");
    }
}

#[test]
fn the_log_says_why_it_missed() {
    let project = Project::enhanced().task("T1", check("lint", json!({"command": "true", "inputs": ["nowhere"]})));
    Run::of(project.command(&[]).env("AUTOSPEC_LOG", "debug")).exits(0).says("no file is known for the input nowhere");
}
