//! C, C++, C# and Objective-C.

mod complexity;
mod literals;
mod objective_c;
mod tools;

pub use objective_c::ObjectiveC;

use super::test_files::{is_camel_case_test, is_snake_case_test};
use super::tools::Tooling;
use super::{Description, Language, functions};
use crate::model::Function;
use crate::syntax::{self, Grammar, Node, Parsed, Parser, Support, tokens};

/// The languages whose functions are found and counted alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Java,
    C,
    Cpp,
    CSharp,
    ObjectiveC,
}

impl Dialect {
    fn of(extension: &str) -> Option<Self> {
        match extension {
            "c" => Some(Self::C),
            "cpp" | "cxx" | "cc" | "c++" | "cppm" | "ixx" | "cu" | "ino" | "mm" => Some(Self::Cpp),
            "h" | "hpp" | "hxx" | "hh" | "h++" | "cuh" | "inl" | "ipp" | "tpp" => Some(Self::Cpp),
            "cs" | "csx" | "cake" => Some(Self::CSharp),
            _ => None,
        }
    }

    pub fn functions(self, text: &str) -> Support<Vec<Function>> {
        Ok(complexity::functions(self, &tokens::read(literals::lexicon(self), text)?))
    }
}

pub struct CFamily(pub Dialect);

impl Language for CFamily {
    fn description(&self) -> Description {
        match self.0 {
            Dialect::Java => Description::without_runners("Java", "java"),
            Dialect::C => Description::without_runners("C", "c"),
            Dialect::Cpp => Description::without_runners("C++", "cpp"),
            Dialect::CSharp => Description::without_runners("C#", "cs"),
            Dialect::ObjectiveC => Description::without_runners("Objective-C", "m"),
        }
    }

    fn has_extension(&self, extension: &str) -> bool {
        Dialect::of(extension) == Some(self.0)
    }

    fn is_test_name(&self, stem: &str, _: &str) -> bool {
        match self.0 {
            Dialect::CSharp => is_camel_case_test(stem),
            _ => is_snake_case_test(stem) || stem.ends_with("_tests") || stem.ends_with("_unittest"),
        }
    }

    fn is_test_folder(&self, name: &str, _: &str) -> bool {
        self.0 == Dialect::CSharp && (name.ends_with("Tests") || name.ends_with(".Test"))
    }

    fn tooling(&self) -> &'static Tooling {
        &tools::TOOLING
    }

    fn parser(&self, _: &str) -> Option<Parser> {
        Some(Parser::new(match self.0 {
            Dialect::C => Grammar::Own(|| tree_sitter_c::LANGUAGE.into()),
            Dialect::CSharp => Grammar::Own(|| tree_sitter_c_sharp::LANGUAGE.into()),
            _ => Grammar::Own(|| tree_sitter_cpp::LANGUAGE.into()),
        }))
    }

    fn complexity(&self, _: &Parsed, text: &str) -> Support<Vec<Function>> {
        self.0.functions(text)
    }

    fn has_code(&self, root: Node) -> bool {
        let kinds: &[&str] = match self.0 {
            Dialect::CSharp => {
                &["block", "arrow_expression_clause", "class_declaration", "record_declaration", "global_statement"]
            }
            _ => &["compound_statement"],
        };
        syntax::find(root, |node| kinds.contains(&node.kind())).is_some()
    }

    fn function_name(&self, function: Node, ancestors: &[Node], text: &[u8], _: bool) -> Option<String> {
        if function.kind() == "lambda_expression" { None } else { functions::qualified_name(function, ancestors, text) }
    }
}
