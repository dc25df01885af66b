//! Rust, with its real test runners.
