//! The base that `--changed` chooses, and what the base already had.

use serde_json::json;

use crate::project::{Project, TASKS};

const CHANGED: [&str; 3] = ["--changed", "--no-write", "--no-cache"];

fn project() -> Project {
    Project::enhanced().file("t.sh", "exit 0").task("T1", json!({"files": ["t.sh"], "checks": {"lint": "sh t.sh"}}))
}

fn base(project: &Project, exit: i32) -> String {
    project.verify(&CHANGED).exits(exit).json()["base"]["name"].as_str().unwrap().to_owned()
}

#[test]
fn on_a_branch_it_is_the_default_branch() {
    let project = project().branch().file("t.sh", "exit 1").commit();
    assert_eq!(base(&project, 1), "main");
    project.git(&["branch", "-m", "main", "master"]);
    assert_eq!(base(&project, 1), "master");
    project.git(&["update-ref", "refs/remotes/origin/trunk", "master"]);
    project.git(&["symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk"]);
    assert_eq!(base(&project, 1), "origin/trunk");
    project.run(&["--changed", "--accept-guard", "why", "--no-write"]).exits(1).says("--changed");
    project.run(&["--changed", "--since", "master"]).exits(2);
}

#[test]
fn on_the_default_branch_it_is_the_upstream() {
    let project = project().commit();
    project.git(&["clone", "-q", "--bare", ".", "../remote"]);
    project.git(&["remote", "add", "-f", "origin", "../remote"]);
    project.git(&["branch", "-u", "origin/main"]);
    assert_eq!(base(&project.file("t.sh", "exit 1").commit(), 1), "origin/main");
}

#[test]
fn with_no_upstream_it_is_the_last_pass_and_committing_a_failure_does_not_hide_it() {
    let project = project().commit().file("t.sh", "exit 1");
    let first = project.git(&["rev-parse", "--short=12", "HEAD"]);
    assert_eq!(base(&project, 1), "HEAD");
    let project = project.commit();
    assert_eq!(base(&project, 1), first.trim());
    let project = project.file("t.sh", "true").commit();
    assert_eq!((base(&project, 0), base(&project, 0)), (first.trim().to_owned(), "HEAD".to_owned()));
    project.write("t.sh", "exit 1");
    project.commit().run(&CHANGED).exits(1);
}

#[test]
fn before_the_first_commit_everything_is_new() {
    let project = project().file("t.sh", "exit 1");
    project.run(&CHANGED).exits(2).says("git");
    project.git(&["init", "-q"]);
    assert_eq!(project.verify(&CHANGED).exits(1).results(), ["fail"]);
}

#[test]
fn a_file_that_was_missing_at_the_base_is_minor_and_one_that_the_change_removed_is_not() {
    let block = json!({"files": ["a.txt", "b.txt", "gone.txt"]});
    let project =
        Project::enhanced().file("a.txt", "1").file("b.txt", "1").task("T1", block).branch().file("a.txt", "2");
    let run = project.verify(&["--changed"]).exits(0);
    assert_eq!(run.check("T1", "files")["findings"][0]["old"], true);
    assert_eq!(project.stored("T1")["status"], "Completed");
    project.edit(TASKS, "\"a.txt\"", "\"a.txt\",\"promised.txt\"");
    project.run(&CHANGED).exits(1);
    project.edit(TASKS, ",\"promised.txt\"", "");
    project.remove("b.txt");
    project.run(&CHANGED).exits(1);
}

#[test]
fn drift_that_the_base_had_is_minor_and_new_drift_is_not() {
    let task = |fingerprint: &str| {
        json!({"id": "1", "title": "Cart", "status": "Finished", "files_affected": ["a.txt"], "spec_version": "1",
            "spec_section": "Cart", "section_fingerprint": fingerprint, "task_verification": {"result": "pass"}})
    };
    let project = Project::enhanced().file("a.txt", "1").file(".claude/spec_v1.md", "## Cart\nSums.\n");
    let project = project.file(".claude/tasks/task-1.json", task("sha256:00").to_string()).branch().file("a.txt", "2");
    assert_eq!(project.verify(&CHANGED).exits(0).check("1", "drift")["findings"][0]["old"], true);
    project.run(&["--accept-drift", "1"]).exits(0);
    let project = project.commit().file(".claude/spec_v1.md", "## Cart\nRounds.\n");
    project.run(&["--since", "HEAD", "--no-write"]).exits(1);
}
