//! What is written to a task file, and how safely.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;

use serde_json::json;

use crate::project::{BINARY, Project, Run, TASKS, check, lint};

#[test]
fn the_record_has_each_check_and_the_summaries_but_no_output() {
    let checks =
        json!({"types": "true", "lint": {"command": "echo $WORD; false", "must_pass": false}, "docs": "false"});
    let project = Project::enhanced().file("a.txt", "").task("T1", json!({"files": "a.txt", "checks": checks}));
    Run::of(project.command(&[]).env("WORD", "secret")).exits(1).says("secret");
    let record = &project.stored("T1")["task_verification"];
    let expected = json!({"docs": "fail", "files_exist": "pass", "integration_ready": "fail", "lint": "fail", "output_quality": "fail", "types": "pass"});
    assert_eq!((&record["result"], &record["checks"]), (&json!("fail"), &expected));
    let issues = json!([{"severity": "critical", "description": "docs exited with status 1"}, {"severity": "minor", "description": "lint exited with status 1"}]);
    assert_eq!(record["issues"], issues);
    assert!(!project.read(TASKS).contains("secret"));
}

#[test]
fn the_same_outcome_writes_nothing_even_when_its_lines_moved_or_it_owns_the_root() {
    let project = Project::enhanced()
        .task("T1", json!({"files": ["."], "checks": {"lint": "true"}}))
        .task("T2", json!({"files": ["absent"]}));
    project.run(&["--junit", "report.xml"]).exits(1);
    let stamp = project.stored("T1")["task_verification"]["timestamp"].as_str().unwrap().to_owned();
    project.write(TASKS, project.read(TASKS).replace(&stamp, "2020-01-01T00:00:00Z"));
    let before = project.read(TASKS);
    project.run(&["--junit", "report.xml"]).exits(1);
    assert_eq!(project.read(TASKS), before);
}

