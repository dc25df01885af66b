use std::fs;

use proptest::prelude::*;

use super::read;
use crate::model::NoCoverage;

/// Reads `text`, saved as `report` in a project of `files`, as `file covered/total` pairs.
/// A file is `PATH` or `PATH=CONTENT`, and `ROOT` in the text is the project's folder.
fn figures(files: &[&str], report: &str, text: &str) -> Result<String, NoCoverage> {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    let text = text.replace("ROOT", root.to_str().unwrap());
    let files = files.iter().map(|f| f.split_once('=').unwrap_or((f, "")));
    for (path, content) in files.chain([(report, text.as_str())]) {
        fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        fs::write(root.join(path), content).unwrap();
    }
    let coverage = read(&root.join(report), &root, &root)?;
    let shown = |(file, t): (String, crate::model::Tally)| format!("{file} {}/{}", t.covered, t.total);
    Ok(coverage.into_iter().map(shown).collect::<Vec<_>>().join(", "))
}

#[track_caller]
fn reads(files: &[&str], text: &str, expected: &str) {
    assert_eq!(figures(files, "report", text).unwrap(), expected);
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(figures(files, "report", &windows).unwrap(), expected);
}

fn lcov(file: &str) -> String {
    format!("SF:{file}\nDA:1,1\nDA:2,0\nend_of_record\n")
}

fn cobertura(sources: &[&str], classes: &[(&str, &str, u32)]) -> String {
    let sources: String = sources.iter().map(|s| format!("<source>{s}</source>")).collect();
    let class = |(name, file, hits): &(&str, &str, u32)| {
        let line = format!("<lines><line number='1' hits='{hits}'/></lines>");
        let method = format!("<methods><method>{line}</method></methods>");
        format!("<class name='{name}' filename='{file}'>{method}{line}</class>")
    };
    let classes: String = classes.iter().map(class).collect();
    format!("<?xml version='1.0'?>\n<coverage><sources>{sources}</sources>{classes}</coverage>")
}

#[test]
fn go_counts_statements_and_merges_repeated_blocks() {
    let profile = "mode: set\nx.io/m/v2/a.go:1.1,2.2 3 0\nx.io/m/v2/a.go:3.1,4.2 1 0\n\
                   mode: set\nx.io/m/v2/a.go:1.1,2.2 3 1\n";
    reads(&["go.mod=module \"x.io/m/v2\" // why", "a.go"], profile, "a.go 3/4");
}

#[test]
fn go_finds_nested_modules_and_credits_no_stranger() {
    let files = ["go.mod=module m", "a.go", "tools/go.mod=module m/x", "tools/a.go", "mm/a.go"];
    let profile = "mode: set\nm/x/a.go:1.1,2.2 1 1\nmm/a.go:1.1,2.2 1 1\n";
    reads(&files, profile, "?/mm/a.go 1/1, tools/a.go 1/1");
}

#[test]
fn lcov_merges_a_repeated_source_under_any_spelling() {
    let again = "SF:ROOT/src/../a.py\nFNL:0,1,2\nDA:2,7,c2VhbA\nDA:3,0\nLF:2\nLH:1\nend_of_record\n";
    reads(&["a.py"], &(lcov("./a.py") + again), "a.py 2/3");
    reads(&["src/a.py"], &lcov("src\\a.py"), "src/a.py 1/2");
}

#[test]
fn lcov_totals_count_unless_they_flatter() {
    let with = |totals: &str| format!("SF:a.rs\nDA:1,1\nDA:2,0\n{totals}\nend_of_record\n");
    reads(&[], &with("LF:3\nLH:1"), "a.rs 1/3");
    reads(&[], &with("LF:2\nLH:2"), "a.rs 1/2");
    reads(&[], &with("LF:2\nLH:9"), "a.rs 1/2");
}

#[test]
fn relative_names_belong_to_the_project_that_holds_the_report() {
    let files = ["src/a.js", "web/package.json", "web/src/a.js"];
    let read_at = |report| figures(&files, report, &lcov("src/a.js")).unwrap();
    assert_eq!(read_at("web/coverage/lcov.info"), "web/src/a.js 1/2");
    assert_eq!(read_at("coverage/lcov.info"), "src/a.js 1/2");
}

