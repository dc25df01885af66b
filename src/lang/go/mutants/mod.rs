//! How Go code is broken on purpose.
