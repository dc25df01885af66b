//! Turns paths into the user's tree into paths into its copy.

use std::path::{Path, PathBuf};

use crate::model::pattern::normalize;

/// Both are canonical.
pub struct Relocation {
    pub from: PathBuf,
    pub to: PathBuf,
}

impl Relocation {
    /// The copy of what an absolute path leads to, by whatever links, if that is in the tree.
    fn path(&self, path: &Path) -> Option<PathBuf> {
        let resolve = |known: &Path| Some(known.canonicalize().ok()?.join(path.strip_prefix(known).ok()?));
        let real = path.ancestors().filter(|_| path.is_absolute()).find_map(resolve)?;
        let inside = real.strip_prefix(&self.from).ok().filter(|_| !real.starts_with(&self.to))?;
        Some(self.to.components().chain(inside.components()).collect())
    }

    /// The target for the copy of the link at `relative`.
    pub fn link(&self, relative: &Path, target: &Path) -> PathBuf {
        let from_top = relative.parent().unwrap_or(Path::new("")).join(target);
        if normalize(&from_top.to_string_lossy()).is_some() {
            return target.to_owned();
        }
        let original = self.from.join(from_top);
        self.path(&original).unwrap_or(original)
    }

    /// Text that may also be a path which reaches the tree under another name.
    pub fn value(&self, value: &str) -> String {
        let moved = self.text(value);
        let by_link = (moved == value).then(|| self.path(Path::new(value))).flatten();
        by_link.map_or(moved, |path| path.to_string_lossy().into_owned())
    }

    /// Replaces the tree's path wherever it stands whole: `/app` is not in `/apple` or `src/app`.
    pub fn text(&self, text: &str) -> String {
        let (from, to) = (self.from.to_string_lossy(), self.to.to_string_lossy());
        let in_name = |c: char| c.is_alphanumeric() || "._-~+@".contains(c);
        let (mut moved, mut copied) = (String::new(), 0);
        for (at, _) in text.match_indices(&*from) {
            let (before, after) = (&text[..at], &text[at + from.len()..]);
            let follows_path = before.ends_with(in_name) || before.ends_with(['}', ')']);
            if !follows_path && !after.starts_with(in_name) {
                moved.extend([&text[copied..at], &to]);
                copied = at + from.len();
            }
        }
        moved + &text[copied..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_path_is_replaced() {
        let relocation = Relocation { from: "/app".into(), to: "/copy".into() };
        assert_eq!(relocation.text("#!/app/bin/python '/app':/app"), "#!/copy/bin/python '/copy':/copy");
        let others = "/apple src/app ./app /usr/app/x /app.old ${HOME}/app";
        assert_eq!(relocation.text(others), others);
    }
}
