use super::{joined, load};
use crate::model::{ProblemKind, Spec, Status};

fn list(text: &str) -> Spec {
    let (spec, problems) = load(&[("tasks.md", text)]);
    assert!(problems.is_empty(), "{text}: {problems:?}");
    spec
}

fn ids(text: &str) -> Vec<String> {
    list(text).tasks.into_iter().map(|task| task.id).collect()
}

#[test]
fn each_way_to_begin_a_task_gives_its_id_status_and_title() {
    for (line, id, status) in [
        ("- [x] T001 [P] [US1] Sum", "T001", Status::Done),
        ("* [X] **T001**: Sum", "T001", Status::Done),
        ("+ [ ] [P] [T001a] Sum", "T001a", Status::Pending),
        ("- [x] T001-MIN - Sum", "T001-MIN", Status::Done),
        ("- T001 [x] Sum", "T001", Status::Done),
        ("1. [ x ] TASK-7 Sum", "TASK-7", Status::Done),
        ("- [-] 2. Sum", "2", Status::InProgress),
        ("- [ ]* 1.10 Sum", "1.10", Status::Pending),
        ("- [ ]\\* 1.2. Sum", "1.2", Status::Pending),
        ("- [] **2.1.3 Sum**", "2.1.3", Status::Pending),
        ("- [x] Task 4: Sum", "4", Status::Done),
        ("- [x] A1.2 Sum", "A1.2", Status::Done),
        ("> - [x] T1 Sum <!-- later -->", "T1", Status::Done),
        ("\u{feff}- [x]\tT1\u{a0}Sum\r\n", "T1", Status::Done),
        ("-\u{a0}[x]\u{a0}T1 Sum", "T1", Status::Done),
        ("-[x] T1 Sum", "T1", Status::Done),
        ("### [x] T001 Sum", "T001", Status::Done),
        ("### - [ ] T001: Sum", "T001", Status::Pending),
        ("### T001: Sum\n\n**Status**: [x] done", "T001", Status::Done),
        ("### T001: Sum\n\n- **Status:** Not started", "T001", Status::Pending),
        ("### T001: Sum", "T001", Status::Absent),
        ("### Task 1: Sum\n**Status**: Complete", "1", Status::Absent),
        ("### 2.1 Sum\n**Status**: Pending", "2.1", Status::Pending),
    ] {
        let tasks = list(line).tasks;
        let read: Vec<_> = tasks.iter().map(|task| (&*task.id, task.state.status, &*task.title)).collect();
        assert_eq!(read, [(id, status, "Sum")], "{line}");
    }
}

#[test]
fn what_only_looks_like_a_task_is_none() {
    for text in [
        "```\n- [x] T1 a\n```",
        "Example:\n\n  ~~~md\n  - [x] T1 a\n  ~~~",
        "<!--\n- [x] T1 a\n-->",
        "Write `- [x] T1` when done",
        "## 1. Setup",
        "## T001-T005 in any order",
    ] {
        assert_eq!(ids(text), [""; 0], "{text}");
    }
    for text in [
        "- [P] tasks may run together",
        "- [x](https://example.com)",
        "- T9 ✅ blocks nothing",
        "## Task 2: Tax\n",
        "## Validation Checklist\n### Tests\n- [x] Each task names its file",
    ] {
        assert_eq!(
            ids(&format!("## Task 1: Sum\n- [x] T9 a\n\n# Notes\n{text}\n- [ ] T10 b")),
            ["T9", "T10"],
            "{text}"
        );
    }
}

#[test]
fn a_first_word_with_digits_is_not_always_an_id() {
    for title in ["3 retries", "S3 bucket", "UTF-8 names", "FR-001 holds", "2FA login", "404 page"] {
        assert_eq!(list(&format!("- [x] {title}")).tasks[0].title, title);
    }
}

#[test]
fn a_derived_id_survives_other_tasks_ticks_and_formatting() {
    let before = ids("## Cart\n- [ ] Write tests\n- [ ] 合計を出す\n");
    let after =
        ids("## Tax\n- [ ] Write tests\n## Cart ✅ done\n- [ ] Plan\n- [x] Write **tests**\r\n- [x] 合計を出す\n");

    assert!(before[0].starts_with("write-tests-"));
    assert_eq!(after[2..], before);
    assert_ne!(after[0], before[0]);
}

