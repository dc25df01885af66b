//! Test counts and coverage from a command's output.

mod probe;
mod tally;

pub use super::lang::is_test_file;
pub use super::lang::shell::{self as command, is_inert};
pub use super::lang::tools::{exclusive_tool, failed_to_build, gave_up};
pub use probe::{Probe, ProbeRequest};
pub use tally::TestTally;
