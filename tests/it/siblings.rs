//! Several checklists in one folder.

use crate::project::Project;

const SHARED: &str = "stories/verification.yaml";

fn stories() -> Project {
    Project::enhanced().file("stories/a.md", "- [x] T001 Price\n").file("stories/b.md", "- [x] T001 Refund\n")
}

fn entry(id: &str, command: &str) -> String {
    format!("tasks:\n  {id}:\n    verification: {{checks: {{lint: \"{command}\"}}}}\n")
}

#[test]
fn each_list_gets_a_file_of_its_own() {
    let project = stories().config(serde_json::json!({"checks": {"lint": "test ! -e broken"}}));
    project.run(&["stories/a.md"]).exits(0);
    project.write("stories/b.verification.yaml", entry("T001", "false"));
    project.run(&["stories/b.md"]).exits(1);
    let result = |list: &str| {
        project.data(&format!("stories/{list}.verification.yaml"))["tasks"]["T001"]["task_verification"]["result"]
            .clone()
    };
    assert_eq!([result("a"), result("b")], ["pass", "fail"]);
    assert!(!project.root.join(SHARED).exists());
}

#[test]
fn a_plain_file_is_only_for_the_list_that_it_names_or_else_for_tasks_md() {
    let named = stories().file(SHARED, format!("# Checks and results for a.md.\r\n{}", entry("T001", "true")));
    named.run(&["stories/a.md"]).exits(0);
    named.run(&["stories/b.md"]).exits(3);

    let usual = stories().file("stories/tasks.md", "- [x] T001 Ship\n").file(SHARED, entry("T001", "true"));
    usual.run(&["stories"]).exits(0);
    usual.run(&["stories/a.md"]).exits(3);
}

#[test]
fn a_file_written_by_hand_goes_by_its_ids_and_is_refused_when_they_fit_two_lists() {
    let project = stories().file(SHARED, entry("T001", "true"));
    project.run(&["stories/b.md"]).exits(2).says("b.verification.yaml");
    project.write("stories/b.md", "- [x] T002 Refund\n");
    project.run(&["stories/a.md"]).exits(0);
    project.run(&["stories/b.md"]).exits(3).omits("has no task");
}

#[test]
fn an_entry_that_only_another_list_can_mean_is_never_passed_over() {
    let project = stories().file(SHARED, format!("# Checks and results for a.md.\n{}", entry("T002", "false")));
    project.write("stories/b.md", "- [x] T002 Refund\n");
    project.run(&["stories/b.md", "--no-write"]).exits(1);
    project.write("stories/b.md", "- [x] T001 Return\n- [x] T002 Refund\n");
    project.run(&["stories/b.md"]).exits(2).says("b.verification.yaml");
}
