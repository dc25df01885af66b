//! A source file, parsed once.

pub struct Parsed {
    pub path: String,
    pub text: String,
}
