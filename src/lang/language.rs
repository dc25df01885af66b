//! What the product asks of a programming language.

use std::ops::Range;

use super::runner::TestRunner;
use super::{generated, outline, stubs};
use crate::model::Function;
use crate::syntax::{Node, Parsed, Parser, Support};

/// Extensions are in lower case, without their dot.
pub trait Language: Sync {
    fn has_extension(&self, extension: &str) -> bool;

    /// Whether a file's name marks it as a test.
    fn is_test_name(&self, stem: &str, extension: &str) -> bool;

    /// Whether a folder of this name holds tests, besides those that every language has.
    fn is_test_folder(&self, _name: &str, _extension: &str) -> bool {
        false
    }

    /// A file of type declarations, which the language allows no bodies in.
    fn only_declares(&self, _path: &str) -> bool {
        false
    }

    fn is_generated(&self, text: &str) -> bool {
        generated::has_notice(text)
    }

    fn parser(&self, extension: &str) -> Option<Parser>;

    /// Words that start a function or a branch. A tree that takes one for a name cannot be trusted.
    fn keywords(&self) -> &'static [&'static str] {
        &[]
    }

    /// `text` is the file's, decoded.
    fn complexity(&self, file: &Parsed, text: &str) -> Support<Vec<Function>>;

    /// Whether a tree without errors has anything that a test could run.
    fn has_code(&self, root: Node) -> bool;

    /// Whether its grammar spells functions as `functions` knows them.
    fn has_definitions(&self) -> bool {
        true
    }

    /// The name of a function that stands alone, or `None` for one that is part of the code around it.
    /// `is_nested` says that it lies within a function that has a name.
    fn function_name(&self, function: Node, ancestors: &[Node], text: &[u8], is_nested: bool) -> Option<String>;

    /// The bytes of a source file that exist only for its tests, in order.
    fn test_code(&self, _file: &Parsed) -> Support<Vec<Range<usize>>> {
        Ok(Vec::new())
    }

    /// `None` when its tests cannot be told by their syntax.
    fn outline_rules(&self) -> Option<&'static outline::OutlineRules> {
        None
    }

    fn stub_rules(&self, _extension: &str) -> &'static stubs::StubRules {
        &stubs::THROWING
    }

    fn runner(&self) -> Option<&'static dyn TestRunner> {
        None
    }
}
