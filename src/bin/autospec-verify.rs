//! `autospec verify` under a name that no other program has.

use std::process::ExitCode;

#[cfg(feature = "standalone")]
fn main() -> ExitCode {
    autospec_verify::autospec_verify()
}

/// Becomes the `autospec` beside it, so that the program is not installed twice.
#[cfg(not(feature = "standalone"))]
fn main() -> ExitCode {
    use std::os::unix::process::CommandExt;

    let launcher = std::env::current_exe().and_then(|path| path.canonicalize()).unwrap_or_default();
    let program = launcher.with_file_name("autospec");
    let mut command = std::process::Command::new(&program);
    let error = command.arg0("autospec-verify").arg("verify").args(std::env::args_os().skip(1)).exec();
    eprintln!("error: {} could not start: {error}\nhelp: install both programs in one folder", program.display());
    ExitCode::from(2)
}
