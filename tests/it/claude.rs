//! The Claude task folder.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::project::Project;

const DASHBOARD: &str = ".claude/dashboard.md";
const SUBMITTED: &str = "Awaiting Verification";

pub fn gated() -> Project {
    Project::empty().config(json!({"checks": {"lint": "true"}}))
}

pub fn path(id: &str) -> String {
    format!(".claude/tasks/task-{id}.json")
}

pub fn put(project: &Project, id: &str, status: &str, more: Value) {
    let mut task = json!({"id": id, "title": format!("Task {id}"), "status": status, "difficulty": 3});
    task.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    project.write(&path(id), format!("{task:#}"));
}

fn field(project: &Project, id: &str, key: &str) -> Value {
    project.data(&path(id))[key].clone()
}

fn foreign_pass() -> Value {
    json!({"task_verification": {"result": "pass", "checks": {"files_exist": true}, "issues": ["prose"]}, "completion_date": "2020-01-01"})
}

#[test]
fn every_submission_counts_and_a_recheck_does_not() {
    let project = gated();
    put(&project, "1", SUBMITTED, json!({"task_verification": {}}));
    project.run(&[]).exits(0);
    let finished = project.read(&path("1"));
    project.run(&[]).exits(0);
    assert_eq!(project.read(&path("1")), finished);
    assert_eq!(
        [field(&project, "1", "status"), field(&project, "1", "verification_attempts")],
        [json!("Finished"), json!(1)]
    );
    assert_eq!(field(&project, "1", "completion_date"), jiff::ZonedDateTime::now().date().to_string());
}

#[test]
fn failures_are_noted_first_and_the_third_escalates() {
    for notes in [json!("Mine."), json!(["Mine."])] {
        let project = gated();
        put(
            &project,
            "1",
            SUBMITTED,
            json!({"files_affected": ["a.txt"], "notes": notes, "completion_date": "2026-01-01"}),
        );
        for attempt in 1..3 {
            project.run(&[]).exits(1);
            project.run(&[]).exits(1);
            assert!(
                field(&project, "1", "notes")
                    .to_string()
                    .contains(&format!("\"[VERIFICATION FAIL #{attempt}] a.txt does not exist"))
            );
            project.edit(&path("1"), "In Progress", SUBMITTED);
        }
        project.run(&[]).exits(1);
        project.write("a.txt", "");
        project.run(&[]).exits(4);
        let text = field(&project, "1", "notes").to_string();
        assert!(text.contains("\"[VERIFICATION ESCALATED] 3 attempts") && text.contains("Mine.\""));
        assert_eq!(
            [field(&project, "1", "status"), field(&project, "1", "completion_date")],
            [json!("Blocked"), Value::Null]
        );
    }
}

#[test]
fn another_tools_pass_is_left_alone_until_a_recheck() {
    let project = gated();
    put(&project, "1", "Finished", foreign_pass());
    project.run(&[]).exits(3).says("--recheck");
    project.run(&["--recheck"]).exits(0);
    assert_eq!(field(&project, "1", "task_verification")["previous"], foreign_pass()["task_verification"]);
    assert_eq!(field(&project, "1", "completion_date"), "2020-01-01");
}

#[test]
fn no_command_or_a_removed_file_is_a_minor_issue() {
    let project = Project::enhanced().file("a.txt", "").file("old.txt", "").commit();
    project.remove("old.txt");
    put(&project, "1", SUBMITTED, json!({"files_affected": ["a.txt"]}));
    put(&project, "2", SUBMITTED, json!({"files_affected": ["old.txt"], "verification": {"checks": {"lint": "true"}}}));
    put(&project, "3", SUBMITTED, json!({}));
    let run = project.verify(&[]).exits(0).says("no command checks").says("old.txt was removed");
    assert_eq!(run.results(), ["pass_with_issues", "pass_with_issues", "skipped"]);
    assert_eq!(field(&project, "3", "status"), SUBMITTED);
}

#[test]
fn parents_finish_up_the_tree_and_open_again_with_a_subtask() {
    let project = gated().file("a.txt", "");
    put(&project, "1", "Broken Down", json!({"subtasks": ["task-1_1", {"id": "1_2"}]}));
    put(&project, "1_1", "Broken Down", json!({}));
    put(&project, "1_1_1", SUBMITTED, json!({"parent_task": "1_1", "files_affected": ["a.txt"]}));
    put(&project, "1_2", "Absorbed", json!({"absorbed_into": "1_1"}));
    put(&project, "2", "Broken Down", json!({"subtasks": ["1_1", "unknown"]}));
    project.run(&[]).exits(0);
    let parent = project.read(&path("1"));
    project.run(&[]).exits(0);
    assert_eq!(
        (["1", "1_1", "2"].map(|id| field(&project, id, "status")), project.read(&path("1"))),
        (["Finished", "Finished", "Broken Down"].map(Value::from), parent)
    );
    project.run(&["status"]).exits(0);
    project.remove("a.txt");
    project.run(&[]).exits(1);
    assert_eq!(field(&project, "1", "status"), "Broken Down");
}

