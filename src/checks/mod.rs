//! From evidence to findings, with a file for each check. Nothing here touches the disk.

mod command;
mod complexity;
mod coverage;
mod files;
mod judge;
mod landing;
mod proof;
mod record;
mod requirements;
mod scope;
mod standing;
mod stubs;
mod tests;

pub use command::check as command_check;
pub use complexity::covered_files;
pub use judge::{Judge, Subject};
pub use landing::{RunCheck, TaskKey, task_key};
pub use proof::{control_holds, keep_proof};
pub use record::record;
pub use requirements::{Known, unaddressed};
pub use scope::scope;
