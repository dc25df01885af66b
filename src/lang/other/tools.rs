//! The scripting languages that a check may call.

use crate::lang::tools::Tooling;

pub const TOOLING: Tooling = Tooling {
    manifests: &["mix.lock", "pubspec."],
    interpreters: &["sh", "bash", "zsh", "perl"],
    script_endings: &[".sh", ".bash", ".pl"],
    ..Tooling::NONE
};
