//! Figures read from the reports of other tools.

pub use super::lang::inline_tests;

pub mod outline {
    pub use super::super::lang::outline::{
        Argument, Bag, Marker, Module, Outline, Signature, Skip, TestCase, When, Words,
    };
    use super::super::lang::{self, outline as read};

    pub fn outline(path: &str, text: &[u8], is_test_file: bool) -> Option<Outline> {
        let file = lang::parse(path, text);
        read::outline_as(&file, is_test_file).or_else(|_| read::outline_without_tests(&file)).ok()
    }
}

pub mod syntax {
    pub struct Language;

    impl Language {
        pub fn of(path: &str) -> Option<()> {
            super::super::lang::is_source(path).then_some(())
        }
    }
}

#[cfg(any(fuzzing, test))]
pub use fuzzed::*;

#[cfg(any(fuzzing, test))]
mod fuzzed {
    use super::super::lang;

    pub fn complexity(path: &str, text: &[u8]) {
        lang::complexity(&lang::parse(path, text));
    }

    pub fn has_code(path: &str, text: &[u8]) {
        lang::has_code(&lang::parse(path, text));
    }

    pub fn stubs(path: &str, text: &[u8]) {
        let _ = lang::stubs(&lang::parse(path, text));
    }
}

mod by_name;
pub mod coverage;
pub mod test_report;
mod xml;
