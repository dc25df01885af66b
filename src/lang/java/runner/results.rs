//! The tests that a build ran, from its JUnit reports, and the way back from a test's name to its class and method.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::time::SystemTime;

use regex::Regex;

use super::build::BuildTool;
use crate::lang::project::stem_and_extension;
use crate::lang::{self, Definition};
use crate::measure::test_report;
use crate::model::{Failure, FailureKind, TestId, TestRun};

/// A report in one of these is a test's data, which the build has copied.
const DATA_FOLDERS: [&str; 4] = ["src", "resources", "classes", "test-classes"];
/// A longer list may not fit on a command line.
const MAX_SELECTED_TESTS: usize = 500;

/// As Maven prints it, or as `javac` does.
static COMPILE_ERROR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"ERROR\S*\] (/.+\.java):\[(\d+),\d+\] (.+)|^(/.+\.java):(\d+): error: (.+)").expect("a fixed pattern")
});

pub fn is_compile_error(line: &str) -> bool {
    line.contains(".java:") && COMPILE_ERROR.is_match(line)
}

/// `noted` are lines of the build's output. `None` when nothing is known of its tests.
pub fn read(tool: &dyn BuildTool, began: SystemTime, noted: &[String], has_passed: bool) -> Option<TestRun> {
    let (top, kept) = (tool.top(), tool.kept_reports(noted));
    let is_current = |file: &Path| {
        let is_data =
            file.strip_prefix(top).unwrap_or(file).iter().any(|part| DATA_FOLDERS.iter().any(|it| part == *it));
        !is_data && (is_newer(file, began) || kept.iter().any(|folder| file.starts_with(folder)))
    };
    let reported = test_report::read_all(top, "**/TEST-*.xml", &is_current).inspect_err(|why| tracing::debug!("{why}"));
    let error = noted.iter().filter(|_| !has_passed).find_map(|line| compile_error(line));
    if reported.is_err() && error.is_none() && !(has_passed && tool.ran_no_test(noted)) {
        return None;
    }
    let mut run = reported.unwrap_or_default();
    run.load_errors.extend(error);
    run.stopped_early = !has_passed && (tool.has_modules() || run.failures().next().is_none());
    place(&mut run, top);
    Some(run)
}

pub fn is_newer(file: &Path, began: SystemTime) -> bool {
    file.metadata().and_then(|found| found.modified()).is_ok_and(|time| time >= began)
}

fn compile_error(line: &str) -> Option<Failure> {
    let (_, [file, number, message]) = COMPILE_ERROR.captures(line)?.extract();
    let (file, line) = (Some(file.to_owned()), number.parse().ok());
    Some(Failure { kind: FailureKind::NotLoaded, file, line, message: message.to_owned() })
}

/// Makes each path absolute, and finds each test's line.
fn place(run: &mut TestRun, top: &Path) {
    let absolute = |path: &str| top.join(path).to_string_lossy().into_owned();
    let mut sources: HashMap<String, TestSource> = HashMap::new();
    for test in run.tests.iter_mut().filter(|test| !test.id.file.is_empty()) {
        let source = sources.entry(test.id.file.clone()).or_insert_with(|| TestSource::read(&absolute(&test.id.file)));
        test.line = test.line.or_else(|| source.line_of(&test.id));
        test.id.file = absolute(&test.id.file);
        if let Some(failure) = &mut test.failure {
            (failure.file, failure.line) = (Some(test.id.file.clone()), failure.line.or(test.line));
        }
    }
}

struct TestSource {
    text: String,
    methods: Vec<Definition>,
}

impl TestSource {
    fn read(path: &str) -> Self {
        let text = String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
        Self { methods: lang::definitions(&lang::parse(path, text.as_str())).unwrap_or_default(), text }
    }

    /// By its method, or by its display name.
    fn line_of(&self, test: &TestId) -> Option<u32> {
        let (class, case) = class_and_case(test)?;
        let owner = class.rsplit(['.', '$']).next().unwrap_or_default();
        let wanted = format!("{owner}.{}", method_of(case).unwrap_or(case));
        let by_method = self.methods.iter().find(|method| method.name.ends_with(&wanted));
        let by_display_name = || {
            let at = self.text.find(&format!("@DisplayName(\"{case}\")"))?;
            self.methods.iter().find(|method| method.body.start > at)
        };
        by_method.or_else(by_display_name).map(|method| *method.lines.start())
    }
}

/// `shop.CartTest$Empty` and `adds(int)[1]`.
fn class_and_case(test: &TestId) -> Option<(&str, &str)> {
    let outer = stem_and_extension(&test.file).0;
    let is_whole = |at: &usize| {
        (*at == 0 || test.name[..*at].ends_with('.')) && test.name[at + outer.len()..].starts_with(['.', '$'])
    };
    let start = test.name.match_indices(outer).map(|(at, _)| at).find(is_whole)?;
    let (class, case) = test.name.split_at(start + test.name[start..].find('.')?);
    Some((class, &case[1..]))
}

/// `None` for what can only be a display name.
fn method_of(case: &str) -> Option<&str> {
    let name = case.split(['(', '{', '[']).next()?;
    (!name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')).then_some(name)
}

#[derive(Clone)]
pub struct TestSelection {
    /// The methods of each class, or `None` for all.
    pub classes: BTreeMap<String, Option<Vec<String>>>,
}

impl TestSelection {
    /// `None` when all have to run. `root` is the folder from which the tests' paths start.
    pub fn of(tests: &[TestId], root: &Path) -> Option<Self> {
        let mut classes: BTreeMap<String, Option<Vec<String>>> = BTreeMap::new();
        let mut sources: HashMap<&str, String> = HashMap::new();
        for test in tests {
            let (class, case) = class_and_case(test).filter(|_| !test.file.is_empty())?;
            let source = sources.entry(&test.file);
            let source = source.or_insert_with(|| fs::read_to_string(root.join(&test.file)).unwrap_or_default());
            // A display name may be one word, and the cases of a method with parameters are picked unevenly.
            let is_plain = |name: &&str| source.contains(&format!(" {name}()")) && !case.contains('[');
            let methods = classes.entry(class.to_owned()).or_insert_with(|| Some(Vec::new()));
            match (method_of(case).filter(is_plain), methods.as_mut()) {
                (Some(method), Some(methods)) => methods.push(method.to_owned()),
                _ => *methods = None,
            }
        }
        let size: usize = classes.values().map(|methods| methods.as_ref().map_or(1, Vec::len)).sum();
        (1..=MAX_SELECTED_TESTS).contains(&size).then_some(Self { classes })
    }
}
