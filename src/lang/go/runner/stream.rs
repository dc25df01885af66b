//! The events of `go test -json`, and the same events read from a test binary's own output.

use std::io::{BufRead, BufReader, Read};

use serde::Deserialize;

/// Stands before each line of the testing package's own, under `-test.v=test2json`.
const FRAME: char = '\x16';

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct GoEvent {
    pub action: String,
    pub package: String,
    /// Empty for the package itself.
    pub test: String,
    pub output: String,
    pub elapsed: f64,
    /// The package that is being built.
    pub import_path: String,
    /// The `import_path` whose build failed this package.
    pub failed_build: String,
}

impl GoEvent {
    /// Before Go 1.24, a package that does not build is told in plain text.
    pub fn from_json(line: &[u8]) -> Vec<Self> {
        if let Ok(event) = serde_json::from_slice::<Self>(line) {
            return vec![event];
        }
        let output = String::from_utf8_lossy(line).into_owned();
        let failed = output.strip_prefix("FAIL\t").and_then(|rest| rest.split_whitespace().next());
        let package = failed.unwrap_or_default().to_owned();
        let ending = failed.map(|_| Self::of("fail", &package, ""));
        [Self { output, ..Self::of("output", &package, "") }].into_iter().chain(ending).collect()
    }

    pub fn of(action: &str, package: &str, test: &str) -> Self {
        Self { action: action.to_owned(), package: package.to_owned(), test: test.to_owned(), ..Self::default() }
    }

    pub fn is_ending(&self) -> bool {
        ["pass", "fail", "skip"].contains(&self.action.as_str())
    }

    /// Whether it prints `=== RUN` or the like for its test.
    pub fn is_progress_line(&self) -> bool {
        progress(&self.output).is_some_and(|(_, name)| name.split(' ').next() == Some(&self.test))
    }

    /// Whether it prints `--- PASS` or the like for its test.
    pub fn is_result_line(&self) -> bool {
        result(&self.output).is_some_and(|(_, name, _)| name == self.test)
    }
}

/// Turns the lines of one test binary into events.
#[derive(Default)]
pub struct FrameReader {
    current: String,
}

impl FrameReader {
    pub fn events(&mut self, line: &[u8]) -> Vec<GoEvent> {
        let line = String::from_utf8_lossy(line);
        let (printed, framed) = line.split_once(FRAME).unwrap_or((&line, ""));
        let mut events = Vec::from_iter((!printed.is_empty()).then(|| self.output(printed)));
        if let Some((verb, name)) = progress(framed) {
            name.split(' ').next().unwrap_or_default().clone_into(&mut self.current);
            events.extend((verb == "RUN").then(|| GoEvent::of("run", "", name)));
            events.extend((verb != "NAME").then(|| self.output(framed)));
        } else if let Some((verb, name, elapsed)) = result(framed) {
            name.clone_into(&mut self.current);
            events.push(self.output(framed));
            events.push(GoEvent { elapsed, ..GoEvent::of(&verb.to_ascii_lowercase(), "", name) });
        } else if !framed.is_empty() {
            self.current.clear();
            events.push(self.output(framed));
        }
        events
    }

    fn output(&self, text: &str) -> GoEvent {
        GoEvent { output: text.to_owned(), ..GoEvent::of("output", "", &self.current) }
    }
}

/// Gives `each` every line with its end, until the pipe closes.
pub fn read_lines(pipe: impl Read, mut each: impl FnMut(&[u8])) {
    let mut reader = BufReader::new(pipe);
    let mut line = Vec::new();
    while reader.read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
        each(&line);
        line.clear();
    }
}

/// The tests that hold this one, innermost first. A name may have slashes of its own, so some may not exist.
pub fn parents(test: &str) -> impl Iterator<Item = &str> {
    test.rmatch_indices('/').map(|(at, _)| &test[..at])
}

pub fn top_level(test: &str) -> &str {
    test.split('/').next().unwrap_or(test)
}

fn progress(line: &str) -> Option<(&str, &str)> {
    let (verb, name) = line.strip_prefix("=== ")?.split_once(' ')?;
    ["RUN", "PAUSE", "CONT", "NAME", "ATTR", "ARTIFACTS"].contains(&verb).then(|| (verb, name.trim()))
}

fn result(line: &str) -> Option<(&str, &str, f64)> {
    let (verb, rest) = line.trim().strip_prefix("--- ")?.split_once(": ")?;
    let (name, seconds) = rest.strip_suffix("s)")?.rsplit_once(" (")?;
    ["PASS", "FAIL", "SKIP"].contains(&verb).then(|| (verb, name, seconds.parse().unwrap_or_default()))
}
