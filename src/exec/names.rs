//! The files that a command's output names, so that a project check's failure can land on their tasks.

use std::collections::BTreeSet;
use std::path::Path;

use crate::model::pattern::normalize;

const MAX_NAMES: usize = 20_000;
const MAX_NAME_BYTES: usize = 300;

#[derive(Default)]
pub struct Names {
    /// Followed by a line number.
    located: BTreeSet<String>,
    bare: BTreeSet<String>,
}

impl Names {
    pub fn line(&mut self, line: &str) {
        if memchr::memchr2(b'.', b':', line.as_bytes()).is_none() {
            return;
        }
        // When a recipe fails, make names its own file, which is not where the fault is.
        if line.contains(": *** [") {
            return;
        }
        for word in line.split(|c: char| c.is_whitespace() || "\"'`,;<>=".contains(c)) {
            let word = word.trim_start_matches(['(', '[']).trim_start_matches("file://");
            // `a.go:3:1`, and `a.ts(3,1)`.
            let end =
                word.find(':').or_else(|| word.rfind('(').filter(|at| word[..*at].contains('.'))).unwrap_or(word.len());
            let name = word[..end].trim_end_matches(['.', ')', ']']);
            let located = word[end..].chars().nth(1).is_some_and(|c| c.is_ascii_digit());
            let names = if located { &mut self.located } else { &mut self.bare };
            let plausible = (located || name.contains(['.', '/']))
                && name.len() <= MAX_NAME_BYTES
                && name.contains(char::is_alphabetic);
            if plausible && names.len() < MAX_NAMES && !names.contains(name) {
                names.insert(name.to_owned());
            }
        }
    }

    /// A name that is a file comes back as its path from the root, after a `/`. Any other comes back
    /// as printed, and may be the end of a path. Where the output points at lines of files, it names
    /// only those: runners also list the files that passed, and make repeats its command.
    pub fn finish(self, root: &Path, cwd: &str) -> BTreeSet<String> {
        let resolve = |name: &String| {
            if let Ok(inside) = Path::new(name).strip_prefix(root) {
                return Some(format!("/{}", normalize(inside.to_str()?)?));
            }
            let candidates = [normalize(&format!("{cwd}/{name}")), normalize(name)];
            let file = candidates.into_iter().flatten().find(|path| root.join(path).is_file());
            file.map(|path| format!("/{path}")).or_else(|| normalize(name))
        };
        let mut names: BTreeSet<String> = self.located.iter().filter_map(resolve).collect();
        if !names.iter().any(|name| name.starts_with('/')) {
            names.extend(self.bare.iter().filter_map(resolve));
        }
        names
    }
}
