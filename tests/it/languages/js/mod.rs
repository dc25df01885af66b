//! JavaScript, with its real test runners.
