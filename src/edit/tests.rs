//! Over generated layouts, a write-back changes no other value, comment or line.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::*;

/// Entries as people write them. `@` stands for the indentation of the task's keys.
const ENTRIES: [&str; 16] = [
    "title: Café ☕ # comment",
    "quoted: \"a \\\"b\\\" \\u00e9\"",
    "folded: first\n@  second",
    "literal: |\n@  one\n@  # no comment\n\n@  two",
    "kept: |+\n@  text\n\n",
    "stripped: >-\n@  text",
    "empty:",
    "empty_with_comment: # comment",
    "version: 1.10",
    "flow: {a: [1, 2], b: 'c'}",
    "long_flow: [\n@  a, # comment\n@  b\n@  ]",
    "list:\n@- a\n@- b: |\n@    text",
    "nested:\n@  deep:\n@    - x # comment\n@    -",
    "# comment\n@after_comment: x\n",
    "shared: *shared",
    "task_verification:\n@  result: pass\n@  notes: |\n@    another tool's",
];

#[derive(Clone, Debug)]
struct Layout {
    dash: usize,
    gap: usize,
    crlf: bool,
    bom: bool,
    ending: &'static str,
    /// The spelling of the status, and the other entries; a flow mapping when there are none.
    tasks: Vec<(&'static str, Vec<&'static str>)>,
}

fn layouts() -> impl Strategy<Value = Layout> {
    let status = prop::sample::select(&["Completed", "\"Completed\"", "'Completed'"][..]);
    let entries = prop::sample::subsequence(&ENTRIES[..], 0..6).prop_shuffle();
    let ending = prop::sample::select(&["", "\n", "\n# comment\n", "\n\nlast: 1"][..]);
    (0..5usize, 1..4usize, any::<bool>(), any::<bool>(), ending, prop::collection::vec((status, entries), 1..4))
        .prop_map(|(dash, gap, crlf, bom, ending, tasks)| Layout { dash, gap, crlf, bom, ending, tasks })
}

impl Layout {
    fn text(&self) -> String {
        let (dash, keys) =
            (format!("{}-{}", " ".repeat(self.dash), " ".repeat(self.gap)), " ".repeat(self.dash + 1 + self.gap));
        let mut text = "# comment\nanchor: &shared {a: 1}\ntasks:".to_owned();
        for (number, (status, entries)) in self.tasks.iter().enumerate() {
            if entries.is_empty() {
                text += &format!("\n{dash}{{id: T{number}, status: {status}}} # comment");
                continue;
            }
            text += &format!("\n{dash}id: T{number}\n{keys}status: {status} # comment");
            entries.iter().for_each(|entry| text += &format!("\n{keys}{}", entry.replace('@', &keys)));
        }
        let text = format!("{}{text}{}", if self.bom { "\u{feff}" } else { "" }, self.ending);
        if self.crlf { text.replace('\n', "\r\n") } else { text }
    }
}

