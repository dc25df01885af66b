//! Hands a subcommand that is not ours to the next `autospec` on PATH.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::sys;

/// A digest of the arguments, then the programs that they have been through. It stops two copies of
/// us, or a shim, from passing one call round for ever, while other calls further down start afresh.
const TRAIL: &str = "AUTOSPEC_VERIFY_HANDOVER";

/// Returns only when there is nobody to hand over to.
pub fn exec_other(args: &[OsString]) -> Error {
    let call = PathBuf::from(blake3::hash(args.join("\0".as_ref()).as_encoded_bytes()).to_hex().as_str());
    let inherited: Vec<PathBuf> = env::split_paths(&env::var_os(TRAIL).unwrap_or_default()).collect();
    let mut trail = if inherited.first() == Some(&call) { inherited } else { vec![call] };
    let ours = env::current_exe().and_then(|path| path.canonicalize()).unwrap_or_default();
    let on_path = env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .map(|folder| folder.join("autospec"))
        .collect::<Vec<_>>();
    let mut programs: Vec<(PathBuf, PathBuf)> =
        on_path.into_iter().filter_map(|path| Some((real_program(&path)?, path))).collect();
    let own_position = programs.iter().position(|(real, _)| *real == ours).unwrap_or(0);
    programs.rotate_left(own_position);
    trail.push(ours);
    let Some((real, path)) = programs.into_iter().find(|(real, _)| !trail.contains(real)) else {
        let message = match args.first() {
            Some(word) => {
                format!("`{}` is not a command of this autospec, and no other autospec is on PATH", word.display())
            }
            None => "this autospec has one command, `verify`".to_owned(),
        };
        return Error::new(message, "see `autospec verify --help`");
    };
    trail.push(real);
    let mut other = std::process::Command::new(&path);
    other.args(args).env(TRAIL, env::join_paths(trail).unwrap_or_default());
    Error::io(format!("run {}", path.display()), &sys::spawn::exec(&mut other))
}

fn real_program(path: &Path) -> Option<PathBuf> {
    let metadata = path.metadata().ok()?;
    sys::is_executable(&metadata).then(|| path.canonicalize().ok())?
}
