//! Source as a tree or as tokens. It knows no language, and no grammar's names for its nodes.

mod grammar;
mod parsed;
mod recent;
mod support;
pub mod tokens;
mod tree;

pub use big_code_analysis::tree_sitter::{Node, Tree};
pub use grammar::Grammar;
#[cfg(test)]
pub use parsed::MAX_SOURCE_BYTES;
pub use parsed::{Parsed, Parser, parse_with};
pub use support::{Support, Unsupported};
pub use tree::{Step, children, field, find, is_comment, last_line, line, text_of, walk};
