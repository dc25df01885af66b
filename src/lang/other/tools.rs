//! The scripting languages that a check may call.

use crate::lang::tools::Tooling;

pub const TOOLING: Tooling = Tooling {
    manifests: &["Gemfile", "composer.json", "composer.lock", "mix.lock", "pubspec."],
    test_settings: &[".rspec", "phpunit.xml"],
    interpreters: &["sh", "bash", "zsh", "ruby", "perl"],
    script_endings: &[".sh", ".bash", ".rb", ".pl"],
    ..Tooling::NONE
};
