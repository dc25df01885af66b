//! `--since` and `scope`.

mod blind_spots;
mod changed;

use serde_json::{Value, json};

use crate::project::{Project, Run, TASKS};

const SINCE: [&str; 4] = ["--since", "main", "--no-write", "--no-cache"];

fn owner_of(file: &str) -> Value {
    json!({"files": [file], "checks": {"lint": "true"}, "addresses_requirements": if file == "b" { "FR-2" } else { "FR-1" }})
}

fn two_tasks() -> Project {
    Project::enhanced()
        .file(
            "specs/001-demo/spec.yaml",
            "requirements: {functional: [{id: FR-1, description: one}, {id: FR-2, description: two}]}",
        )
        .file("a.txt", "1")
        .file("b/one.txt", "1")
        .file("b/two.txt", "2")
        .task("T1", owner_of("a.txt"))
        .task("T2", owner_of("b"))
}

fn strays(run: &Run) -> Vec<Value> {
    run.project_check("scope")["findings"].as_array().unwrap().iter().map(|finding| finding["file"].clone()).collect()
}

#[test]
fn a_task_is_taken_when_its_files_entry_or_requirements_change() {
    let changes: [&dyn Fn(&Project); 6] = [
        &|project| project.write("b/one.txt", "2"),
        &|project| project.write("b/new \"ü\"\n.txt", ""),
        &|project| project.remove("b/one.txt"),
        &|project| project.edit(TASKS, "Task T2", "Renamed"),
        &|project| project.edit("specs/001-demo/spec.yaml", "two", "second"),
        &|project| project.edit("specs/001-demo/spec.yaml", "two", "two, acceptance_criteria: [fast]"),
    ];
    for change in changes {
        let project = two_tasks().branch();
        project.write("a.txt", "1");
        assert_eq!(project.verify(&SINCE).exits(0).results(), ["skipped", "skipped"]);
        change(&project);
        assert_eq!(project.verify(&SINCE).exits(0).results(), ["skipped", "pass"]);
        assert_eq!(project.commit().verify(&SINCE).exits(0).results(), ["skipped", "pass"]);
    }
}

#[test]
fn it_compares_with_the_merge_base_from_a_detached_head_or_a_linked_work_tree() {
    let project = two_tasks().branch().file("b/one.txt", "2").commit();
    project.git(&["switch", "-q", "main"]);
    let project = project.file("a.txt", "later").commit();
    project.git(&["worktree", "add", "-q", "--detach", "../linked", "work"]);
    assert_eq!(project.verify(&[&SINCE[..], &["-C", "../linked"]].concat()).exits(0).results(), ["skipped", "pass"]);
}

#[test]
fn the_root_may_lie_below_the_git_root() {
    let project = two_tasks().file("../above.txt", "1");
    let git = |args: &str| {
        Run::of(
            project.program("sh").args(["-c", &format!("git -C .. -c user.name=a -c user.email=a@example.com {args}")]),
        )
        .exits(0)
    };
    for args in ["init -q -b main", "add -A", "commit -qm base"] {
        git(args);
    }
    project.write("../above.txt", "2");
    project.write("a.txt", "2");
    let run = project.verify(&SINCE).exits(0);
    assert!(run.results() == ["pass", "skipped"] && strays(&run).is_empty());
}

#[test]
fn scope_names_unowned_changes_but_not_a_rename_or_our_reports() {
    let project = two_tasks().branch().file("stray.txt", "");
    project.git(&["mv", "a.txt", "c.txt"]);
    project.edit(TASKS, "a.txt", "c.txt");
    project.run(&[&SINCE[..], &["--junit", "report.xml"]].concat()).exits(0);
    assert_eq!(strays(&project.verify(&SINCE).exits(0)), ["stray.txt"]);
}