#[test]
fn a_finding_points_at_its_line_after_the_write() {
    let project = Project::enhanced().task("T1", lint("true")).task("T2", json!({"files": ["absent"]}));
    let line = project.verify(&[]).exits(1).check("T2", "files")["findings"][0]["line"].as_u64().unwrap();
    assert!(project.read(TASKS).lines().nth(line as usize - 1).unwrap().contains(r#"["absent"]"#));
}

#[test]
fn a_failure_reopens_and_a_pass_closes_again() {
    let project = Project::enhanced().task("T1", lint("test -e fixed"));
    project.run(&[]).exits(1).says("reopened: attempt 1 of 3");
    project.run(&[]).exits(1);
    assert!(
        project.read(TASKS).contains("status: \"InProgress\"") && project.stored("T1")["verification_attempts"] == 1
    );
    project.write("fixed", "");
    project.run(&[]).exits(0).says("done again");
    assert_eq!(project.stored("T1")["status"], "Completed");
}

#[test]
fn the_third_attempt_blocks_until_a_person_acts() {
    let project = Project::enhanced().task("T1", lint("test -e fixed")).commit();
    for _ in 0..2 {
        project.run(&[]).exits(1);
        project.edit(TASKS, "InProgress", "Completed");
    }
    project.run(&[]).exits(1).says("blocked for a person");
    assert!(project.stored("T1")["blocked_reason"].is_string());
    project.run(&["approve", "T1", "--yes"]).exits(2).says("its checks fail");
    project.write("fixed", "");
    project.run(&[]).exits(4);
    assert_eq!(project.stored("T1")["status"], "Blocked");
    project.run(&["approve", "T1", "--yes"]).exits(0);
    project.run(&[]).exits(0);
    assert_eq!(
        (&project.stored("T1")["status"], project.stored("T1").get("blocked_reason")),
        (&json!("Completed"), None)
    );
}

#[test]
fn a_task_without_a_status_gets_none() {
    let project = Project::enhanced().entry(json!({"id": "T1", "verification": lint("false")}));
    project.run(&[]).exits(1);
    assert_eq!(project.stored("T1").get("status"), None);
}

#[test]
fn another_tools_record_is_kept() {
    let theirs = json!({"result": "pass", "by": "someone"});
    let project = Project::enhanced()
        .entry(json!({"id": "T1", "task_verification": theirs, "verification": lint("test ! -e broken")}));
    project.run(&[]).exits(0);
    project.write("broken", "");
    project.run(&[]).exits(1);
    assert_eq!(project.stored("T1")["task_verification"]["previous"], theirs);
}

#[test]
fn an_edit_made_during_the_run_survives_and_counts() {
    let during = |edit: &str| {
        let project = Project::enhanced().task("T1", lint("cp $OUT/edited specs/001-demo/tasks.yaml"));
        let (old, new) = edit.split_once('→').unwrap();
        project.write("../edited", project.read(TASKS).replace(old, new));
        project.run(&[]).exits(0);
        project.stored("T1")
    };
    let retitled = during("Task T1→Renamed");
    assert_eq!((&retitled["title"], &retitled["task_verification"]["result"]), (&json!("Renamed"), &json!("pass")));
    assert_eq!(during("Completed→Pending")["status"], "Pending");
    assert_eq!(during("\"lint\"→\"tests\"").get("task_verification"), None);
}

#[test]
fn the_write_keeps_permissions_and_goes_through_a_link() {
    let project = Project::enhanced().task("T1", lint("true"));
    let (link, real) = (project.root.join(TASKS), project.root.join("real.yaml"));
    fs::rename(&link, &real).unwrap();
    symlink("../../real.yaml", &link).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    project.run(&[]).exits(0);
    assert!(link.is_symlink() && project.read("real.yaml").contains("task_verification"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_write_that_runs_out_of_room_leaves_the_file_whole() {
    let project = (0..40).fold(Project::enhanced(), |project, n| project.task(&format!("T{n}"), lint("true")));
    let before = project.read(TASKS);
    Run::of(project.program("sh").args(["-c", "ulimit -f 2; exec \"$0\" verify", BINARY]))
        .exits(2)
        .says("which is unchanged");
    assert_eq!((project.read(TASKS), fs::read_dir(project.root.join("specs/001-demo")).unwrap().count()), (before, 1));
}

#[test]
fn a_read_only_folder_is_named_and_left_alone() {
    use std::os::unix::process::CommandExt;
    let project = Project::enhanced().task("T1", check("lint", "true"));
    let (before, folder) = (project.read(TASKS), project.root.join("specs/001-demo"));
    let set_mode = |path: &std::path::Path, mode| fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    set_mode(&folder, 0o555);
    let mut command = project.command(&[]);
    // Permissions do not bind root, and another user may not be able to reach the build folder.
    if rustix::process::geteuid().is_root() {
        Run::of(project.program("cp").args([BINARY, "../autospec"])).exits(0);
        set_mode(&project.outside, 0o755);
        command = project.program(project.outside.join("autospec"));
        command.arg("verify").uid(65534).gid(65534);
    }
    Run::of(&mut command).exits(2).says("Permission denied").says(TASKS);
    set_mode(&folder, 0o755);
    assert_eq!(project.read(TASKS), before);
}

#[test]
fn sixteen_writers_at_once_lose_no_result() {
    let ids: Vec<String> = (0..16).map(|n| format!("T{n}")).collect();
    let project = ids.iter().fold(Project::enhanced(), |project, id| project.task(id, lint("false")));
    let writers: Vec<_> =
        ids.iter().map(|id| project.command(&["--task", id]).stdout(Stdio::null()).spawn().unwrap()).collect();
    for mut writer in writers {
        assert_eq!(writer.wait().unwrap().code(), Some(1));
    }
    assert!(ids.iter().all(|id| project.stored(id)["verification_attempts"] == 1));
}

#[test]
fn what_a_person_wrote_in_a_record_outlasts_every_outcome() {
    let by_hand = "    task_verification: # by the release manager
      result: pass  # ticket SHOP-4711

      version: 1.10
      steps: ['one', 0x1F]
";
    let project = Project::enhanced().task("T1", lint("test -e fixed"));
    project.write(TASKS, project.read(TASKS) + by_hand);
    project.run(&["--recheck"]).exits(1);
    project.edit(TASKS, "action: reopened", "action: reopened # ask the team\n      ticket: 2.50");
    project.edit(TASKS, "severity: critical", "severity: critical # known");
    project.write("fixed", "");
    project.run(&[]).exits(0);

    let text = project.read(TASKS);
    let previous = "      previous: # by the release manager
        result: pass  # ticket SHOP-4711

        version: 1.10
        steps: ['one', 0x1F]
";
    for kept in [previous, "      # ask the team\n", "      ticket: 2.50\n", "# known\n"] {
        assert!(text.contains(kept), "{kept:?} is not in:\n{text}");
    }
    let record = &project.stored("T1")["task_verification"];
    assert_eq!((&record["result"], &record["issues"], record.get("action")), (&json!("pass"), &json!([]), None));
}
