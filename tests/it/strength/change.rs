//! Whose lines, `change`, `changed_coverage` and the grade.

use super::*;

#[test]
fn an_honest_task_is_proven_and_keeps_its_grade_until_its_files_change() {
    let Some(project) = shop(&["Add the tax in shop.py"]) else { return };
    let project = with_tax(project, TAX_TEST);
    let run = project.verify(&["--since", "main"]).exits(0);
    assert_eq!((grade(&run, "T001"), &run.task("T001")["sources"]), ("proven".into(), &json!(["shop.py"])));
    let listed = run.task("T001")["tests"].clone();
    assert_eq!((listed.as_array().unwrap().len(), &listed[0]["noticed"]), (1, &json!(true)));
    assert_eq!(run.json()["lines"]["shop.py"]["missed"], json!([]));

    project.run(&["--all"]).exits(0);
    project.run(&["status"]).says("proven");
    project.edit("shop.py", "> 100", "> 150");
    project.run(&["--all"]).exits(0);
    project.run(&["status"]).omits("proven");
}

#[test]
fn a_tick_alone_fails_at_full_and_warns_at_enhanced() {
    for (level, code, finding) in [("full", 1, "critical no_change"), ("enhanced", 0, "minor no_change")] {
        let Some(project) = shop_with(json!({"level": level}), &["Add the tax", "Run all tests"]) else { return };
        let run = project.verify(&SINCE).exits(code);
        assert_eq!(
            (findings(&run.check("T001", "change")), grade(&run, "T001")),
            (vec![finding.into()], "none".into())
        );
        assert_eq!(run.task("T002")["result"], "pass");
        project.verify(&["--since", "main", "--no-write", "--accept-guard", "merged earlier"]).exits(0);
    }
}

#[test]
fn a_task_cannot_ride_on_the_work_of_another() {
    let Some(project) = shop(&["Add the tax in tax.py", "Add the fee in fee.py"]) else { return };
    let project = project.file("tax.py", TAX);
    let run = project.verify(&SINCE).exits(1);
    assert_eq!(findings(&run.check("T001", "change")), ["critical unexercised tax.py:1"]);
    assert_eq!(findings(&run.check("T002", "change")), ["critical no_change"]);
}

#[test]
fn tasks_that_share_a_file_stand_on_their_own_functions() {
    let Some(project) = shop(&["Add tax() in shop.py", "Add fee() in shop.py"]) else { return };
    let project =
        with_tax(project, TAX_TEST).file("shop.py", format!("{TOTAL}\n\n{TAX}\n\ndef fee():\n    return 5\n"));
    let run = project.verify(&SINCE).exits(1);
    assert_eq!(grade(&run, "T001"), "proven");
    assert_eq!(findings(&run.check("T002", "change")), ["critical unexercised shop.py:11"]);
}

#[test]
fn code_that_only_a_subprocess_runs_is_exercised() {
    let Some(project) = shop(&["Add the tax in shop.py"]) else { return };
    let call = "import subprocess, sys; self.assertEqual(subprocess.check_output(\
                [sys.executable, '-B', '-c', 'import shop; print(shop.tax(50))'], env={}), b'5\\n')";
    let run = with_tax(project, ("tax", call)).verify(&SINCE).exits(0);
    assert_eq!(findings(&run.check("T001", "change")), [""; 0]);
}

#[test]
fn lines_that_no_task_owns_only_warn_unless_a_minimum_is_missed() {
    for (checks, code) in [(json!({}), 0), (json!({"changed_coverage": {"min": 80}}), 1)] {
        let Some(project) = shop_with(json!({"level": "full", "checks": checks}), &[]) else { return };
        let run = project.file("tax.py", TAX).verify(&SINCE).exits(code);
        assert_eq!(findings(&run.project_check("change")), ["minor unexercised tax.py:1"]);
    }
}

#[test]
fn changed_coverage_counts_only_the_changed_lines() {
    let settings = json!({"checks": {"changed_coverage": {"min": 80}}});
    let Some(project) = shop_with(settings, &["Add the tax in shop.py"]) else { return };
    let project = with_tax(project, ("tax", "self.assertEqual(shop.tax(50), 5)"));
    let check = project.verify(&SINCE).exits(1).check("T001", "changed_coverage");
    assert_eq!(check["value"], 75.0);
    assert_eq!(findings(&check), ["critical changed_coverage_min", "minor uncovered_lines shop.py:7"]);
    assert_eq!(
        project.verify(&["--all", "--no-write"]).exits(0).check("T001", "changed_coverage")["result"],
        "skipped"
    );
}

#[test]
fn a_task_that_asks_for_no_code_is_not_graded_by_the_lines_of_others() {
    let titles = ["Add the tax", "Update the README", "Add some examples of use to docs/use.md", "Run all tests"];
    let Some(project) = shop(&titles) else { return };
    let run = with_tax(project, TAX_TEST).file("docs/use.md", "Call it.\n").verify(&SINCE).exits(0);
    assert_eq!(["T001", "T002", "T003", "T004"].map(|id| grade(&run, id)), ["proven", "suite", "suite", "suite"]);
    assert_ne!(run.task("T001")["shared"], true);
}

#[test]
fn no_proof_or_mutant_is_tried_while_a_project_check_holds_the_tasks() {
    let settings = json!({"level": "full", "checks": {"lint": "false"}});
    let Some(project) = shop_with(settings, &["Add the tax in shop.py"]) else { return };
    let run = with_tax(project, TAX_TEST).verify(&SINCE).exits(1);
    let task = run.task("T001");
    let is_trial = |check: &Value| check["name"] == "proof" || check["name"] == "mutation";
    assert!(task["result"] == "skipped" && !task["checks"].as_array().unwrap().iter().any(is_trial), "{task:#}");
}

#[test]
fn constants_that_no_test_pins_only_warn() {
    let Some(project) = shop(&["Add the limits in limits.py"]) else { return };
    let project = project.file("limits.py", "MOST = 4000\n").file("shop.py", format!("import limits\n{TOTAL}"));
    let run = project.verify(&SINCE).exits(0);
    assert!(findings(&run.check("T001", "mutation")).contains(&"minor unnoticed".to_owned()), "{:#}", run.task("T001"));
}

#[test]
fn untouched_files_are_told_once_and_notes_are_no_strays() {
    let Some(project) = shop(&["Extend test_shop.py"]) else { return };
    let run = project.file("AGENTS.md", "Be brief.\n").run(&SINCE).exits(0).omits("belongs to no selected task");
    assert_eq!(run.stdout.matches("none of its files changed").count(), 1, "{}", run.stdout);
}
