//! A language whose tests are followed, and whose source is read as that of any other language with a grammar.

use super::other::Other;
use super::runner::TestRunner;
use super::stubs::StubRules;
use super::tools::Tooling;
use super::{Description, Language};
use crate::model::Function;
use crate::syntax::{Node, Parsed, Parser, Support};

pub struct BasicLanguage {
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    /// By a file's name without its extension.
    pub is_test_name: fn(&str) -> bool,
    pub test_folders: &'static [&'static str],
    pub tooling: &'static Tooling,
    pub runner: &'static dyn TestRunner,
    pub runner_names: &'static [&'static str],
}

impl Language for BasicLanguage {
    fn description(&self) -> Description {
        Description {
            followed_runners: self.runner_names,
            ..Description::without_runners(self.name, self.extensions[0])
        }
    }

    fn has_extension(&self, extension: &str) -> bool {
        self.extensions.contains(&extension)
    }

    fn is_test_name(&self, stem: &str, _: &str) -> bool {
        (self.is_test_name)(stem)
    }

    fn is_test_folder(&self, name: &str, _: &str) -> bool {
        self.test_folders.contains(&name)
    }

    fn tooling(&self) -> &'static Tooling {
        self.tooling
    }

    fn runner(&self) -> Option<&'static dyn TestRunner> {
        Some(self.runner)
    }

    fn parser(&self, extension: &str) -> Option<Parser> {
        Other.parser(extension)
    }

    fn complexity(&self, file: &Parsed, text: &str) -> Support<Vec<Function>> {
        Other.complexity(file, text)
    }

    fn has_code(&self, root: Node) -> bool {
        Other.has_code(root)
    }

    fn has_definitions(&self) -> bool {
        false
    }

    fn function_name(&self, _: Node, _: &[Node], _: &[u8], _: bool) -> Option<String> {
        None
    }

    fn stub_rules(&self, extension: &str) -> &'static StubRules {
        Other.stub_rules(extension)
    }
}
