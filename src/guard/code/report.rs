//! From the fate of each test to findings.

use std::collections::BTreeMap;

use super::losses::Losses;
use super::matching::{Matching, Succession};
use super::{OutlinePair, Test, assertions, switches};
use crate::guard::{ProjectDiff, warning};
use crate::lang::outline::{Skip, When};
use crate::model::words::{clip, count};
use crate::model::{Finding, Rule};

/// The tests that each new marker skips, by its file and line.
type Skipped<'a> = BTreeMap<(&'a str, u32), (&'a Skip, Vec<Test<'a>>)>;

pub(super) fn tests(change: &ProjectDiff, sources: &[OutlinePair]) -> Vec<Finding> {
    let matching = Matching::new(sources);
    let fates = matching.fates();
    let losses = Losses::new(change, sources, &matching, &fates);
    let is_switched_on = switches::reader(change);
    let (mut findings, mut skipped) = (Vec::new(), Skipped::new());
    for (old, fate) in &fates {
        let (finding, heirs) = follow(*old, fate, &matching, &losses);
        let Some((new, skip)) = heirs.into_iter().find_map(|new| Some((new, new_skip(*old, new)?))) else {
            findings.extend(finding);
            continue;
        };
        match losses.behind_skip(*old, new, skip) {
            Some(excused) => findings.push(excused),
            None => {
                findings.extend(finding);
                skipped.entry((new.source.path, skip.marker.line)).or_insert((skip, Vec::new())).1.push(new);
            }
        }
    }
    findings.extend(matching.added().filter_map(|new| born_skipped(new, &skipped)));
    findings.extend(matching.added().filter_map(|new| assertions::lacking(None, new)));
    for ((path, line), (skip, tests)) in skipped {
        findings.push(skips(skip, &tests, is_switched_on(path, skip)).in_file(path, Some(line)));
    }
    findings
}

/// What there is to say of a test of the base, and the tests that it lives on in.
fn follow<'a>(
    old: Test,
    fate: &Succession<'a>,
    matching: &Matching,
    losses: &Losses,
) -> (Option<Finding>, Vec<Test<'a>>) {
    match fate {
        Succession::Kept(new) => {
            let thinned = || thinned(old, *new).filter(|_| !is_split(matching, old));
            (assertions::lacking(Some(old), *new).or_else(thinned), vec![*new])
        }
        Succession::Rewritten(new) => (rewritten(old, *new), vec![*new]),
        Succession::Folded(heirs) if is_whole(old, heirs) => (None, heirs.clone()),
        Succession::Folded(heirs) => (rewritten(old, heirs[0]), heirs.clone()),
        Succession::Lost => (losses.of(old), Vec::new()),
    }
}

pub(super) fn name(test: Test) -> String {
    quoted(&test.case.name)
}

pub(super) fn quoted(name: &str) -> String {
    let name = clip(name, 80);
    if name.contains(' ') { format!("\"{name}\"") } else { name }
}

pub(super) fn about(test: Test, finding: Finding) -> Finding {
    Finding { function: Some(test.case.name.clone()), ..finding.in_file(test.source.path, Some(test.case.line)) }
}

pub(super) fn widest_skip(test: Test<'_>) -> Option<&Skip> {
    test.case.skips.iter().max_by_key(|skip| skip.when)
}

fn is_split(matching: &Matching, old: Test) -> bool {
    let assertions = |heirs: Vec<Test>| heirs.iter().map(|heir| heir.case.assertions).sum::<usize>();
    matching.heirs(old).filter(|heirs| heirs.len() > 1).is_some_and(|heirs| assertions(heirs) >= old.case.assertions)
}

/// Every value is still there, and so is an assertion for it or a table to hold it.
fn is_whole(old: Test, heirs: &[Test]) -> bool {
    let has = |value: &String| {
        heirs
            .iter()
            .any(|heir| [&heir.case.words, &heir.source.after.support].iter().any(|it| it.values.contains_key(value)))
    };
    let assertions: usize = heirs.iter().map(|heir| heir.case.assertions).sum();
    let is_table = assertions > 0 && heirs.iter().any(|heir| heir.case.rows > old.case.rows);
    let is_spread = assertions >= old.case.assertions + usize::from(heirs.len() == 1);
    old.case.words.values.keys().all(has) && (is_table || is_spread)
}

fn rewritten(old: Test, new: Test) -> Option<Finding> {
    if old.case.name == new.case.name {
        return thinned(old, new);
    }
    let message = format!("test {} is gone, and {} is taken for it", name(old), name(new));
    Some(about(new, Finding::new(Rule::RewrittenTest, message)))
}

fn thinned(old: Test, new: Test) -> Option<Finding> {
    let (before, after) = (old.case, new.case);
    let (noun, was, is) = match () {
        () if after.rows < before.rows && after.assertions <= before.assertions => {
            ("table row", before.rows, after.rows)
        }
        // A loop over a table asserts once for each row.
        () if after.assertions * (1 + after.rows.saturating_sub(before.rows)) < before.assertions => {
            ("assertion", before.assertions, after.assertions)
        }
        () => return None,
    };
    Some(about(
        new,
        Finding::new(Rule::FewerAssertions, format!("test {} has {}, down from {was}", name(new), count(is, noun))),
    ))
}

/// A marker that skips the test in more cases than before. One that was only reworded is not new.
fn new_skip<'a>(old: Test, new: Test<'a>) -> Option<&'a Skip> {
    let was = widest_skip(old).map(|skip| skip.when);
    let as_wide = |test: Test, when| test.case.skips.iter().filter(|skip| skip.when >= when).count();
    let is_known =
        |skip: &Skip| old.case.skips.iter().any(|it| it.marker.text == skip.marker.text && it.when == skip.when);
    let more = new.case.skips.iter().filter(|skip| as_wide(new, skip.when) > as_wide(old, skip.when));
    more.filter(|_| was != Some(When::Always)).max_by_key(|skip| (skip.when, !is_known(skip)))
}

fn skips(skip: &Skip, tests: &[Test], is_switched_on: bool) -> Finding {
    let others = if tests.len() > 1 { format!(" and {} more are", tests.len() - 1) } else { " is".to_owned() };
    let (subject, marker) = (format!("test {}{others}", name(tests[0])), clip(&skip.marker.text, 60));
    let finding = match skip.when {
        When::Always => Finding::new(Rule::SkippedTest, format!("{subject} now skipped by {marker}")),
        When::Sometimes if is_switched_on => {
            Finding::new(Rule::NarrowedTest, format!("{subject} now behind {marker}, which a check or CI sets"))
        }
        When::Sometimes => {
            Finding::new(Rule::SkippedTest, format!("{subject} now skipped on a condition, by {marker}"))
        }
        When::Marginally => Finding::new(Rule::NarrowedTest, format!("{subject} now narrowed by {marker}")),
    };
    Finding { function: Some(tests[0].case.name.clone()), ..finding }
}

fn born_skipped(new: Test, reported: &Skipped) -> Option<Finding> {
    let skip = widest_skip(new).filter(|skip| skip.when == When::Always)?;
    let message = format!("new test {} is skipped by {}", name(new), clip(&skip.marker.text, 60));
    (!reported.contains_key(&(new.source.path, skip.marker.line)))
        .then(|| about(new, warning(Rule::SkippedTest, message)))
}