fn seeded() -> Config {
    Config { cases: 300, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn parse(name: &str, text: &str) -> Document {
    Document::parse(Text::new(name, text)).unwrap_or_else(|problem| panic!("{}\n{text}", problem.message))
}

/// By a reader that shares nothing with the editor but the tokenizer.
fn independent_value(text: &str) -> Value {
    serde_saphyr::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn record_failures(root: &mut Value, note: &str) {
    for task in root["tasks"].as_array_mut().unwrap() {
        task["status"] = "InProgress".into();
        task["verification_attempts"] = 1.into();
        task["task_verification"] =
            json!({"result": "fail", "checks": {note: "no"}, "issues": [{"description": note}]});
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn yaml_keeps_every_other_value_comment_and_line(layout in layouts(), note in "(\\PC|[\n\t\u{85}\u{2028}:#'\"-]){0,12}") {
        let before = layout.text();
        let after = edit(&parse("tasks.yaml", &before), &["task_verification"], |root| record_failures(root, &note)).unwrap();

        let mut expected = independent_value(&before);
        record_failures(&mut expected, &note);
        prop_assert_eq!(independent_value(&after), expected);
        prop_assert_eq!(after.matches("# comment").count(), before.matches("# comment").count());
        prop_assert_eq!(after.matches("\r\n").count(), if layout.crlf { after.matches('\n').count() } else { 0 });
        let ours = ["status:", "task_verification", "result:", "notes:", "another tool's"];
        let mut remaining = after.lines();
        for line in before.lines().filter(|line| !ours.iter().any(|key| line.contains(key))) {
            prop_assert!(remaining.any(|kept| kept == line), "lost {line:?} in\n{after}");
        }
        let again = edit(&parse("tasks.yaml", &after), &["task_verification"], |root| record_failures(root, &note));
        prop_assert_eq!(again.unwrap(), after);
    }

    #[test]
    fn a_value_keeps_its_text_when_it_is_nested_and_its_comments_when_it_is_replaced(layout in layouts(), pick: prop::sample::Index) {
        let before = layout.text();
        let (document, mut expected) = (parse("tasks.yaml", &before), independent_value(&before));
        let keys: Vec<String> = expected["tasks"][0].as_object().unwrap().keys().cloned().collect();
        let key = pick.get(&keys).as_str();
        let nest = |root: &mut Value| {
            let old = root["tasks"][0][key].take();
            root["tasks"][0][key] = json!({"result": "pass", "issues": [{"a": 1}], "previous": old});
        };
        let nested = edit(&document, &[key], nest).unwrap();
        nest(&mut expected);
        prop_assert_eq!(independent_value(&nested), expected);
        for kept in ["# comment", "1.10", "\\u00e9", "'c'", "*shared"] {
            prop_assert_eq!(nested.matches(kept).count(), before.matches(kept).count(), "{}", nested);
        }

        for value in [json!({"result": "fail", "issues": []}), json!({"issues": [{"a": 2}, {"a": 3}], "b": 1}), json!(1)] {
            let replaced = edit(&parse("tasks.yaml", &nested), &[key], |root| root["tasks"][0][key] = value.clone());
            let replaced = replaced.map_err(|_| TestCaseError::fail(format!("{value} in\n{nested}")))?;
            prop_assert_eq!(&independent_value(&replaced)["tasks"][0][key], &value);
            prop_assert_eq!(replaced.matches("# comment").count(), before.matches("# comment").count(), "{}", replaced);
        }
    }

    #[test]
    fn json_keeps_its_layout_and_escapes(indent in "( {1,4}|\t)?", crlf: bool, note in "\\PC{0,12}") {
        let newline = if indent.is_empty() { "" } else if crlf { "\r\n" } else { "\n" };
        let lines = ["{", "@\"z\": 1.50,", "@\"notes\": [", "@@\"caf\\u00e9 \\/\"", "@],", "@\"text\": \"\\u2014\"", "}"];
        let before = lines.join(newline).replace('@', &indent);
        let change = |root: &mut Value| {
            root["notes"].as_array_mut().unwrap().insert(0, format!("[{note}]").into());
            root["text"] = format!("{note}—").into();
            root["added"] = json!({"list": [note]});
        };
        let after = edit(&parse("task.json", &before), &[], change).unwrap();

        let mut expected: Value = serde_json::from_str(&before).unwrap();
        change(&mut expected);
        prop_assert_eq!(serde_json::from_str::<Value>(&after).unwrap().to_string(), expected.to_string());
        for kept in ["1.50", "caf\\u00e9 \\/", "\\u2014\"", &format!("{newline}{indent}{indent}\"list\": [")] {
            prop_assert!(after.contains(kept), "lost {kept:?} in\n{after}");
        }
    }
}

fn edited(text: &str, change: impl FnOnce(&mut Value)) -> String {
    edit(&parse("a.yaml", text), &[], change).unwrap()
}

#[test]
fn new_keys_follow_the_files_indentation_and_a_scalar_keeps_its_quotes() {
    let after = edited("a:\n    b: \"x\" # note\n    c:\n    - 1\n", |root| {
        root["a"]["b"] = "y".into();
        root["a"]["d"] = json!({"e": [{"f": "1.10", "g": "no"}]});
    });
    assert_eq!(
        after,
        "a:\n    b: \"y\" # note\n    c:\n    - 1\n    d:\n        e:\n        - f: \"1.10\"\n          g: \"no\"\n"
    );
}

#[test]
fn an_edit_under_an_anchor_does_not_reach_its_aliases() {
    let before = "- &first\n  status: &done Completed\n- <<: *first\n  id: 2\n- status: *done\n";
    let after = edited(before, |root| root[0] = json!({"status": "InProgress", "record": "fail"}));
    let expected = json!([
        {"status": "InProgress", "record": "fail"},
        {"id": 2, "status": "Completed", "record": null},
        {"status": "Completed"},
    ]);
    assert_eq!(independent_value(&after), expected);
}

#[test]
fn keys_are_removed_and_empty_values_filled() {
    let remove_b = |root: &mut Value| remove(mapping(root), "b");
    assert_eq!(edited("a: 1\nb: |\n  text\n# note\nc: 3\n", remove_b), "a: 1\n# note\nc: 3\n");
    assert_eq!(edited("{a: 1, b: 2, c: 3}", remove_b), "{a: 1, c: 3}");
    assert_eq!(edited("a: # note\nb:\n", |root| *root = json!({"a": {"c": 1}, "b": 2})), "a: # note\n  c: 1\nb: 2\n");
    assert_eq!(edited("# note", |root| *root = json!({"a": 1})), "# note\na: 1\n");
}

#[test]
fn an_edit_that_cannot_be_proven_is_refused() {
    let document = parse("a.yaml", "a: &old {x: 1}\nb: *old\n");
    assert!(edit(&document, &["a"], |root| remove(mapping(root), "a")).is_err());
}

#[test]
fn nested_json_is_indented_and_keeps_its_spellings() {
    let document = parse("a.json", "{\n  \"a\": {\n    \"v\": 1.10\n  }\n}");
    let after = edit(&document, &["a"], |root| root["a"] = json!({"b": 1, "old": root["a"].take()})).unwrap();
    assert_eq!(after, "{\n  \"a\": {\n    \"b\": 1,\n    \"old\": {\n      \"v\": 1.10\n    }\n  }\n}");
}

#[test]
fn any_keys_can_be_removed_from_braces() {
    for (gone, left) in [("a", "{b: 2, c: 3}"), ("ab", "{c: 3}"), ("ac", "{b: 2}"), ("bc", "{a: 1}")] {
        assert_eq!(edited("{a: 1, b: 2, c: 3}", |root| mapping(root).retain(|key, _| !gone.contains(key))), left);
    }
}