#[test]
fn source_that_no_checked_task_owns_affects_all_unless_the_project_has_tests() {
    let project = two_tasks()
        .entry(json!({"id": "T3", "status": "Pending", "file_path": "util.py"}))
        .branch()
        .file("util.py", "");
    assert_eq!(project.verify(&SINCE).exits(0).results(), ["pass", "pass", "skipped"]);
    let project = project.config(json!({"checks": {"tests": "echo ran >> $OUT/log"}}));
    assert_eq!(project.verify(&SINCE).exits(0).results(), ["skipped", "skipped", "skipped"]);
    assert_eq!(project.log(), ["ran"]);
}

#[test]
fn setting_a_done_task_back_does_not_hide_its_change() {
    let project = two_tasks().branch();
    project.edit(TASKS, "Completed", "Pending");
    project.remove("a.txt");
    assert_eq!(project.verify(&SINCE).exits(1).task("T1")["result"], "fail");
}

#[test]
fn a_new_task_without_status_or_work_is_only_a_plan() {
    let project = two_tasks().branch().entry(json!({"id": "T3", "verification": owner_of("c.txt")}));
    assert_eq!(project.verify(&SINCE).exits(0).says("only a plan").task("T3")["result"], "skipped");
    assert_eq!(project.file("c.txt", "").verify(&SINCE).exits(0).task("T3")["result"], "pass");
}

#[test]
fn a_shallow_clone_is_told_the_command_that_mends_it() {
    let project = two_tasks().branch().file("a.txt", "2").commit();
    project.git(&["clone", "-q", "--depth", "1", &format!("file://{}", project.root.display()), "../clone"]);
    let args = ["-C", "../clone", "--since", "origin/main"];
    let help = project.verify(&args).exits(2).says("shallow").json()["errors"][0]["help"].as_str().unwrap().to_owned();
    Run::of(
        project.program("sh").args(["-c", help.split('`').nth(1).unwrap()]).current_dir(project.outside.join("clone")),
    )
    .exits(0);
    assert_eq!(project.verify(&args).exits(0).results(), ["pass", "skipped"]);
    project.run(&["--since=--output=x"]).exits(2).says("knows no commit");
}

#[test]
fn a_tick_that_nothing_checks_is_not_green() {
    let project = two_tasks().branch().entry(json!({"id": "T3", "status": "Completed"}));
    project.run(&SINCE).exits(3).says("no verification block");
}

#[test]
fn a_change_is_seen_through_a_link_and_inside_a_submodule() {
    let project = Project::enhanced().file("real/a.txt", "1").file("sub/a.txt", "1");
    std::os::unix::fs::symlink("real", project.root.join("link")).unwrap();
    let in_submodule =
        "cd sub && git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm a";
    Run::of(project.program("sh").args(["-c", in_submodule])).exits(0);
    let block = |file: &str| json!({"files": [file]});
    let project = project.task("T1", block("link/*.txt")).task("T2", block("sub/a.txt")).branch();
    assert_eq!(project.verify(&SINCE).exits(0).results(), ["skipped", "skipped"]);
    assert_eq!(project.file("real/a.txt", "2").file("sub/a.txt", "2").verify(&SINCE).results(), ["pass", "pass"]);
}

#[test]
fn optional_project_tests_do_not_stand_in_for_the_tasks() {
    let project = two_tasks().config(json!({"checks": {"tests": {"command": "true", "must_pass": false}}}));
    assert_eq!(project.branch().file("util.py", "").verify(&SINCE).exits(0).results(), ["pass", "pass"]);
}

#[test]
fn a_done_task_cannot_slip_out_under_a_new_id_or_spec_name() {
    for renames_spec in [true, false] {
        let block = json!({"files": ["a.txt"], "checks": {"lint": "grep -q 1 a.txt"}});
        let project = Project::enhanced().file("a.txt", "1").task("T1", block).branch().file("a.txt", "broken");
        project.edit(TASKS, "Completed", "Pending");
        if renames_spec {
            project.git(&["mv", "specs/001-demo", "specs/002-other"]);
        } else {
            project.edit(TASKS, "\"T1\"", "T9");
        }
        assert_eq!(project.verify(&SINCE).exits(1).results(), ["fail"]);
    }
}
