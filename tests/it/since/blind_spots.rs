//! Layouts in which git does not simply list the change.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use super::SINCE;
use crate::project::{CONFIG, Project, Run, TASKS, check, lint};

const OPEN_TASK: &str = "tasks: [{id: T1, title: Sum, status: Pending, verification: {checks: {lint: 'false'}}}]\n";
const GIT: &str = "git -c user.name=a -c user.email=a@example.com -c protocol.file.allow=always";

fn shell(project: &Project, line: &str) {
    Run::of(project.program("sh").args(["-ec", &line.replace("git ", &format!("{GIT} "))])).exits(0);
}

/// Makes a submodule of a folder that has files.
fn submodule(project: &Project, folder: &str) {
    shell(project, &format!("git init -q -b main; mv {folder} ../origin; git -C ../origin init -q"));
    shell(
        project,
        &format!("git -C ../origin add -A; git -C ../origin commit -qm a; git submodule -q add $OUT/origin {folder}"),
    );
    project.git(&["config", "user.name", "reviewer"]);
    project.git(&["config", "user.email", "reviewer@example.com"]);
}

fn runs_script() -> Value {
    json!({"files": ["t.sh"], "checks": {"lint": "sh t.sh"}})
}

#[test]
fn a_tick_is_seen_wherever_the_list_lies() {
    type Layout = (&'static str, &'static dyn Fn(&Project));
    let layouts: [Layout; 5] = [
        ("ignored", &|project| project.write(".gitignore", "specs/\n")),
        ("behind a link", &|project| shell(project, "mkdir docs; mv specs docs; ln -s docs/specs specs")),
        ("a link itself", &|project| shell(project, &format!("mv {TASKS} list.yaml; ln -s ../../list.yaml {TASKS}"))),
        ("in a submodule", &|project| submodule(project, "specs")),
        ("in a repository of its own", &|project| shell(project, "git init -q specs; echo specs >.gitignore")),
    ];
    for (layout, arrange) in layouts {
        let project = Project::enhanced().file(TASKS, OPEN_TASK);
        arrange(&project);
        let project = project.branch();
        assert_eq!(project.verify(&SINCE).results(), ["skipped"], "{layout}");
        project.edit(TASKS, "Pending", "Completed");
        assert_eq!(project.verify(&SINCE).exits(1).results(), ["fail"], "{layout}");
    }
}

#[test]
fn the_guard_sees_a_weakened_list_behind_a_link_and_in_a_submodule() {
    for is_submodule in [false, true] {
        let project = Project::enhanced()
            .task("T1", lint("true"))
            .task("T2", json!({"checks": {"lint": "true", "types": "sh -c :"}}));
        if is_submodule {
            submodule(&project, "specs")
        } else {
            shell(&project, "mv specs plans; ln -s plans specs")
        }
        let project = project.branch();
        assert_eq!(project.verify(&SINCE).exits(0).results(), ["skipped", "skipped"]);
        project.edit(TASKS, ",\"types\":\"sh -c :\"", "");
        let run = project.verify(&SINCE).exits(1);
        assert_eq!(run.project_check("guard")["findings"][0]["rule"], "removed_check");
        assert_eq!(run.project_check("scope")["findings"], json!([]));
    }
}

#[test]
fn a_list_that_git_lacks_is_named() {
    let project = Project::enhanced().file(".gitignore", "specs\n").task("T1", lint("true")).branch();
    assert!(project.verify(&SINCE).exits(0).says("git lacks this list").results()[0].starts_with("pass"));
}

#[test]
fn a_file_that_git_was_told_not_to_watch_is_still_compared() {
    for hide in ["update-index --assume-unchanged", "update-index --skip-worktree"] {
        let project = Project::enhanced().file("t.sh", "exit 0").task("T1", runs_script()).branch();
        shell(&project, &format!("git {hide} t.sh"));
        assert_eq!(project.verify(&SINCE).exits(0).results(), ["skipped"]);
        project.file("t.sh", "exit 1").run(&SINCE).exits(1);
    }
}

#[test]
fn a_declared_file_that_git_ignores_may_have_changed() {
    let project = Project::enhanced().file(".gitignore", "t.sh\n").file("t.sh", "exit 0").task("T1", runs_script());
    project.branch().file("t.sh", "exit 1").run(&SINCE).exits(1);
}

#[test]
fn converted_line_ends_are_no_change_but_committed_ones_are() {
    let block = json!({"files": ["a.txt", "crlf.txt"], "checks": {"lint": "true"}});
    let project = Project::enhanced().file("a.txt", "1\n").file("crlf.txt", "1\r\n").task("T1", block).branch();
    let project = project.file("a.txt", "1\r\n").file("crlf.txt", "1\r\n");
    assert_eq!(project.verify(&SINCE).results(), ["pass"]);
    project.git(&["config", "core.autocrlf", "true"]);
    assert_eq!(project.verify(&SINCE).results(), ["skipped"]);
}

