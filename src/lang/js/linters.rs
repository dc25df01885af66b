//! ESLint, Biome, tsc and Prettier.

use serde_json::Value;

use crate::lang::linter::{Found, Linter, Reading, Tool, pattern};

const ESLINT: &[Tool] = &["eslint"];
const BIOME: &[Tool] = &["biome"];
const TSC: &[Tool] = &["tsc", "vue-tsc", "tsgo"];
const PRETTIER: &[Tool] = &["prettier"];

pub struct Linters;

impl Linter for Linters {
    fn tools(&self) -> Vec<Tool> {
        [ESLINT, BIOME, TSC, PRETTIER].concat()
    }

    fn read_text(&self, lines: &[&str], reading: &mut Reading) -> Option<usize> {
        [eslint, tsc, biome, prettier, routine].into_iter().find_map(|read| read(lines, reading))
    }

    fn read_json(&self, document: &Value, reading: &mut Reading) -> Option<()> {
        for file in document.as_array().filter(|files| !files.is_empty())? {
            for item in file["messages"].as_array()? {
                let found = Found::from_json(&file["filePath"], &item["line"], &Value::Null, &item["message"])?;
                add_eslint(found, item["ruleId"].as_str(), item["severity"] == 2, reading);
            }
        }
        Some(())
    }
}

/// A line with the file's name, and a table of its diagnostics below it. A message may go on for many lines.
fn eslint(lines: &[&str], reading: &mut Reading) -> Option<usize> {
    let row = pattern!(r"^ +(?<line>[0-9]+):[0-9]+ +(?<kind>error|warning) +(?<message>.*?)( {2,}(?<rule>\S+))? *$");
    lines.get(1).filter(|first| row.is_match(first))?;
    let is_end = |at: &usize| {
        let starts_file = lines[*at - 1].is_empty() && lines.get(at + 1).is_some_and(|next| row.is_match(next));
        starts_file && lines[*at].starts_with('/') || lines[*at].starts_with('✖')
    };
    let end = (2..lines.len()).find(is_end).unwrap_or(lines.len());
    for found in lines[1..end].iter().filter_map(|line| row.captures(line)) {
        let rule = found.name("rule").map(|rule| rule.as_str());
        add_eslint(Found { file: lines[0], ..Found::from_captures(&found) }, rule, &found["kind"] == "error", reading);
    }
    Some(end)
}

fn add_eslint(found: Found, rule: Option<&str>, is_error: bool, reading: &mut Reading) {
    let fails = is_error || reading.steps.flag("--max-warnings").is_some();
    if found.message.trim_start().starts_with("Parsing error") {
        return reading.add_unparsed(ESLINT, found);
    }
    let message = rule.map_or(found.message.clone(), |rule| format!("{} ({rule})", found.message));
    reading.add(ESLINT, Found { message, fails, ..found });
}

fn tsc(lines: &[&str], reading: &mut Reading) -> Option<usize> {
    const STOPPED: &str = "tsc met an error of syntax or of its settings, after which it checks no types";
    if lines[0].starts_with("error TS") {
        reading.stopped_early(STOPPED);
        return None;
    }
    let diagnostic = pattern!(
        r"^(?<file>\S.*?)[(:](?<line>[0-9]+)(,[0-9]+\):|(?<pretty>:[0-9]+ -)) error (?<message>TS(?<code>[0-9]+): .*)$"
    );
    let found = diagnostic.captures(lines[0])?;
    // The parser's codes come first. 1192, a missing default export, is the checker's.
    let is_syntax =
        found["code"].parse::<u32>().is_ok_and(|code| (code < 1200 && code != 1192) || (17000..17016).contains(&code));
    if is_syntax || found["file"].ends_with(".json") {
        reading.stopped_early(STOPPED);
    }
    reading.add(TSC, Found::from_captures(&found));
    let is_pretty = found.name("pretty").is_some();
    let goes_on = |line: &&&str| line.starts_with(' ') || (is_pretty && pattern!(r"^([0-9]+ |$)").is_match(line));
    Some(1 + lines[1..].iter().take_while(goes_on).count())
}

/// A heading that ends in a rule of `━`, and indented text below it, whose first line is the message.
fn biome(lines: &[&str], reading: &mut Reading) -> Option<usize> {
    if lines[0].starts_with("Diagnostics not shown:") {
        reading.stopped_early("Biome is at its cap of findings; add `--max-diagnostics=none`");
        return Some(1);
    }
    let title = lines[0].strip_suffix('━')?.trim_end_matches('━').trim_end().trim_end_matches("FIXABLE").trim_end();
    let below = lines[1..].iter().take_while(|line| line.is_empty() || line.starts_with(' '));
    let (sign, text) = below.clone().find_map(|line| line.trim_start().split_once(' '))?;
    let heading = pattern!(r"^(?<file>.+?)(:(?<line>[0-9]+):[0-9]+)? (?<rule>[\w/-]+)$");
    match heading.captures(title) {
        Some(found) => {
            let warnings_fail = reading.steps.flag("--error-on-warnings").is_some();
            let fails = ["×", "✖"].contains(&sign) || (warnings_fail && ["!", "⚠"].contains(&sign));
            let diagnostic =
                Found { message: format!("{text} ({})", &found["rule"]), fails, ..Found::from_captures(&found) };
            if &found["rule"] == "parse" {
                reading.add_unparsed(BIOME, diagnostic)
            } else {
                reading.add(BIOME, diagnostic)
            }
        }
        None if text.starts_with("Some ") && text.contains(" were emitted ") => {}
        None => return None,
    }
    Some(1 + below.count())
}

fn prettier(lines: &[&str], reading: &mut Reading) -> Option<usize> {
    let file = lines[0].strip_prefix("[warn] ")?;
    if !file.starts_with("Code style issues found") {
        reading.locate(file)?;
        reading.add(PRETTIER, Found::new(file, None, "would be reformatted"));
    }
    Some(1)
}

fn routine(lines: &[&str], _: &mut Reading) -> Option<usize> {
    // tsc ends with a table of the errors in each file.
    if lines[0] == "Errors  Files" {
        return Some(1 + lines[1..].iter().take_while(|line| line.starts_with(' ')).count());
    }
    let routine = pattern!(
        r"^(✖ [0-9]+ problem|  [0-9]+ errors? and [0-9]+ warnings? potentially|ESLint found too many warnings|Checked [0-9]+ file|Found [0-9]+ info|The number of diagnostics exceeds|Checking formatting|All matched files use|\(node:[0-9]+\) |\(Use `node --trace)"
    );
    routine.is_match(lines[0]).then_some(1)
}
