//! What one run of a program printed, and assertions on it.

use std::process::Command;

use serde_json::Value;

pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let run = Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) };
        assert!(!run.stderr.contains("panicked at"), "{}", run.stderr);
        run
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    /// The text without what differs between two runs, for a snapshot.
    pub fn steady(&self) -> String {
        let varying = regex::Regex::new(
            r"\b([0-9]+m )?[0-9.]+m?s\b|\([0-9a-f]{7}\)|\b[0-9a-f]{12}\b|[0-9]+ commands? run(, [0-9]+ cached)?",
        )
        .unwrap();
        varying.replace_all(&self.text(), "…").into_owned()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.text());
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.text().contains(words), "{words:?} is not in:\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn omits(self, words: &str) -> Self {
        assert!(!self.text().contains(words), "{words:?} is in:\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}", self.text()))
    }

    pub fn tasks(&self) -> Vec<Value> {
        let report = self.json();
        report["specs"].as_array().unwrap().iter().flat_map(|spec| spec["tasks"].as_array().unwrap().clone()).collect()
    }

    /// Each task's result, in order.
    pub fn results(&self) -> Vec<String> {
        self.tasks().iter().map(|task| task["result"].as_str().unwrap().to_owned()).collect()
    }

    #[track_caller]
    pub fn task(&self, id: &str) -> Value {
        self.tasks()
            .into_iter()
            .find(|task| task["id"] == id)
            .unwrap_or_else(|| panic!("no task {id}:\n{}", self.stdout))
    }

    #[track_caller]
    pub fn check(&self, id: &str, name: &str) -> Value {
        self.named(&self.task(id), name)
    }

    /// A check of the run.
    #[track_caller]
    pub fn project_check(&self, name: &str) -> Value {
        self.named(&self.json(), name)
    }

    #[track_caller]
    fn named(&self, owner: &Value, name: &str) -> Value {
        let found = owner["checks"].as_array().unwrap().iter().find(|check| check["name"] == name);
        found.unwrap_or_else(|| panic!("no check {name}:\n{}", self.stdout)).clone()
    }
}