#[test]
fn drift_is_by_section_with_a_diff_until_it_is_accepted() {
    let sha = |text: &str| {
        format!("sha256:{}", Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect::<String>())
    };
    let spec = "# Shop\n\n## Login\n\nThree tries.\n\n## Cart\n\nSum.\n";
    let project = gated()
        .file(".claude/support/previous_specifications/old.md", spec)
        .file(".claude/spec_v1.md", spec.replace("Three", "Five").replace('\n', "\r\n"));
    let origin = |heading: &str, text: &str| json!({"spec_version": 1, "spec_fingerprint": sha(spec), "spec_section": heading, "section_fingerprint": sha(text), "section_snapshot_ref": "old.md"});
    put(&project, "1", SUBMITTED, origin("## Login", "## Login\n\nThree tries."));
    put(&project, "2", SUBMITTED, origin("Cart", "## Cart\n\nSum."));
    put(&project, "3", SUBMITTED, json!({"spec_fingerprint": sha(spec), "section_fingerprint": ""}));
    assert_eq!(
        project.verify(&[]).exits(1).says("-Three tries.\\n+Five tries.").results(),
        ["fail", "pass", "pass_with_issues"]
    );
    project.run(&["--accept-drift", "1"]).exits(0);
    project.run(&[]).exits(0);
    assert_eq!(field(&project, "1", "section_fingerprint"), sha("## Login\n\nFive tries."));
}

#[test]
fn the_dashboard_keeps_what_is_not_ours_and_shows_titles_as_text() {
    let project =
        gated().file(DASHBOARD, "# Mine\r\n<!-- VERIFICATION -->\r\nold\r\n<!-- END VERIFICATION -->\r\nAlso mine");
    put(&project, "1", SUBMITTED, json!({"phase": 1}));
    put(
        &project,
        "2",
        "On Hold",
        json!({"title": "a|b <!-- END VERIFICATION -->", "priority": "P1", "owner": "both", "phase": "1"}),
    );
    project.run(&[]).exits(0);
    let text = project.read(DASHBOARD);
    assert!(
        text.starts_with("# Mine\r\n<!-- VERIFICATION -->\r\n## Action")
            && text.ends_with("-->\r\nAlso mine")
            && !text.contains("\nold")
    );
    assert!(text.contains("### Your tasks") && text.contains("| 1 | 1 | 2 |") && text.contains("a\\|b &lt;!--"));
    assert!(text.find("on hold") < text.find("| Task 1 |"));
}

