//! `completions`: a script that completes our commands and flags in a shell.

use clap::{Command, CommandFactory};
use clap_complete::Shell;

use super::print;
use crate::error::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The shell to write the script for
    #[arg(ignore_case = true)]
    shell: Shell,
    /// The program to complete
    #[arg(long, default_value = "autospec", value_parser = ["autospec", "autospec-verify"])]
    program: String,
}

pub fn run(args: &Args) -> Result<u8> {
    let verify = super::args::Args::command();
    let mut command = match args.program.as_str() {
        "autospec" => Command::new("autospec").subcommand(verify.name("verify")),
        _ => verify,
    };
    // The generator's bash script completes nothing for a program with a hyphen in its name.
    let name = if args.shell == Shell::Bash { args.program.replace('-', "_") } else { args.program.clone() };
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, name, &mut script);
    print::raw(&String::from_utf8_lossy(&script).replace(" autospec_verify\n", " autospec-verify\n")).map(|()| 0)
}
