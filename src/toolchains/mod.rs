//! What is particular to Go, Rust, Python and Node projects.

mod breakage;
mod command;
mod exclusive;
mod go;
mod listing;
mod node;
mod probe;
mod project;
mod python;
mod rust;
mod tally;
mod task_runner;
mod toolchain;

pub use super::lang::is_test_file;
pub use breakage::{failed_to_build, gave_up};
pub use command::{JUSTFILES, MAKEFILES, Recipes, is_inert, words};
pub use exclusive::exclusive_tool;
pub use listing::{Listing, stem_and_extension};
pub use probe::{Probe, ProbeRequest};
pub use project::Project;
pub use tally::TestTally;
pub use task_runner::TaskRunner;
pub use toolchain::{Commands, Kind, Toolchain};

const ALL: [&dyn Toolchain; 4] = [&go::Go, &rust::Rust, &python::Python, &node::Node];
