//! Python, with its real test runners.
