//! How JavaScript code is broken on purpose.
