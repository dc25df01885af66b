//! ruff, flake8, mypy, pyright and black.

use serde_json::Value;

use crate::lang::linter::{Found, Linter, Reading, Tool, arrow_block, caret_excerpt, pattern};

/// These print a code before each message.
const CODED: &[Tool] = &["ruff check", "flake8", "pylint"];
const FORMATTERS: &[Tool] = &["ruff format", "black"];
const MYPY: &[Tool] = &["mypy"];
const PYRIGHT: &[Tool] = &["pyright", "basedpyright"];

pub struct Linters;

impl Linter for Linters {
    fn tools(&self) -> Vec<Tool> {
        [CODED, FORMATTERS, MYPY, PYRIGHT].concat()
    }

    fn read_text(&self, lines: &[&str], reading: &mut Reading) -> Option<usize> {
        let readers = [ruff_block, coded_line, mypy, pyright, unformatted, routine];
        readers.into_iter().find_map(|read| read(lines, reading))
    }

    fn read_json(&self, document: &Value, reading: &mut Reading) -> Option<()> {
        if let Some(diagnostics) = document["generalDiagnostics"].as_array() {
            return diagnostics.iter().try_for_each(|diagnostic| pyright_json(diagnostic, reading));
        }
        let items = document.as_array().map_or(std::slice::from_ref(document), Vec::as_slice);
        items.first()?;
        items.iter().try_for_each(|item| ruff_json(item, reading).or_else(|| mypy_json(item, reading)))
    }
}

fn add_coded(found: Found, reading: &mut Reading) {
    // The mark of a finding that ruff can fix.
    let found = Found { message: found.message.replacen(" [*] ", " ", 1), ..found };
    if found.message.starts_with("unformatted") {
        // Its place is that of the first difference, which says nothing about whose fault the others are.
        reading.add(FORMATTERS, Found { line: None, ..found });
    } else if ["invalid-syntax", "SyntaxError", "E999", "E902"].iter().any(|code| found.message.starts_with(code)) {
        reading.add_unparsed(CODED, found);
    } else {
        reading.add(CODED, found);
    }
}

fn ruff_block(lines: &[&str], reading: &mut Reading) -> Option<usize> {
    let (file, line, length) =
        arrow_block(lines).filter(|(file, ..)| pattern!(r"\.(pyi?|ipynb)\b|pyproject").is_match(file))?;
    add_coded(Found::new(file, line, lines[0]), reading);
    Some(length)
}

/// Before version 0.13, ruff put an excerpt below such a line.
fn coded_line(lines: &[&str], reading: &mut Reading) -> Option<usize> {
    let diagnostic = pattern!(
        r"^(?<file>[^\s:][^:]*\.pyi?):(?<line>[0-9]+):[0-9]+: (?<message>([A-Z]+[0-9]+:?|SyntaxError:|invalid-syntax:|unformatted:) .*)$"
    );
    add_coded(Found::from_captures(&diagnostic.captures(lines[0])?), reading);
    let excerpt =
        lines[1..].iter().take_while(|line| pattern!(r"^( *[0-9]* +\||\s+= |\.\.\.$)").is_match(line)).count();
    Some(1 + if excerpt > 0 { excerpt } else { caret_excerpt(&lines[1..]) })
}

fn mypy(lines: &[&str], reading: &mut Reading) -> Option<usize> {
    if lines[0].ends_with("(errors prevented further checking)") {
        reading.stopped_early("mypy met an error that prevented further checking");
        return Some(1);
    }
    let diagnostic =
        pattern!(r"^(?<file>[^\s:][^:]*\.pyi?)(:(?<line>[0-9]+)(:[0-9]+)*)?: (?<kind>error|note):(?<message>.*)$");
    let found = diagnostic.captures(lines[0])?;
    // With `--pretty`, the message is wrapped, and an excerpt follows it.
    let is_wrapped = |more: &usize| {
        let rest = lines.get(1 + more..).unwrap_or_default();
        caret_excerpt(rest) > 0 && !lines[1..=*more].iter().any(|line| diagnostic.is_match(line))
    };
    let wrapped = (0..8).find(is_wrapped);
    if &found["kind"] == "error" {
        let pieces = [&found["message"]].into_iter().chain(lines[1..=wrapped.unwrap_or(0)].iter().copied());
        let message = pieces.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
        reading.add(MYPY, Found { message, ..Found::from_captures(&found) });
    }
    Some(1 + wrapped.map_or(0, |more| more + 2))
}

/// A line with the file's name, and its diagnostics below it. Further lines of a message are indented more.
fn pyright(lines: &[&str], reading: &mut Reading) -> Option<usize> {
    let diagnostic =
        pattern!(r"^  (?<file>.+?):(?<line>[0-9]+):[0-9]+ - (?<kind>error|warning|information): (?<message>.*)$");
    lines.get(1).filter(|first| diagnostic.is_match(first))?;
    let below = lines[1..].iter().take_while(|line| line.starts_with("  "));
    for found in below.clone().filter_map(|line| diagnostic.captures(line)) {
        add_pyright(Found::from_captures(&found), &found["kind"], reading);
    }
    Some(1 + below.count())
}

fn add_pyright(found: Found, severity: &str, reading: &mut Reading) {
    let fails = severity == "error" || (severity == "warning" && reading.steps.flag("--warnings").is_some());
    reading.add(PYRIGHT, found.failing_if(fails));
}

fn unformatted(lines: &[&str], reading: &mut Reading) -> Option<usize> {
    let file = lines[0].strip_prefix("Would reformat: ").or(lines[0].strip_prefix("would reformat "))?;
    reading.add(FORMATTERS, Found::new(file, None, "would be reformatted"));
    Some(1)
}

fn routine(lines: &[&str], _: &mut Reading) -> Option<usize> {
    let of_tools = pattern!(
        r"^(\[\*\] [0-9]+ fixable|No fixes available|All checks passed|Success: no issues|[0-9]+ files? (would be|already|left) |Oh no!|All done!|WARNING: there is a new pyright|Please install the new version)"
    );
    let of_uv = pattern!(
        r"^ *((Resolved|Prepared|Installed|Uninstalled|Audited) [0-9]+ package|(Building|Built|Downloading|Downloaded) |Using CPython|Creating virtual environment)"
    );
    (of_tools.is_match(lines[0]) || of_uv.is_match(lines[0])).then_some(1)
}

fn ruff_json(item: &Value, reading: &mut Reading) -> Option<()> {
    let found = Found::from_json(&item["filename"], &item.get("location")?["row"], &item["code"], &item["message"])?;
    add_coded(found, reading);
    Some(())
}

fn mypy_json(item: &Value, reading: &mut Reading) -> Option<()> {
    item.get("hint")?;
    let found = Found::from_json(&item["file"], &item["line"], &item["code"], &item["message"])?;
    if item["code"] == "syntax" {
        reading.stopped_early("mypy met a syntax error, which prevents further checking");
    }
    if item["severity"] == "error" {
        reading.add(MYPY, found);
    }
    Some(())
}

fn pyright_json(item: &Value, reading: &mut Reading) -> Option<()> {
    let found = Found::from_json(&item["file"], &item["range"]["start"]["line"], &item["rule"], &item["message"])?;
    // Here its lines count from 0.
    let line = found.line.map(|line| line.saturating_add(1));
    add_pyright(Found { line, ..found }, item["severity"].as_str()?, reading);
    Some(())
}
