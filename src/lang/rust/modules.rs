//! Rust's tests in a file that is still there, but that no `mod` line leads to any more.

use std::collections::HashMap;

use crate::lang::outline::comparison::{OutlinePair, Revisions, folder_of, has_tests};
use crate::lang::outline::{Module, When};
use crate::model::{Finding, Rule};

pub(super) fn unlinked(change: &dyn Revisions, sources: &[OutlinePair]) -> Vec<Finding> {
    let gravest = |module: &Module| module.skips.iter().map(|skip| skip.when).max().unwrap_or(When::Marginally);
    let mut declared: HashMap<&str, When> = HashMap::new();
    for module in sources.iter().flat_map(|source| &source.after.modules) {
        let when = declared.entry(&module.name).or_insert(When::Always);
        *when = gravest(module).min(*when);
    }
    let modules = sources.iter().flat_map(|source| source.before.modules.iter().map(move |module| (source, module)));
    let cut = modules.filter(|(_, module)| declared.get(&*module.name).is_none_or(|now| *now > gravest(module)));
    cut.filter_map(|(source, module)| {
        let file =
            files_of(source.path, &module.name).into_iter().find(|path| has_tests(path, change.content_after(path)))?;
        let message =
            format!("its tests are no longer built: {} lost or restricted `mod {}`", source.path, module.name);
        Some(Finding::new(Rule::SkippedTest, message).in_file(&file, Some(1)))
    })
    .collect()
}

/// Where `mod name;` in `parent` may lead.
pub(super) fn files_of(parent: &str, name: &str) -> Vec<String> {
    let beside = folder_of(parent);
    let below = format!("{}/", parent.trim_end_matches(".rs"));
    [&below, beside]
        .iter()
        .flat_map(|folder| [format!("{folder}{name}.rs"), format!("{folder}{name}/mod.rs")])
        .collect()
}
