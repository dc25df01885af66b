//! Which test executed which line.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// Line numbers, from 1.
pub type LineSet = BTreeSet<u32>;

/// What a run measured of one source file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileLines {
    /// The lines that could have run.
    pub executable: LineSet,
    /// The lines outside every function that ran as the file was loaded.
    pub at_load: LineSet,
    /// The lines that ran inside functions.
    pub reaches: Vec<Reach>,
}

/// Lines that at least one of these tests executed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reach {
    /// Positions in the run's tests. With none, the lines ran outside every test, and any test may depend on them.
    pub tests: Vec<usize>,
    pub lines: LineSet,
}
