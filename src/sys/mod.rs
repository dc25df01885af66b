//! All that is Unix: processes, signals, locks, modes and links.

mod folders;
pub mod process;
mod program;
pub mod signals;
pub mod spawn;
mod stamp;

pub use folders::{cache_folder, user_folder};
pub use program::write_program;
pub use stamp::Stamp;
