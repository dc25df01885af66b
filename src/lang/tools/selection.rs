//! Whether one test command runs all that another does.

use super::{PathRunner, all, file_name};
use crate::lang::shell;
use crate::model::pattern::{Pattern, normalize};

/// True only when that is certain: `new` is `old` with more or wider paths, or with a further command that must pass.
/// `exists` tells a path, from the commands' folder, from any other argument.
pub fn runs_more_tests(old: &str, new: &str, exists: &dyn Fn(&str) -> bool) -> bool {
    let appended = new.trim().strip_prefix(old.trim()).and_then(|rest| rest.trim_start().strip_prefix("&&"));
    if let Some(appended) = appended {
        return shell::only_command(old).is_some() && shell::only_command(appended).is_some();
    }
    let (Some(old), Some(new)) = (Selection::of(old, exists), Selection::of(new, exists)) else { return false };
    let is_kept = |path: &TestPath| new.paths.iter().any(|wider| wider.covers(path));
    let takes_all = new.paths.is_empty() && new.runner.runs_all_by_default;
    old.others == new.others && !old.paths.is_empty() && (takes_all || old.paths.iter().all(is_kept))
}

struct Selection {
    runner: &'static PathRunner,
    paths: Vec<TestPath>,
    /// The other words, in order.
    others: Vec<String>,
}

struct TestPath {
    written: String,
    /// The file or folder.
    place: String,
}

impl Selection {
    fn of(line: &str, exists: &dyn Fn(&str) -> bool) -> Option<Self> {
        let words = shell::only_command(line)?;
        let (runner, first_argument) = (1..=words.len()).find_map(|end| Some((runner_ending(&words[..end])?, end)))?;
        let mut selection = Self { runner, paths: Vec::new(), others: words[..first_argument].to_vec() };
        let mut is_value = false;
        for word in &words[first_argument..] {
            match TestPath::of(word).filter(|path| !is_value && exists(&path.place)) {
                Some(path) => selection.paths.push(path),
                None if word == "--" => {}
                None => selection.others.push(word.clone()),
            }
            is_value = word.starts_with(['-', '>'])
                && word != "--"
                && !word.contains('=')
                && !runner.flags.contains(&word.as_str());
        }
        Some(selection)
    }
}

fn runner_ending(words: &[String]) -> Option<&'static PathRunner> {
    all(|tooling| tooling.path_runners).find(|runner| {
        let last = words.iter().rev().map(|word| file_name(word)).take(runner.words.len());
        last.eq(runner.words.iter().rev().copied())
    })
}

impl TestPath {
    /// `a.py::test_a` lies in `a.py`, and `./a/...` is all below `a`.
    fn of(word: &str) -> Option<Self> {
        let place = normalize(word.split("::").next()?.trim_end_matches("..."))?;
        Some(Self { written: normalize(word)?, place })
    }

    fn covers(&self, other: &Self) -> bool {
        let is_whole = !self.written.contains("::");
        // A folder holds the files below it, but as a package it holds no other package.
        let holds_all_below =
            self.written.ends_with("...") || (other.place.contains('.') && !other.written.ends_with("..."));
        self.written == other.written
            || (is_whole && holds_all_below && Pattern::new(&self.place).matches(&other.place))
    }
}

#[cfg(test)]
mod tests {
    use super::runs_more_tests;

    fn is_wider(old: &str, new: &str) -> bool {
        runs_more_tests(old, new, &|path| {
            ["t/a.py", "t/b.py", "t", "a", "a/b", "b", ".", "a.sh", "b.sh"].contains(&path)
        })
    }

    #[test]
    fn more_paths_or_wider_ones_run_more() {
        for (old, new) in [
            ("uv run pytest -q t/a.py", "uv run pytest -q t/b.py t/a.py"),
            ("pytest t/a.py::test_a", "pytest t/a.py"),
            ("pytest t/a.py -x", "pytest t -x"),
            ("pytest t/a.py", "pytest"),
            ("go test ./a/b", "go test ./a/... ./b"),
            ("npm test -- t/a.py", "npm test"),
            ("make test", "make test && pytest t"),
        ] {
            assert!(is_wider(old, new), "{new}");
        }
    }

    #[test]
    fn anything_else_may_run_less() {
        for (old, new) in [
            ("pytest t/a.py", "pytest t/b.py"),
            ("pytest", "pytest t/a.py"),
            ("pytest t/a.py", "pytest t/a.py::test_a"),
            ("pytest t --ignore t/a.py", "pytest t --ignore t t/a.py"),
            ("pytest t/a.py", "pytest t/a.py t/b.py || true"),
            ("go test ./a/b", "go test ./a"),
            ("go test ./a/...", "go test ./a"),
            ("go test ./a", "go test"),
            ("sh a.sh", "sh b.sh a.sh"),
            ("make test", "make test && true; true"),
        ] {
            assert!(!is_wider(old, new), "{new}");
        }
    }
}
