//! Reads LLVM's source-based coverage: the map in a program, and the counters that its runs leave.
//!
//! `llvm-cov` is seldom installed, and takes a process for each test that is asked about. The formats are
//! in LLVM's "Code Coverage Mapping Format" and "Instrumentation Profile Format".

mod bytes;
mod map;
mod profile;

pub use map::{CoverageMap, LinesByFile};
pub use profile::Profile;

/// The hash of a function's symbol, and that of its body.
type FunctionKey = (u64, u64);
