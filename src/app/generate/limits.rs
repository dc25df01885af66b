//! The limits on complexity that a task's files can be held to.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::paths::expand;
use crate::config::Config;
use crate::lang::project::{Listing, Subproject};
use crate::lang::{self, is_source, is_test_file};
use crate::model::Complexity;
use crate::model::pattern::Pattern;

const MAX_CYCLOMATIC: u32 = 15;
const MAX_LINES: u32 = 60;

/// The highest figures among some functions.
#[derive(Clone, Copy, Default)]
struct Highest {
    cyclomatic: u32,
    lines: u32,
}

impl Highest {
    fn max(self, other: Self) -> Self {
        Self { cyclomatic: self.cyclomatic.max(other.cyclomatic), lines: self.lines.max(other.lines) }
    }
}

pub struct Limits<'a> {
    listing: &'a Listing,
    project_has_limits: bool,
    /// `None` for a file that cannot be measured.
    measured: HashMap<String, Option<Highest>>,
}

impl<'a> Limits<'a> {
    pub fn new(listing: &'a Listing, config: &Config) -> Self {
        let project_has_limits = config.complexity_max.is_some() || config.checks.complexity.is_some();
        Self { listing, project_has_limits, measured: HashMap::new() }
    }

    /// Those that today's code keeps. Nobody chose them, so they only warn.
    pub fn of(&mut self, paths: &[String]) -> Option<Value> {
        if self.project_has_limits {
            return None;
        }
        let (mut highest, mut exclude) = (None::<Highest>, Vec::new());
        for path in paths {
            for file in expand(path, self.listing).into_iter().filter(|file| is_source(file)) {
                if is_test_file(file) {
                    let pattern = exclusion(file, file != path, self.listing);
                    exclude.extend(Some(pattern).filter(|_| !exclude.contains(&pattern)));
                } else {
                    highest = Some(self.measure(file)?.max(highest.unwrap_or_default()));
                }
            }
        }
        let highest = highest?;
        let limits = [
            ("max_cyclomatic", MAX_CYCLOMATIC, highest.cyclomatic),
            ("max_lines_per_function", MAX_LINES, highest.lines),
        ];
        let kept = limits.into_iter().filter(|(_, limit, reached)| reached <= limit);
        let mut check: Map<String, Value> = kept.map(|(key, limit, _)| (key.to_owned(), limit.into())).collect();
        if check.is_empty() {
            return None;
        }
        check.insert("must_pass".to_owned(), false.into());
        if !exclude.is_empty() {
            check.insert("exclude".to_owned(), exclude.into());
        }
        Some(check.into())
    }

    /// A file that is yet to be written counts as empty, which still tells whether its language can be measured.
    fn measure(&mut self, file: &str) -> Option<Highest> {
        let measure = || match lang::complexity(&lang::parse(file, self.listing.read(file).as_bytes())) {
            Complexity::Functions(functions) => {
                let figures = functions.iter().map(|it| Highest { cyclomatic: it.cyclomatic, lines: it.lines });
                Some(figures.fold(Highest::default(), Highest::max))
            }
            Complexity::Generated => Some(Highest::default()),
            Complexity::Unmeasurable { .. } => None,
        };
        *self.measured.entry(file.to_owned()).or_insert_with(measure)
    }
}

/// A test inside a folder is excluded by its language's glob, which holds for later tests too.
fn exclusion<'a>(test: &'a str, in_folder: bool, listing: &Listing) -> &'a str {
    let project = in_folder.then(|| Subproject::of(listing, test)).flatten();
    let mut globs = project.iter().flat_map(|project| project.toolchain.test_globs());
    globs.find(|glob| Pattern::new(glob).matches(test)).map_or(test, |glob| glob)
}
