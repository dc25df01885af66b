//! How Rust code is broken on purpose.