#[test]
fn a_subtask_keeps_its_own_lines_and_a_ticked_parent_depends_on_it() {
    let text = "## Cart\n- [x] 1. Cart\n  - [x] 1.1 Sum\n    - in src/sum.py\n  - [ ]* 1.2 Extra\n  - in src/cart.py\n\n\
                - [ ] 1.3 Tax\n- in src/tax.py\n\nSee docs/plan.md\n";
    let tasks = list(text).tasks;

    let hints: Vec<_> = tasks.iter().map(|task| joined(&task.hints)).collect();
    assert_eq!(hints, ["src/cart.py", "src/sum.py", "", "src/tax.py"]);
    assert_eq!(joined(&tasks[0].dependencies), "1.1 1.3");
    assert_eq!((tasks[1].hints[0].place.line, tasks[1].phase.as_deref()), (3, Some("Cart")));
}

#[test]
fn a_heading_is_open_while_a_box_below_it_is() {
    let tasks =
        list("### T1 Sum\nIn src/sum.py\n- [ ] It rounds\n### T2 Tax\n- [x] It adds\n### T3\n- [x] T3 Ship").tasks;

    let statuses: Vec<_> = tasks.iter().map(|task| task.state.status).collect();
    assert_eq!(statuses, [Status::Pending, Status::Pending, Status::Absent, Status::Done, Status::Done]);
    assert_eq!(joined(&tasks[0].hints), "src/sum.py");
}

#[test]
fn a_doubtful_list_is_warned_of_and_a_broken_one_refused() {
    for (text, kind, message) in [
        ("- [x] T1 a\n- [x] T1 b", ProblemKind::Warning, "2: duplicate task id `T1`, so this task goes by `T1~2`"),
        ("- [?] T1 a", ProblemKind::Warning, "1: task T1 has the unknown mark `[?]`"),
        ("```\ncode\n\n- [x] T1 a\n", ProblemKind::Warning, "4: Markdown reads this box as code"),
        ("# Tasks\n\n    - [x] T1 a\n", ProblemKind::Warning, "3: Markdown reads this box as code"),
        ("<details>\n- [x] T1 a\n", ProblemKind::Warning, "2: Markdown reads this box as code"),
        (
            "- [ ] T1 a\n```sh\nmake\n- [x] T2 b\n```sh\nmake\n```",
            ProblemKind::Warning,
            "4: Markdown reads this box as code",
        ),
        ("- [ ] T1 a\n```\n- [x] T2 b\n```\n- [ ] T3 c", ProblemKind::Warning, "3: Markdown reads this box as code"),
        ("- [ ] T1 a\n- [DONE] T2 b", ProblemKind::Warning, "2: this mark is no box"),
        ("- [ ] T1 a\n- [v] b", ProblemKind::Warning, "2: this mark is no box"),
        ("- [ ] T1 a\n- ✅ T2 b", ProblemKind::Warning, "2: this looks like a task"),
        ("| Id | State |\n|---|---|\n| T1 | Done |", ProblemKind::Warning, "3: this looks like a task"),
        ("### Step one\n**Status**: Done", ProblemKind::Warning, "1: this looks like a task"),
        ("# Tasks\n1. Sum\n2. Tax", ProblemKind::Warning, "2: no line of this list is read as a task"),
        ("<<<<<<< HEAD\n- [x] T1 a\n=======\n>>>>>>> b\n", ProblemKind::Error, "1: unresolved merge conflict"),
    ] {
        let (_, problems) = load(&[("tasks.md", text)]);
        assert_eq!(problems.iter().map(|problem| problem.kind).collect::<Vec<_>>(), [kind], "{text}");
        assert!(problems[0].located_message().contains(message), "{problems:?}");
    }
}

#[test]
fn an_entry_that_would_check_nothing_is_reported() {
    for (sidecar, kind, message) in [
        ("tasks:\n  1.1: {verification: {files: [a]}}", ProblemKind::Warning, "the list has no task `1.1`"),
        ("tasks:\n  1.10: {checks: {lint: x}}", ProblemKind::BlockError, "`checks` is outside the block"),
        ("task:\n  1.10: {verification: {files: [a]}}", ProblemKind::Error, "the file has no `tasks`"),
        ("tasks:\n  - id: 1.10", ProblemKind::Error, "`tasks` must be a mapping"),
        ("tasks:\n  1.10: make test", ProblemKind::Error, "`1.10` must be a mapping"),
        ("tasks:\n  1.10: {}\n  1.10.: {}", ProblemKind::Error, "task 1.10 has two entries"),
    ] {
        let (_, problems) = load(&[("tasks.md", "- [x] 1.10 Sum"), ("verification.yaml", sidecar)]);
        assert_eq!(problems.iter().map(|problem| problem.kind).collect::<Vec<_>>(), [kind], "{sidecar}");
        assert!(problems[0].message.contains(message), "{problems:?}");
    }
}
