//! The cases of one JUnit XML file. The totals in a suite's attributes are not trusted.

use std::io::BufRead;

use crate::measure::xml::{Element, XmlDocument, XmlNode};
use crate::model::{FailureKind, TestOutcome};

const MAX_TRACE_BYTES: usize = 64 << 10;

#[derive(Debug, Default)]
pub struct JunitCase {
    /// The names of the suites around it, outermost first.
    pub suites: Vec<String>,
    pub class: String,
    pub name: String,
    /// As the report spells it.
    pub file: Option<String>,
    pub line: Option<u32>,
    pub outcome: TestOutcome,
    /// The first, where it has several.
    pub failure: Option<JunitFailure>,
    pub flaky: bool,
    pub seconds: f64,
}

#[derive(Debug, Default)]
pub struct JunitFailure {
    pub kind: FailureKind,
    pub message: String,
    pub trace: String,
}

#[derive(Debug, Default)]
pub struct JunitReport {
    pub cases: Vec<JunitCase>,
    /// Those that stand in a suite, outside every case.
    pub suite_errors: Vec<JunitFailure>,
}

/// `None` for XML that has no suite.
pub fn read(reader: impl BufRead) -> Result<Option<JunitReport>, String> {
    let mut document = XmlDocument::new(reader);
    let mut state = JunitReader::default();
    while let Some(node) = document.next()? {
        match node {
            XmlNode::Open(element) => state.open(&element),
            XmlNode::Close(end) => state.close(end.local_name().as_ref()),
            XmlNode::Text(text) => state.text(&text),
            XmlNode::Other => {}
        }
    }
    Ok(state.has_suite.then_some(state.report))
}

#[derive(Default)]
struct JunitReader {
    report: JunitReport,
    has_suite: bool,
    /// The file of each open suite.
    suite_files: Vec<Option<String>>,
    suite_names: Vec<String>,
    case: Option<JunitCase>,
    failure: Option<JunitFailure>,
}

impl JunitReader {
    fn open(&mut self, element: &Element) {
        match (element.name(), &mut self.case) {
            (b"testsuites" | b"testsuite", _) => {
                self.has_suite = true;
                self.suite_files.push(self.file_of(element));
                self.suite_names.extend((element.name() == b"testsuite").then(|| attribute(element, "name")));
            }
            (b"testcase", _) => {
                self.case =
                    Some(JunitCase { file: self.file_of(element), suites: self.suite_names.clone(), ..case(element) });
            }
            (b"failure" | b"error", _) => self.failure = Some(failure(element)),
            (b"skipped", Some(case)) if case.outcome == TestOutcome::Passed => case.outcome = TestOutcome::Skipped,
            (b"flakyFailure" | b"flakyError", Some(case)) => case.flaky = true,
            _ => {}
        }
    }

    fn text(&mut self, text: &str) {
        if let Some(failure) = self.failure.as_mut().filter(|failure| failure.trace.len() < MAX_TRACE_BYTES) {
            failure.trace.push_str(text);
        }
    }

    fn close(&mut self, name: &[u8]) {
        match (name, &mut self.case) {
            (b"testsuites" | b"testsuite", _) => {
                self.suite_files.pop();
                self.suite_names.pop();
            }
            (b"testcase", _) => self.report.cases.extend(self.case.take()),
            (b"failure" | b"error", Some(case)) => {
                let latest = self.failure.take();
                case.outcome = TestOutcome::Failed;
                case.failure = case.failure.take().or(latest);
            }
            (b"failure" | b"error", None) => self.report.suite_errors.extend(self.failure.take()),
            _ => {}
        }
    }

    fn file_of(&self, element: &Element) -> Option<String> {
        let own = ["file", "filepath"].into_iter().map(|name| attribute(element, name)).find(|it| !it.is_empty());
        own.or_else(|| self.suite_files.last()?.clone())
    }
}

fn attribute(element: &Element, name: &str) -> String {
    element.attribute(name).unwrap_or_default().into_owned()
}

fn case(element: &Element) -> JunitCase {
    let class = attribute(element, "classname");
    // Some tools mark a case that did not run in an attribute. Others make up a case to carry a warning,
    // such as that a class has no tests.
    let did_not_run = ["notrun", "disabled", "skipped"].contains(&attribute(element, "status").as_str());
    let is_made_up = class.ends_with(".Framework.WarningTestCase");
    JunitCase {
        class,
        name: attribute(element, "name"),
        line: attribute(element, "line").parse().ok().filter(|line| *line > 0),
        outcome: if did_not_run || is_made_up { TestOutcome::Skipped } else { TestOutcome::Passed },
        seconds: attribute(element, "time").parse().unwrap_or_default(),
        ..JunitCase::default()
    }
}

/// Some tools write every exception as a `<failure>`, so its type counts too.
fn failure(element: &Element) -> JunitFailure {
    let thrown = attribute(element, "type");
    let is_exception = ["Exception", "Error"].iter().any(|ending| thrown.ends_with(ending));
    let is_assertion = ["Assert", "Expectation", "Failure"].iter().any(|word| thrown.contains(word));
    let crashed = element.name() == b"error" || (is_exception && !is_assertion);
    JunitFailure {
        kind: if crashed { FailureKind::Crash } else { FailureKind::Assertion },
        message: attribute(element, "message"),
        trace: String::new(),
    }
}
