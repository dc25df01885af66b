//! The block that a task would get.

use serde_json::{Map, Value};

use super::limits::Limits;
use super::{checks, paths};
use crate::config::Config;
use crate::lang::is_source;
use crate::lang::project::Listing;
use crate::model::{Depth, Task};

pub struct Drafter<'a> {
    listing: &'a Listing,
    config: &'a Config,
    limits: Limits<'a>,
}

impl<'a> Drafter<'a> {
    pub fn new(listing: &'a Listing, config: &'a Config) -> Self {
        Self { listing, config, limits: Limits::new(listing, config) }
    }

    /// The block, or why the task gets none.
    pub fn block(&mut self, task: &Task, links: Vec<&str>) -> Result<Value, &'static str> {
        let named = paths::of(task, self.listing);
        let is_done = task.state.status.claims_done();
        let files: Vec<String> = named.iter().filter(|path| !is_done || self.listing.has(path)).cloned().collect();
        let has_project_commands = !self.config.checks.commands.is_empty();
        let mut checks = Map::new();
        if task.rules.depth == Depth::Everything {
            checks = checks::commands(&named, is_done, self.listing, self.config);
            // A block would let code pass that nothing has compiled or run.
            if checks.is_empty() && !has_project_commands && self.names_source(&named) {
                return Err("found no command that checks its source; add one to the project's checks");
            }
            checks.extend(self.limits.of(&files).map(|limits| ("complexity".to_owned(), limits)));
        }
        let is_new = |id: &&str| task.links.iter().all(|link| link.text != *id);
        let adds_files = files.iter().any(|file| task.paths().all(|path| path.text != *file));
        let is_checked_anyway = has_project_commands || task.rules.checked_without_block;
        if is_checked_anyway && checks.is_empty() && !adds_files && !links.iter().any(is_new) {
            return Err("it would add nothing to the checks that it has");
        }
        let parts = [
            ("files", !files.is_empty(), Value::from(files)),
            ("checks", !checks.is_empty(), checks.into()),
            ("addresses_requirements", !links.is_empty(), links.into()),
        ];
        let filled = parts.into_iter().filter(|(_, is_filled, _)| *is_filled);
        let block: Map<String, Value> = filled.map(|(key, _, value)| (key.to_owned(), value)).collect();
        if block.is_empty() { Err("found no file or requirement for it") } else { Ok(block.into()) }
    }

    fn names_source(&self, paths: &[String]) -> bool {
        paths.iter().flat_map(|path| paths::expand(path, self.listing)).any(is_source)
    }
}
