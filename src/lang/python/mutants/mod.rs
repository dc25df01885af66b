//! How Python code is broken on purpose.
