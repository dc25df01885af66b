//! The stop hook of a coding agent.

use std::fs::File;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::project::{Project, Run, TASKS, lint};

const FIRST: &str = r#"{"session_id": "s", "hook_event_name": "Stop", "stop_hook_active": false}"#;
const AGAIN: &str = r#"{"session_id": "s", "hook_event_name": "Stop", "stop_hook_active": true}"#;

fn hook(project: &Project, event: &str) -> Command {
    project.write("../event", event);
    let mut command = project.command(&["hook"]);
    command.env_remove("CLAUDE_PROJECT_DIR").env_remove("GEMINI_PROJECT_DIR");
    command.stdin(File::open(project.outside.join("event")).unwrap());
    command
}

fn stop(project: &Project, event: &str) -> Run {
    Run::of(&mut hook(project, event))
}

#[test]
fn a_failure_sends_the_agent_back_and_a_fix_lets_it_go() {
    let project = Project::enhanced().task("T1", lint("cat fixed"));
    let run = stop(&project, FIRST).exits(2).says("001-demo/T1").says("$ cat fixed\ncat: fixed: No such file");
    assert_eq!((run.stdout.as_str(), &project.stored("T1")["status"]), ("", &json!("InProgress")));
    project.write("fixed", "");
    assert_eq!(stop(&project, AGAIN).exits(0).text(), "");
    assert_eq!(project.stored("T1")["status"], "Completed");
}

#[test]
fn a_second_failure_goes_to_the_user_and_the_next_turn_starts_afresh() {
    let project = Project::enhanced().task("T1", lint("false"));
    for _ in 0..4 {
        stop(&project, FIRST).exits(2);
        assert!(
            stop(&project, AGAIN).exits(0).json()["systemMessage"]
                .as_str()
                .unwrap()
                .contains("T1 (no evidence): lint exited")
        );
    }
}

#[test]
fn an_agent_that_never_says_it_was_sent_back_is_let_go() {
    for event in ["", "not json", "[]", "{}", FIRST] {
        let project = Project::enhanced().task("T1", lint("false"));
        assert_eq!([(); 4].map(|()| stop(&project, event).code.unwrap()), [2, 2, 2, 0], "{event}");
    }
}

#[test]
fn with_nowhere_to_count_only_the_flag_is_trusted() {
    let project = Project::enhanced().task("T1", lint("false")).file("../cache", "not a folder");
    stop(&project, FIRST).exits(2);
    stop(&project, "{}").exits(0).says("systemMessage");
}

#[test]
fn the_reason_stays_under_four_kilobytes() {
    let noisy = |n| lint(&format!("yes {} | head -n 500 || true; printf '\\001 cause {n}'; false", "é".repeat(150)));
    let project =
        (0..60).fold(Project::enhanced(), |project, n| project.task(&format!("T{n}-{}", "語".repeat(20)), noisy(n)));
    let run = stop(&project, FIRST).exits(2).says(" more\n").says("cause 0\n").says("cause 2\n").says("Fix the cause");
    assert!(run.stderr.len() < 4000, "{}", run.stderr.len());
}

#[test]
fn breaking_the_task_file_is_no_way_out() {
    let project = Project::enhanced().file(TASKS, "tasks: [{id: T1");
    stop(&project, FIRST).exits(2).says(TASKS);
    stop(&project, AGAIN).exits(0);
}

#[test]
fn what_the_agent_cannot_mend_does_not_hold_it() {
    assert_eq!(stop(&Project::empty(), FIRST).exits(0).says("Nothing was verified").stdout, "");
    let project = Project::empty().config(json!({"review": "required"})).task("T1", lint("true"));
    stop(&project, FIRST).exits(0).says("1 task awaiting review");
    project.run(&["hook", "--no-such-flag"]).exits(1);
    project.run(&["--level", "wrong", "hook"]).exits(1);
    project.run(&["-C", "missing", "hook"]).exits(1);
    project.run(&["--task", "hook", "--no-such-flag"]).exits(2);
}

#[test]
fn it_does_not_wait_for_its_input_to_close() {
    let project = Project::enhanced().task("T1", lint("false"));
    for event in [FIRST, "", "\n{\"session_id\": "] {
        let mut child = hook(&project, "").stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut open = child.stdin.take().unwrap();
        open.write_all(event.as_bytes()).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(2));
    }
}

/// The agent began at the root, and is now in `folder`.
fn stop_in(project: &Project, folder: &str, args: &[&str]) -> Run {
    let mut command = hook(project, FIRST);
    Run::of(command.args(args).current_dir(project.root.join(folder)).env("CLAUDE_PROJECT_DIR", &project.root))
}

#[test]
fn the_sessions_project_is_found_wherever_the_agent_went() {
    let passing = Project::enhanced().task("T1", lint("true"));
    for folder in ["..", "../elsewhere", "nested"] {
        let project = Project::enhanced().task("T1", lint("false")).file("../elsewhere/a.txt", "");
        Run::of(project.program("cp").arg("-R").arg(&passing.root).arg("nested")).exits(0);
        stop_in(&project, folder, &[]).exits(2).says("001-demo/T1");
    }
}

#[test]
fn a_project_that_the_agent_entered_counts_too_and_a_named_one_is_found_from_the_session() {
    let failing = Project::enhanced().task("T9", lint("false"));
    let project = Project::enhanced().task("T1", lint("true")).file("docs/a.txt", "");
    Run::of(project.program("cp").arg("-R").arg(&failing.root).arg("nested")).exits(0);
    stop_in(&project, "docs", &[]).exits(0);
    stop_in(&project, "nested", &[]).exits(2).says("001-demo/T9");
    stop_in(&project, "docs", &["-C", "nested"]).exits(2).says("001-demo/T9");
}

#[test]
fn an_agent_in_a_worktree_answers_for_that_tree_alone() {
    let project = Project::enhanced().task("T1", lint("test -e fixed")).commit();
    project.git(&["worktree", "add", "-q", ".claude/worktrees/one"]);
    stop_in(&project, ".claude/worktrees/one", &[]).exits(2);
    project.write(".claude/worktrees/one/fixed", "");
    stop_in(&project, ".claude/worktrees/one", &[]).exits(0);
    assert_eq!(project.stored("T1")["status"], "Completed");
}
