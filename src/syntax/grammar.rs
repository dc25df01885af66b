//! The grammars that are linked in.

use big_code_analysis::LANG;
use big_code_analysis::tree_sitter::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Grammar {
    C,
    Cpp,
    Csharp,
    Go,
    Java,
    Javascript,
    Python,
    Rust,
    Tsx,
    Typescript,
    /// One that `big-code-analysis` measures. It would link its metrics for each grammar that it brings.
    Other(LANG),
}

impl Grammar {
    pub(super) fn language(self) -> Option<Language> {
        Some(Language::new(match self {
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::Csharp => tree_sitter_c_sharp::LANGUAGE,
            Self::Go => tree_sitter_go::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::Javascript => tree_sitter_javascript::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
            Self::Typescript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Self::Other(language) => return language.tree_sitter_language().ok(),
        }))
    }
}
