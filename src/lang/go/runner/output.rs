//! Prints what `go test` would have printed without our `-json`.

use std::collections::{HashMap, VecDeque};
use std::io::Write;

use super::stream::{GoEvent, parents};

#[derive(Clone, Copy, Default)]
pub struct OutputStyle {
    pub verbose: bool,
    /// Given a list of packages, Go prints one line for each that passes.
    pub hides_passes: bool,
    /// Coverage is measured for us alone.
    pub hides_coverage: bool,
}

pub struct Printer<'a> {
    /// `None` where the user reads the events themselves.
    style: Option<OutputStyle>,
    /// In the order in which Go prints them. Only the first may print.
    packages: VecDeque<PackageText>,
    out: &'a mut dyn Write,
    errors: &'a mut dyn Write,
}

#[derive(Default)]
struct PackageText {
    name: String,
    /// Not yet printed.
    text: String,
    /// For each running test, what Go prints below its result: its log unless verbose, and its subtests' results.
    below: HashMap<String, String>,
    /// The test whose line was the last to be printed.
    last_named: String,
    /// A long line of a log comes in pieces.
    log_is_open: bool,
    has_ended: bool,
}

impl<'a> Printer<'a> {
    pub fn new(style: Option<OutputStyle>, out: &'a mut dyn Write, errors: &'a mut dyn Write) -> Self {
        Self { style, packages: VecDeque::new(), out, errors }
    }

    /// `events` are those that `line` holds.
    pub fn take(&mut self, line: &[u8], events: &[GoEvent]) {
        match self.style {
            Some(style) => events.iter().for_each(|event| self.print(event, style)),
            None => drop(self.out.write_all(line)),
        }
    }

    fn print(&mut self, event: &GoEvent, style: OutputStyle) {
        if event.action.starts_with("build-") {
            let _ = self.errors.write_all(event.output.as_bytes());
            return;
        }
        let known = self.packages.iter().position(|package| package.name == event.package && !package.has_ended);
        let at = known.unwrap_or_else(|| {
            self.packages.push_back(PackageText { name: event.package.clone(), ..PackageText::default() });
            self.packages.len() - 1
        });
        self.packages[at].take(event, style);
        while let Some(first) = self.packages.front_mut().filter(|it| it.has_ended || !style.hides_passes) {
            let _ = self.out.write_all(std::mem::take(&mut first.text).as_bytes());
            if !first.has_ended {
                break;
            }
            self.packages.pop_front();
        }
    }

    pub fn finish(self, last_words: &str) {
        let unprinted = self.packages.iter().map(|package| package.text.as_str());
        let _ =
            unprinted.chain(self.style.map(|_| last_words)).try_for_each(|text| self.out.write_all(text.as_bytes()));
    }
}

impl PackageText {
    fn take(&mut self, event: &GoEvent, style: OutputStyle) {
        match (event.action.as_str(), event.test.is_empty()) {
            ("run", _) => drop(self.below.insert(event.test.clone(), String::new())),
            ("output", true) if style.hides_coverage => self.text += &without_coverage(&event.output, &self.name),
            ("output", true) => self.text += &event.output,
            ("output", false) => self.test_output(event, style.verbose),
            (action, true) if event.is_ending() => {
                self.has_ended = true;
                if style.hides_passes && action != "fail" {
                    let last_line = self.text.trim_end_matches('\n').rfind('\n').map_or(0, |at| at + 1);
                    self.text.drain(..last_line);
                }
            }
            _ => {}
        }
    }

    fn test_output(&mut self, event: &GoEvent, verbose: bool) {
        let is_log = std::mem::take(&mut self.log_is_open) || event.output.starts_with("    ");
        if event.is_progress_line() {
            self.last_named.clone_from(&event.test);
            self.text += if verbose { &event.output } else { "" };
        } else if event.is_result_line() {
            self.result(event, verbose);
        } else if let Some(below) = self.below.get_mut(&event.test).filter(|_| is_log) {
            self.log_is_open = !event.output.ends_with('\n');
            if verbose && self.last_named != event.test {
                self.last_named.clone_from(&event.test);
                self.text += &format!("=== NAME  {}\n", event.test);
            }
            *(if verbose { &mut self.text } else { below }) += &event.output;
        } else if verbose || !is_benchmark_heading(event) {
            self.text += &event.output;
        }
    }

    fn result(&mut self, event: &GoEvent, verbose: bool) {
        let report = event.output.clone() + &self.below.remove(&event.test).unwrap_or_default();
        if !verbose && !report.trim_start().starts_with("--- FAIL") {
            return;
        }
        let parent = parents(&event.test).find(|parent| self.below.contains_key(*parent));
        if let Some(below) = parent.and_then(|parent| self.below.get_mut(parent)) {
            below.extend(report.split_inclusive('\n').flat_map(|line| ["    ", line]));
        } else {
            self.last_named.clone_from(&event.test);
            self.text += &report;
        }
    }
}

fn is_benchmark_heading(event: &GoEvent) -> bool {
    event.test.starts_with("Benchmark") && event.output.strip_suffix('\n') == Some(&event.test)
}

fn without_coverage(line: &str, package: &str) -> String {
    let Some((before, figure)) = line.split_once("coverage: ") else { return line.to_owned() };
    if before.is_empty() {
        String::new()
    } else if before.starts_with("ok") {
        let notice = if figure.contains("[no tests to run]") { " [no tests to run]" } else { "" };
        format!("{}{notice}\n", before.trim_end())
    } else if before.trim() == package {
        format!("?   \t{package}\t[no test files]\n")
    } else {
        line.to_owned()
    }
}
