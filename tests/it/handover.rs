//! The two binaries, and the older program that shares a name with one.

use std::path::Path;

use crate::project::{BINARY, Project, Run, lint};

fn with_path(project: &Project, folders: &[&str], args: &[&str]) -> Run {
    let ours = Path::new(BINARY).parent().unwrap();
    let folders = folders.iter().map(|name| if *name == "ours" { ours.to_owned() } else { project.root.join(name) });
    Run::of(project.program(BINARY).args(args).env("PATH", std::env::join_paths(folders).unwrap()))
}

#[test]
fn the_second_binary_is_the_verify_command_under_its_own_name() {
    let project = Project::enhanced().task("T1", lint("false"));
    Run::of(&mut project.program(env!("CARGO_BIN_EXE_autospec-verify"))).exits(1).says("autospec-verify --task");
}

#[test]
fn other_subcommands_reach_the_other_program() {
    let project = Project::empty();
    project.script("other/autospec", "echo \"other $# $*\"; exit 7");
    for folders in [["ours", "other"], ["other", "ours"]] {
        with_path(&project, &folders, &["plan", "a b"]).exits(7).says("other 2 plan a b");
    }
}

#[test]
fn it_never_hands_over_to_itself() {
    let project = Project::empty();
    project.script("shim/autospec", &format!("'{BINARY}' \"$@\""));
    with_path(&project, &["ours", "shim", "ours"], &["plan"]).exits(2).says("no other autospec");
    with_path(&project, &["ours"], &["--help"]).exits(0).says("Exit codes");
}
