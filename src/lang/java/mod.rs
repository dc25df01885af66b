//! Java. Its complexity is counted with that of the other C-like languages.

mod mutants;
mod outline;
mod runner;
mod toolchain;
mod tools;

use super::c_family::Dialect;
use super::outline::OutlineRules;
use super::project::Toolchain;
use super::runner::TestRunner;
use super::test_files::is_camel_case_test;
use super::tools::Tooling;
use super::{Description, Language, functions};
use crate::model::Function;
use crate::syntax::{self, Grammar, Node, Parsed, Parser, Support};

pub struct Java;

impl Language for Java {
    fn description(&self) -> Description {
        Description { name: "Java", extension: "java", measured_runners: &["Maven", "Gradle"], followed_runners: &[] }
    }

    fn has_extension(&self, extension: &str) -> bool {
        extension == "java"
    }

    fn is_test_name(&self, stem: &str, _: &str) -> bool {
        is_camel_case_test(stem)
    }

    fn tooling(&self) -> &'static Tooling {
        &tools::TOOLING
    }

    fn parser(&self, _: &str) -> Option<Parser> {
        Some(Parser::new(Grammar::Own(|| tree_sitter_java::LANGUAGE.into())))
    }

    fn complexity(&self, _: &Parsed, text: &str) -> Support<Vec<Function>> {
        Dialect::Java.functions(text)
    }

    /// A class or an enum gets a constructor from the compiler even if it declares none.
    fn has_code(&self, root: Node) -> bool {
        let is_code = |node: Node| matches!(node.kind(), "block" | "class_body" | "enum_body" | "lambda_expression");
        syntax::find(root, is_code).is_some()
    }

    fn function_name(&self, function: Node, ancestors: &[Node], text: &[u8], _: bool) -> Option<String> {
        if function.kind() == "lambda_expression" { None } else { functions::qualified_name(function, ancestors, text) }
    }

    fn toolchain(&self) -> Option<&'static dyn Toolchain> {
        Some(&Java)
    }

    fn runner(&self) -> Option<&'static dyn TestRunner> {
        Some(&runner::Runner)
    }

    fn outline_rules(&self) -> Option<&'static OutlineRules> {
        Some(&outline::RULES)
    }
}