#[test]
fn relative_names_go_to_a_sub_project_only_if_one_fits() {
    let files = ["web/package.json", "web/src/a.js", "api/package.json", "api/src/a.js"];
    reads(&files[..3], &lcov("src/a.js"), "web/src/a.js 1/2");
    reads(&files, &lcov("src/a.js"), "?/src/a.js 1/2");
}

#[test]
fn a_path_outside_the_root_is_not_matched_by_its_end() {
    reads(&["src/a.js"], &lcov("/else/src/a.js"), "/else/src/a.js 1/2");
}

#[test]
fn cobertura_names_are_relative_to_a_source() {
    let report = cobertura(&["ROOT/r&amp;d"], &[("A", "a.java", 0), ("A$1", "a.java", 2)]);
    reads(&["a.java", "r&d/a.java"], &report, "r&d/a.java 1/1");
}

#[test]
fn cobertura_files_that_share_a_name_keep_their_own_figures() {
    let (files, sources) = (["x/a.py", "y/a.py"], ["ROOT/x", "ROOT/y"]);
    let classes = [("a.py", "a.py", 0), ("a.py", "a.py", 1)];
    reads(&files, &cobertura(&sources, &classes), "x/a.py 0/1, y/a.py 1/1");
    reads(&files, &cobertura(&sources, &classes[1..]), "?/a.py 1/1");
    reads(&files[..1], &cobertura(&sources, &classes), "?/a.py 1/1");
}

#[test]
fn jacoco_packages_lead_to_source_folders() {
    let package = "<package name='io/x'><class name='io/x/A'/><sourcefile name='A.java'>\
        <line nr='1' mi='1' ci='2'/><line nr='2' mi='3' ci='0'/></sourcefile></package>";
    let plain = format!("<!DOCTYPE report PUBLIC 'x' 'report.dtd'>\n<report>{package}</report>");
    reads(&["src/main/java/io/x/A.java"], &plain, "src/main/java/io/x/A.java 1/2");
    reads(&["app/src/free/java/io.x/A.java", "app/src/y/A.java"], &plain, "app/src/free/java/io.x/A.java 1/2");

    let modules = ["a/pom.xml", "a/src/io/x/A.java", "b/pom.xml", "b/src/io/x/A.java"];
    let grouped = format!("<report><group name='b'>{package}</group></report>");
    reads(&modules, &grouped, "b/src/io/x/A.java 1/2");
    reads(&modules, &plain, "?/io/x/A.java 1/2");
}

#[test]
fn istanbul_counts_the_lines_that_statements_start_on() {
    let report = r#"{"ROOT/a.js": {"s": {"0": 0, "1": 4, "2": 0}, "statementMap": {
        "0": {"start": {"line": 1}}, "1": {"start": {"line": 1}}, "2": {"start": {"line": 5}}}}}"#;
    reads(&["a.js"], report, "a.js 1/2");
}

#[test]
fn a_bad_report_is_refused_with_its_cause() {
    for (text, cause) in [
        (" \n", "empty"),
        ("all good", "not a Go profile"),
        ("<html/>", "not a Go profile"),
        ("<coverage generated='1'/>", "not a Go profile"),
        ("mode: set\na.go:1.1,2.2 1\n", "line 2"),
        ("SF:a.py\nDA:1,1\n", "cut short"),
        ("SF:a.py\nDA:x,1\nend_of_record\n", "line 2"),
        ("<coverage><class filename='a.py'>", "cut short"),
        ("<coverage><class filename='a'><line number='1'/>", "`hits`"),
        (r#"{"meta": {"format": 3}}"#, "statementMap"),
    ] {
        let refusal = format!("{:?}", figures(&[], "report", text).unwrap_err());
        assert!(refusal.contains(cause), "{text}: {refusal}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn records_in_any_order_give_the_union(records in prop::collection::vec((1u8..9, any::<bool>()), 1..20)) {
        let record = |(line, ran): &(u8, bool)| format!("SF:a.c\nDA:{line},{}\nend_of_record\n", u8::from(*ran));
        let text: String = records.iter().map(record).collect();
        let covered = (1..9).filter(|line| records.contains(&(*line, true))).count();
        let total = (1..9).filter(|line| records.iter().any(|(known, _)| known == line)).count();
        prop_assert_eq!(figures(&[], "report", &text).unwrap(), format!("a.c {covered}/{total}"));
    }
}
