//! The operations, whichever door they are asked through. They return data, and print nothing.

pub mod cards;
mod collect;
mod conclude;
mod debt;
pub mod generate;
mod guard;
pub mod init;
pub mod last_run;
mod links;
mod preview;
mod project;
mod record;
pub mod review;
mod session;
pub mod shard;
mod since;
mod source_facts;
mod specs;
mod status;
mod store;
mod strength;
mod trace;
mod trials;
mod verify;
pub mod watch;

pub use preview::preview;
pub use project::{Loaded, Project, find_root};
pub use session::Options;
pub use status::status;
pub use trace::trace;
pub use verify::{Report, verify};
