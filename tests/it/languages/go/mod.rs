//! Go, with its real test runners.
