//! The packages on which the projects of a repository depend.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::{Listing, Subproject, split, stem_and_extension};
use crate::lang::toolchains;

/// Each with the name of its toolchain.
pub struct Dependencies(HashSet<(&'static str, String)>);

impl Dependencies {
    /// `files` are all of the repository's.
    pub fn of(root: &Path, files: &BTreeSet<String>) -> Self {
        let mut names = HashSet::new();
        for toolchain in toolchains() {
            let manifests = files.iter().filter(|file| toolchain.manifests().contains(&split(file).1));
            let listing = Listing::new(root, manifests.cloned().collect());
            for manifest in listing.below(".") {
                let project = Subproject::at(toolchain, split(manifest).0, &listing);
                names.extend(toolchain.dependencies(&project).iter().map(|name| (toolchain.name(), folded(name))));
            }
        }
        Self(names)
    }

    /// Whether what looks like a file, such as `html2pdf.js`, is one of them.
    pub fn have(&self, name: &str) -> bool {
        let toolchain = toolchains().find(|known| known.extensions().contains(&stem_and_extension(name).1));
        toolchain.is_some_and(|toolchain| self.0.contains(&(toolchain.name(), folded(name))))
    }
}

/// Registries spell `Sortable.js` as `sortablejs`, and `core.js` as `core-js`.
fn folded(name: &str) -> String {
    split(name).1.to_lowercase().replace(['.', '-', '_'], "")
}
