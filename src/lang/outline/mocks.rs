//! The functions that test code replaces by a stand-in.

use super::Site;
use crate::syntax::{self, Node};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MockTarget {
    /// The module, class or variable that holds the function. Empty when it is not named.
    pub owner: String,
    /// `None` when all of a module is replaced.
    pub name: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Mock {
    pub target: MockTarget,
    pub line: u32,
}

impl MockTarget {
    /// From `shop.tax.gross`, quoted or not.
    pub fn at_path(path: &str) -> Option<Self> {
        let mut parts = path.trim_matches(['"', '\'', '`']).rsplit('.');
        let name = parts.next().filter(|name| !name.is_empty())?.to_owned();
        Some(Self { owner: parts.find(|part| *part != "prototype").unwrap_or_default().to_owned(), name: Some(name) })
    }

    /// From the arguments `(tax, "gross", …)`.
    pub fn in_arguments(site: &Site, arguments: &[Node]) -> Option<Self> {
        let [owner, name, ..] = arguments else { return None };
        let name = Some(site.text_of(*name)).filter(|_| name.kind().contains("string"))?;
        Self::at_path(&format!("{}.{}", site.text_of(*owner), name.trim_matches(['"', '\'', '`'])))
    }

    /// From `tax.gross = …`, where `is_stand_in` accepts the new value.
    pub fn assigned(site: &Site, is_stand_in: impl Fn(&str) -> bool) -> Option<Self> {
        let value = syntax::field(site.node, "right", site.text)?;
        Self::at_path(&syntax::field(site.node, "left", site.text).filter(|_| is_stand_in(&value))?)
    }
}
