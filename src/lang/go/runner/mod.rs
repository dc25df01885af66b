//! The test runners of Go.

use std::io;

use crate::lang::runner::{Environment, Launch, TestRunner};

pub struct Runner;

impl TestRunner for Runner {
    fn name(&self) -> &'static str {
        "go"
    }

    fn is_ready(&self) -> bool {
        false
    }

    fn instrument(&self, _: &Launch, _: &mut Environment) -> io::Result<()> {
        Ok(())
    }
}
