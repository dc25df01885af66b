//! A grammar that is linked in.

use big_code_analysis::LANG;
use big_code_analysis::tree_sitter::Language;

#[derive(Clone, Copy)]
pub enum Grammar {
    /// One that we depend on ourselves. `big-code-analysis` would link its metrics for each grammar that it brings.
    Own(fn() -> Language),
    /// One that `big-code-analysis` brings and measures.
    Brought(LANG),
}

impl Grammar {
    pub(super) fn language(self) -> Option<Language> {
        match self {
            Self::Own(language) => Some(language()),
            Self::Brought(language) => language.tree_sitter_language().ok(),
        }
    }
}

impl PartialEq for Grammar {
    fn eq(&self, other: &Self) -> bool {
        self.language() == other.language()
    }
}