#[test]
fn a_file_that_a_check_reads_takes_its_task_even_beside_project_tests() {
    let readers = [
        json!({"command": "cat dat*/limit | grep -q 1", "inputs": ["data"]}),
        json!({"command": "cat ap*/shared/limit | grep -q 1", "inputs": ["app"]}),
        json!("grep -q 1 ./data/limit"),
        json!({"command": "grep -q 1 <../data/limit", "cwd": "app"}),
    ];
    for reader in readers {
        let project =
            Project::empty().config(json!({"checks": {"tests": "true"}})).file("data/limit", "1").file("app/a", "");
        symlink("../data", project.root.join("app/shared")).unwrap();
        let project = project.task("T1", check("lint", reader)).task("T2", lint("true")).branch();
        assert_eq!(project.file("data/limit", "2").verify(&SINCE).exits(1).results(), ["fail", "skipped"]);
    }
}

#[test]
fn edited_data_that_nobody_names_affects_all_but_prose_does_not() {
    let project = Project::enhanced().file("limits.json", "1").file("notes.md", "").task("T1", lint("true")).branch();
    let project = project.file("notes.md", "more").file("left-behind.log", "");
    assert_eq!(project.verify(&SINCE).results(), ["skipped"]);
    assert_eq!(project.file("limits.json", "2").verify(&SINCE).results(), ["pass"]);
}

#[test]
fn a_submodule_that_git_is_told_to_ignore_is_still_compared() {
    let project = Project::enhanced().file("lib/t.sh", "exit 0").file("lib/other.txt", "");
    submodule(&project, "lib");
    project.git(&["config", "-f", ".gitmodules", "submodule.lib.ignore", "all"]);
    let project = project.task("T1", json!({"files": ["lib/t.sh"], "checks": {"lint": "cd lib; sh t.sh"}})).branch();
    assert_eq!(project.verify(&SINCE).exits(0).results(), ["skipped"]);
    project.write("lib/t.sh", "exit 1");
    project.run(&SINCE).exits(1);
    shell(&project, "git -C lib commit -qam b");
    project.run(&SINCE).exits(1);
}

fn in_monorepo() -> Project {
    let project = Project::enhanced().file("../lib/t.sh", "exit 0").task("T1", lint("cd ../lib; sh t.sh"));
    project.write("../.gitignore", "cache\n");
    shell(&project, "cd ..; git init -q -b main; git add -A; git commit -qm a");
    project
}

#[test]
fn source_above_the_root_reaches_the_selection_and_the_cache() {
    let project = in_monorepo();
    project.run(&["--no-write"]).exits(0);
    assert_eq!(project.verify(&SINCE).exits(0).results(), ["skipped"]);
    project.file("../lib/t.sh", "exit 1").run(&["--since", "main", "--no-write"]).exits(1);
}

#[test]
fn a_hooks_variables_do_not_move_the_top_of_the_work_tree() {
    let project = in_monorepo();
    let mut command = project.command(&SINCE);
    command.env("GIT_DIR", project.outside.join(".git")).env("GIT_INDEX_FILE", ".git/index").args(["--format", "json"]);
    let run = Run::of(&mut command).exits(0);
    assert_eq!((run.results(), &run.project_check("scope")["findings"]), (vec!["skipped".to_owned()], &json!([])));
}

#[test]
fn a_repository_that_only_the_variables_lead_to_is_used() {
    let project = Project::enhanced().file("t.sh", "exit 0").task("T1", runs_script()).branch().file("t.sh", "exit 1");
    std::fs::rename(project.root.join(".git"), project.outside.join("apart")).unwrap();
    let mut command = project.command(&SINCE);
    Run::of(command.env("GIT_DIR", project.outside.join("apart")).env("GIT_WORK_TREE", &project.root)).exits(1);
}

#[test]
fn a_failure_of_git_is_an_error() {
    let project = Project::enhanced().task("T1", lint("true")).branch();
    let object = project.git(&["rev-parse", &format!("main:{CONFIG}")]);
    project.remove(&format!(".git/objects/{}/{}", &object[..2], object[2..].trim()));
    project.edit(CONFIG, "enhanced", "basic");
    project.run(&SINCE).exits(2).says("git");
    project.write(".git/index", "broken");
    project.run(&SINCE).exits(2).says("failed");
    project.run(&["--level", "enhanced", "--shard", "1/1", "--evidence", "../part.json"]).exits(2).says("git ls-files");
}

#[test]
fn an_edited_target_takes_the_tasks_that_call_it() {
    let makefile = "one:\n\t@true\ntwo:\n\t@echo\n";
    let project = Project::empty().config(json!({"checks": {"tests": "true"}})).file("Makefile", makefile);
    let project = project.task("T1", lint("make one")).task("T2", lint("make two")).branch();
    project.edit("Makefile", "@true", "@false");
    assert_eq!(project.verify(&SINCE).exits(1).results(), ["fail", "skipped"]);
}
