//! Objective-C, whose functions are counted as C's are.

use super::{CFamily, Dialect, tools};
use crate::lang::stubs::{PARTLY_KNOWN, StubRules};
use crate::lang::tools::Tooling;
use crate::lang::{Description, Language};
use crate::model::Function;
use crate::syntax::{Grammar, Node, Parsed, Parser, Support, Unsupported, children};

pub struct ObjectiveC;

impl Language for ObjectiveC {
    fn description(&self) -> Description {
        CFamily(Dialect::ObjectiveC).description()
    }

    fn has_extension(&self, extension: &str) -> bool {
        extension == "m"
    }

    fn is_test_name(&self, _: &str, _: &str) -> bool {
        false
    }

    fn tooling(&self) -> &'static Tooling {
        &tools::TOOLING
    }

    /// C's grammar tells comments from code, which is all that is asked of the tree. Its own would add 5 MB.
    fn parser(&self, _: &str) -> Option<Parser> {
        Some(Parser::new(Grammar::Own(|| tree_sitter_c::LANGUAGE.into())))
    }

    fn complexity(&self, _: &Parsed, text: &str) -> Support<Vec<Function>> {
        if is_another_language(text) {
            return Err(Unsupported::new(1, "it is not Objective-C, and other .m files are not supported"));
        }
        Dialect::ObjectiveC.functions(text)
    }

    fn has_code(&self, root: Node) -> bool {
        !children(root).is_empty()
    }

    fn has_definitions(&self) -> bool {
        false
    }

    fn function_name(&self, _: Node, _: &[Node], _: &[u8], _: bool) -> Option<String> {
        None
    }

    fn stub_rules(&self, _: &str) -> &'static StubRules {
        &PARTLY_KNOWN
    }
}

/// MATLAB, Mathematica and Mercury share the extension. They have no braces around their functions, so none would be found.
fn is_another_language(text: &str) -> bool {
    const OWN_LINES: [&str; 7] = ["#import", "#include", "@import", "@interface", "@implementation", "//", "/*"];
    let is_own = |line: &str| OWN_LINES.iter().any(|start| line.starts_with(start));
    let has_own_end = text.trim_end().chars().next_back().is_none_or(|last| last == '}');
    !has_own_end && !text.lines().map(str::trim_start).any(is_own)
}
