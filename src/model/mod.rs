//! The vocabulary that every other module shares. It knows no file format, process or report.

pub mod audit;
mod block;
mod check_kind;
mod evidence;
mod finding;
pub mod lifecycle;
mod lines;
mod measures;
mod mutation;
pub mod pattern;
mod problem;
mod proof;
mod record;
mod removal;
mod rule;
mod state;
mod task;
mod test_run;
pub mod trace;
mod verdict;
pub mod words;

pub use block::*;
pub use check_kind::*;
pub use evidence::*;
pub use finding::*;
pub use lines::*;
pub use measures::*;
pub use mutation::*;
pub use problem::*;
pub use proof::*;
pub use record::*;
pub use rule::*;
pub use state::*;
pub use task::*;
pub use test_run::*;
pub use verdict::*;