#[test]
fn the_archive_takes_old_passes_and_finishes_a_move_that_was_cut_short() {
    let project = gated();
    (1..=100).for_each(|id| put(&project, &id.to_string(), "Finished", foreign_pass()));
    project.run(&["archive"]).exits(0).says("Nothing to archive");
    put(&project, "debt", "Finished", json!({"completion_date": "2020-01-01", "dependencies": ["7"]}));
    project.write(".claude/tasks/archive/archive-index.json", r#"{"count": 1, "tasks": [{"id": "7", "mine": true}]}"#);
    project.run(&["archive"]).exits(0).says("Moved 100 of 101");
    let index = project.data(".claude/tasks/archive/archive-index.json");
    assert_eq!((&index["count"], &index["tasks"][0]["mine"]), (&json!(100), &json!(true)));
    assert_eq!(project.data(".claude/tasks/archive/task-7.json")["id"], "7");
    assert_eq!(project.verify(&[]).exits(0).omits("no task").results(), ["pass"]);
}

#[test]
fn a_file_that_is_not_json_is_named_and_nothing_is_written() {
    let project = gated().file(&path("2"), "{\n  \"id\": \"2\",\n}");
    put(&project, "1", SUBMITTED, json!({}));
    project.run(&[]).exits(2).says("task-2.json:2").says("invalid JSON");
    assert_eq!(field(&project, "1", "status"), SUBMITTED);
}

#[test]
fn a_parent_that_lacks_a_file_is_not_finished_by_its_subtasks() {
    let project = gated();
    put(&project, "1", "Broken Down", json!({"files_affected": ["absent.txt"]}));
    put(&project, "1_1", SUBMITTED, json!({"parent_task": "1"}));
    project.run(&[]).exits(0);
    assert_eq!(field(&project, "1", "status"), SUBMITTED);
    project.run(&[]).exits(1);
    put(&project, "1", SUBMITTED, json!({"files_affected": [{"path": "absent.txt"}]}));
    project.run(&[]).exits(2).says("a list of paths");
}

#[test]
fn subtasks_do_not_vouch_for_a_parents_drift_or_for_a_file_that_it_lost() {
    let project = gated().file("a.txt", "").file(".claude/spec_v1.md", "## Cart\n\nSum.\n");
    put(&project, "1", "Broken Down", json!({"spec_section": "Cart", "section_fingerprint": "sha256:00"}));
    put(&project, "2", "Broken Down", json!({"files_affected": ["a.txt"]}));
    put(&project, "1_1", SUBMITTED, json!({"parent_task": "1"}));
    put(&project, "2_1", SUBMITTED, json!({"parent_task": "2"}));
    project.run(&[]).exits(0);
    project.run(&["status"]).exits(0).says("awaits verification");
    project.remove("a.txt");

    assert_eq!(project.verify(&[]).exits(1).results(), ["fail", "pass", "fail", "pass"]);
}

#[test]
fn a_task_that_another_tool_sent_back_stays_selected() {
    let project = gated();
    put(&project, "1", "In Progress", json!({"verification_attempts": 1}));
    put(&project, "2", "In Progress", json!({"task_verification": {"result": "fail"}}));
    put(&project, "3", "Blocked", json!({"verification_attempts": 3}));
    put(&project, "4", "In Progress", json!({}));

    assert_eq!(project.verify(&[&path("1")]).exits(4).results(), ["pass", "pass", "pass", "skipped"]);
}

#[test]
fn a_task_that_has_drifted_since_its_pass_cannot_be_approved() {
    let project = Project::empty().config(json!({"review": "required", "checks": {"lint": "true"}}));
    let project = project.file(".claude/spec_v1.md", "## Cart\n\nSum.\n");
    put(&project, "1", SUBMITTED, json!({"spec_section": "Cart", "section_fingerprint": "sha256:00"}));
    project.run(&["--accept-drift", "1"]).exits(4);
    project.edit(".claude/spec_v1.md", "Sum", "Multiply");

    project.run(&["approve", "1", "--yes", "--by", "reviewer"]).exits(2).says("the spec changed");
}

#[test]
fn markers_in_a_code_block_are_not_the_dashboards() {
    let sample = "```\n<!-- VERIFICATION -->\nsample\n<!-- END VERIFICATION -->\n```\n";
    let project = gated().file(DASHBOARD, format!("<!-- VERIFICATION -->\n<!-- END VERIFICATION -->\n\n{sample}"));
    put(&project, "1", SUBMITTED, json!({}));
    project.run(&[]).exits(0);

    let text = project.read(DASHBOARD);
    assert!(text.contains("Task 1") && text.ends_with(sample), "{text}");
}

#[test]
fn the_later_template_gets_a_plain_pass_and_no_markdown_dashboard() {
    for (sign, text) in
        [(".claude/dashboard.html", "<html/>"), (".claude/version.json", r#"{"template_version": "5.5.0"}"#)]
    {
        let project = Project::enhanced().file(sign, text).file("a.txt", "");
        put(&project, "1", SUBMITTED, json!({"files_affected": ["a.txt"]}));
        put(&project, "2", "Broken Down", json!({"subtasks": ["1"]}));
        assert_eq!(project.verify(&[]).exits(0).task("1")["result"], "pass_with_issues");
        for id in ["1", "2"] {
            let record = field(&project, id, "task_verification");
            assert_eq!([&record["result"], &record["issues"][0]["severity"]], ["pass", "minor"]);
        }
        assert!(!project.root.join(DASHBOARD).exists());

        project.edit(&path("1"), "\"timestamp\": \"2", "\"timestamp\": \"1");
        let written = project.read(&path("1"));
        project.run(&[]).exits(0);
        assert_eq!(project.read(&path("1")), written);
    }
}

#[test]
fn the_gate_accepts_archiving_into_an_ignored_folder_but_not_a_deletion() {
    let project = gated().file(".gitignore", ".claude/tasks/archive/\n");
    let mut recent = foreign_pass();
    recent["completion_date"] = jiff::ZonedDateTime::now().date().to_string().into();
    put(&project, "1", "Finished", foreign_pass());
    put(&project, "2", "Finished", recent);
    (3..=101).for_each(|id| put(&project, &id.to_string(), "Pending", json!({})));
    let project = project.branch();
    project.run(&["archive"]).exits(0).says("Moved 1 of");
    // As in a fresh clone.
    std::fs::remove_dir_all(project.root.join(".claude/tasks/archive")).unwrap();
    project.run(&["--since", "main", "--no-write"]).exits(0);
    project.remove(&path("2"));
    project.run(&["--since", "main", "--no-write"]).exits(1).says("done task 2").omits("done task 1");
}
