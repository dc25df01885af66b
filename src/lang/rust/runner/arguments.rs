//! The words of a call of cargo, and of a test program.

use super::config::Config;

/// Cargo's options that may stand before its subcommand, and take a value.
const LEADING_OPTIONS: [&str; 5] = ["--color", "--config", "-C", "-Z", "--explain"];
const LIBTEST_OPTIONS: [&str; 7] =
    ["--logfile", "--test-threads", "--skip", "--color", "--format", "--shuffle-seed", "-Z"];
const MAX_ALIAS_DEPTH: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Test,
    Nextest,
    /// It compiles, and runs no test.
    Build,
    /// It may call cargo again.
    Other,
}

#[derive(Clone)]
pub struct CargoCall {
    pub words: Vec<String>,
}

impl CargoCall {
    /// The same call, with the subcommand that the user's alias stands for.
    pub fn without_aliases(&self, config: &Config) -> Self {
        let mut call = self.clone();
        for _ in 0..MAX_ALIAS_DEPTH {
            let Some(at) = call.subcommand_at(0) else { break };
            let Some(meaning) = config.alias(&call.words[at]).filter(|_| call.words[at] != "test") else { break };
            call.words.splice(at..=at, meaning);
        }
        call
    }

    pub fn purpose(&self) -> Purpose {
        let Some(at) = self.subcommand_at(0) else { return Purpose::Other };
        let second = self.subcommand_at(at + 1).map(|at| self.words[at].as_str());
        match self.words[at].as_str() {
            "test" | "t" => Purpose::Test,
            "nextest" if matches!(second, Some("run" | "r")) => Purpose::Nextest,
            "build" | "b" | "check" | "c" | "clippy" | "doc" | "d" | "run" | "r" | "bench" | "rustc" | "nextest" => {
                Purpose::Build
            }
            _ => Purpose::Other,
        }
    }

    pub fn has(&self, flag: &str) -> bool {
        self.own_words().iter().any(|word| word == flag)
    }

    pub fn values(&self, option: &str) -> Vec<&str> {
        values(self.own_words(), option)
    }

    /// Adds options after the user's, so that ours win.
    pub fn add(&mut self, options: impl IntoIterator<Item = String>) {
        let end = self.own_words().len();
        self.words.splice(end..end, options);
    }

    /// Changes the value of an option, wherever it is given.
    pub fn change(&mut self, option: &str, new_value: impl Fn(&str) -> String) {
        let joined = format!("{option}=");
        for at in 0..self.own_words().len() {
            if let Some(value) = self.words[at].strip_prefix(&joined) {
                self.words[at] = format!("{joined}{}", new_value(value));
            } else if at > 0 && self.words[at - 1] == option {
                self.words[at] = new_value(&self.words[at]);
            }
        }
    }

    pub fn remove(&mut self, flag: &str) {
        if let Some(at) = self.own_words().iter().position(|word| word == flag) {
            self.words.remove(at);
        }
    }

    /// Such as `+nightly`, which has to come first.
    pub fn toolchain(&self) -> Option<&str> {
        self.words.first().map(String::as_str).filter(|word| word.starts_with('+'))
    }

    /// What follows `--` is for the tests.
    fn own_words(&self) -> &[String] {
        self.words.split(|word| word == "--").next().unwrap_or_default()
    }

    fn subcommand_at(&self, from: usize) -> Option<usize> {
        let options = if from == 0 { &LEADING_OPTIONS[..] } else { &NEXTEST_LEADING_OPTIONS };
        let is_value = |at: usize| at > 0 && options.contains(&self.words[at - 1].as_str());
        (from..self.own_words().len()).find(|&at| !self.words[at].starts_with(['-', '+']) && !is_value(at))
    }
}

const NEXTEST_LEADING_OPTIONS: [&str; 6] =
    ["--color", "--manifest-path", "--config-file", "--tool-config-file", "--profile", "-P"];

/// The values of an option, given as `--name value` or `--name=value`.
pub fn values<'a>(words: &'a [String], option: &str) -> Vec<&'a str> {
    let value_at = |(at, word): (usize, &'a String)| match word.strip_prefix(option)? {
        "" => words.get(at + 1).map(String::as_str),
        rest => rest.strip_prefix('='),
    };
    words.iter().enumerate().filter_map(value_at).collect()
}

/// A test program's arguments, changed to run exactly these tests.
pub fn selecting<'a>(arguments: &[String], names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut kept = Vec::new();
    let mut words = arguments.iter().take_while(|word| *word != "--").cloned();
    while let Some(word) = words.next() {
        if word == "--logfile" {
            words.next();
        } else if LIBTEST_OPTIONS.contains(&word.as_str()) {
            kept.extend([word].into_iter().chain(words.next()));
        } else if word.starts_with('-') && word != "--exact" && !word.starts_with("--logfile=") {
            kept.push(word);
        }
    }
    let names: Vec<String> = names.into_iter().map(String::from).collect();
    let exact = (!names.is_empty()).then(|| "--exact".to_owned());
    kept.into_iter().chain(exact).chain(names).collect()
}

/// Whether a test program is asked for something else than running tests.
pub fn only_lists(arguments: &[String]) -> bool {
    arguments.iter().any(|word| ["--list", "--help", "-h"].contains(&word.as_str()))
}
