use std::fs;

use super::read_all;
use crate::model::{FailureKind, TestOutcome, TestRun};

/// Files with `old` in their name are stale.
fn read(files: &[(&str, &str)], pattern: &str) -> Result<TestRun, String> {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    for (path, text) in files {
        fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        fs::write(root.join(path), text).unwrap();
    }
    read_all(&root, pattern, &|file| !file.file_name().unwrap().to_string_lossy().contains("old"))
}

fn suite(cases: &str) -> String {
    format!("<testsuite>{cases}</testsuite>")
}

#[test]
fn cases_count_and_attributes_do_not() {
    let report = "\u{feff}<testsuites tests='99'><testsuite><testcase name='a'/>\
        <testcase name='b'><skipped/></testcase><testcase name='c' status='notrun'/>\
        <testsuite><testcase classname='C' name='d&lt;'><error/><skipped/></testcase>\
        <testcase name='e'><flakyFailure/></testcase>\
        <testcase name='Warning' classname='Unit.Framework.WarningTestCase'><warning/></testcase>\
        </testsuite></testsuite></testsuites>";
    let run = read(&[("r", report)], "r").unwrap();

    let seen: Vec<_> = run.tests.iter().map(|test| (test.id.name.as_str(), test.outcome, test.flaky)).collect();
    assert_eq!(
        seen,
        [
            ("a", TestOutcome::Passed, false),
            ("b", TestOutcome::Skipped, false),
            ("c", TestOutcome::Skipped, false),
            ("C.d<", TestOutcome::Failed, false),
            ("e", TestOutcome::Passed, true),
            ("Unit.Framework.WarningTestCase.Warning", TestOutcome::Skipped, false),
        ]
    );
}

#[test]
fn a_failure_is_placed_by_its_class_and_its_trace_in_the_reports_own_module() {
    let report = suite(
        "<testcase classname='shop.CartTest$Empty' name='sums'><failure type='AssertionFailedError'>\
         expected 1\n\tat Assert.fail(Assert.x:9)\n\tat a(OtherCartTest.x:3)\n\tat b(CartTest.x:12)</failure></testcase>\
         <testcase name='reads' file='t/read.x' line='4'><failure type='IOException' message='no'/></testcase>",
    );
    let files = [
        ("a/out/r.xml", report.as_str()),
        ("a/t/shop/CartTest.x", ""),
        ("b/t/shop/CartTest.x", ""),
        ("a/t/read.x", ""),
    ];
    let run = read(&files, "a/out").unwrap();

    let failures = run.tests.iter().filter_map(|test| test.failure.as_ref());
    let seen: Vec<_> = failures.map(|it| (it.kind, it.file.as_deref(), it.line, it.message.as_str())).collect();
    assert_eq!(
        seen,
        [
            (FailureKind::Assertion, Some("a/t/shop/CartTest.x"), Some(12), "expected 1"),
            (FailureKind::Crash, Some("a/t/read.x"), Some(4), "no"),
        ]
    );
}

#[test]
fn a_folder_or_a_glob_gives_all_its_fresh_reports() {
    let (one, red) = (suite("<testcase/>"), suite("<testcase><failure/></testcase>"));
    let files = [
        ("out/T-a.xml", one.as_str()),
        ("out/deep/T-b.XML", &one),
        ("out/T-old.xml", &red),
        ("out/summary.xml", "<summary/>"),
        ("out/T-a.txt", "text"),
    ];
    let count = |pattern| read(&files, pattern).map(|run| run.tests.len());

    assert_eq!([count("out"), count("out/T-*"), count("**/deep")], [Ok(2), Ok(1), Ok(1)]);
    assert!(count("out/*old*").unwrap_err().contains("stale"));
    assert!(count("none/*.xml").unwrap_err().contains("wrote no report"));
}

#[test]
fn an_error_outside_every_case_is_kept() {
    let run = read(&[("r", &suite("<testcase/><error message='no database'/>"))], "r").unwrap();

    assert_eq!(run.load_errors[0].message, "no database");
}

#[test]
fn refuses_what_is_not_a_whole_report() {
    for text in ["", "<html/>", "<testsuite><testcase/>", "<testsuite></b>"] {
        assert!(read(&[("r", text)], "r").is_err(), "{text}");
    }
}
