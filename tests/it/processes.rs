//! Signals, suspension, waits that can be interrupted, and what a command inherits.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::project::{BINARY, Project, Run, TASKS, check, eventually, lint};

const LINGERS: &str = "sleep 600 & echo $! >> $OUT/log; wait";

fn start(command: &mut Command) -> Child {
    command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

fn send(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

fn exit_code(mut child: Child) -> Option<i32> {
    eventually("the run ends", || child.try_wait().unwrap().is_some());
    child.wait().unwrap().code()
}

fn await_command(project: &Project) {
    eventually("the command starts", || !project.log().is_empty());
}

fn ps(columns: &[&str]) -> String {
    Run::of(Command::new("ps").args(columns)).stdout
}

/// Waits for the end of each process whose id is in the log.
pub fn assert_all_ended(project: &Project) {
    let is_alive = |pid: &String| ps(&["-o", "stat=", "-p", pid]).trim_start().starts_with(|state| state != 'Z');
    eventually("the children end", || !project.log().iter().any(is_alive));
}

#[test]
fn a_signal_ends_the_children_and_writes_nothing() {
    for (signal, code) in [(Signal::TERM, 143), (Signal::INT, 130), (Signal::HUP, 129), (Signal::QUIT, 131)] {
        let project = Project::enhanced().task("T1", lint(LINGERS)).task("T2", lint("true"));
        let before = project.read(TASKS);
        let mut command = project.command(&[]);
        // SAFETY: `signal` is async-signal-safe. The tests themselves may be running under `nohup`.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(&mut command, || {
                libc::signal(libc::SIGHUP, libc::SIG_DFL);
                Ok(())
            })
        };
        let run = start(&mut command);
        await_command(&project);
        send(&run, signal);
        assert_eq!((exit_code(run), project.read(TASKS)), (Some(code), before));
        assert_all_ended(&project);
    }
}

#[test]
fn under_nohup_a_hang_up_is_survived() {
    let project = Project::enhanced().task("T1", lint("kill -HUP $PPID; sleep 0.1"));
    Run::of(project.program("nohup").args([BINARY, "verify"])).exits(0);
}

#[test]
fn neither_commands_nor_an_old_pass_outlive_a_kill() {
    // With job control, the first `sleep` has a group of its own.
    let command = format!("trap '' TERM; set -m; sleep 601 & echo $! >> $OUT/log; set +m; {LINGERS}");
    let project = Project::enhanced().task("T1", lint(&command));
    project.run(&["--junit", "report.xml", "--level", "basic", "--allow-empty"]).exits(0);
    let run = start(&mut project.command(&["--junit", "report.xml"]));
    await_command(&project);
    let children = || ps(&["-A", "-o", "ppid="]).lines().filter(|parent| parent.trim() == run.id().to_string()).count();
    eventually("the command is tethered", || children() == 2);
    std::thread::sleep(Duration::from_millis(100));
    send(&run, Signal::KILL);
    assert_eq!(exit_code(run), None);
    assert_all_ended(&project);
    assert!(project.read("report.xml").contains("<error message=\"the run was interrupted"));
}

#[test]
fn a_wait_for_the_lock_can_be_interrupted() {
    let project = Project::enhanced().task("T1", lint("echo ran >> $OUT/log"));
    let folder = File::open(project.root.join(TASKS).parent().unwrap()).unwrap();
    folder.lock().unwrap();
    let run = start(&mut project.command(&[]));
    await_command(&project);
    std::thread::sleep(Duration::from_millis(300));
    send(&run, Signal::TERM);
    assert_eq!(exit_code(run), Some(143));
    assert!(project.stored("T1").get("task_verification").is_none());
}

#[test]
fn a_call_that_never_returns_can_be_interrupted() {
    let project = Project::enhanced().task("T1", lint("echo ran >> $OUT/log"));
    // Opening a pipe that nobody reads blocks, as a dead network drive would.
    Run::of(project.program("mkfifo").arg("../pipe")).exits(0);
    let run = start(&mut project.command(&["--no-write", "--junit", "../pipe"]));
    await_command(&project);
    std::thread::sleep(Duration::from_millis(300));
    send(&run, Signal::INT);
    assert_eq!(exit_code(run), Some(130));
}

#[test]
fn time_spent_suspended_is_no_timeout() {
    let command = "echo ran >> $OUT/log; until test -e $OUT/go; do sleep 0.01; done";
    let project = Project::enhanced().task("T1", check("lint", json!({"command": command, "timeout": 3})));
    let run = start(&mut project.command(&[]));
    await_command(&project);
    send(&run, Signal::STOP);
    std::thread::sleep(Duration::from_millis(3200));
    send(&run, Signal::CONT);
    project.write("../go", "");
    assert_eq!(exit_code(run), Some(0));
}

#[test]
fn watching_ends_when_nobody_reads_even_if_nothing_changes() {
    let project = Project::enhanced().task("T1", lint("true"));
    let mut watcher = project.command(&["--watch"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    BufReader::new(watcher.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert_eq!(exit_code(watcher), Some(141));
}

#[test]
fn a_check_in_a_worktrees_hook_cannot_reach_the_users_repository() {
    let own_repository = "cd $(mktemp -d $OUT/fixture.XXXXXX); git init -q; echo x > fixture; git add -A; \
                          git -c user.name=t -c user.email=t@example.com commit -qm fixture --no-verify; echo ran >> $OUT/log";
    let project = Project::enhanced().task("T1", lint(own_repository)).commit();
    project.script(".git/hooks/pre-commit", &format!("exec '{BINARY}' verify --no-write"));
    project.git(&["worktree", "add", "-q", "../tree", "-b", "side"]);
    project.git(&["-C", "../tree", "commit", "-q", "--allow-empty", "-m", "mine"]);
    assert_eq!(project.log(), ["ran"]);
    assert_eq!(project.git(&["log", "--format=%s", "side"]), "mine\nwork\n");
    assert_eq!(project.git(&["config", "core.bare"]), "false\n");
}

#[test]
fn of_gits_local_variables_a_command_gets_only_general_settings_and_its_own() {
    let definition = json!({"command": "env | grep ^GIT_ | sort > $OUT/log", "env": {"GIT_PREFIX": "own"}});
    let project = Project::enhanced().task("T1", check("lint", definition));
    let names = project.git(&["rev-parse", "--local-env-vars"]);
    Run::of(project.command(&["--no-cache"]).envs(names.lines().map(|name| (name, "0")))).exits(0);
    let expected =
        ["GIT_CONFIG_COUNT=0", "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_SYSTEM=/dev/null", "GIT_PREFIX=own"];
    assert_eq!(project.log(), expected);
}

#[test]
fn the_log_is_on_stderr_and_only_when_asked_for() {
    let project = Project::enhanced().task("T1", lint("true"));
    let run = Run::of(project.command(&["--no-cache", "--format", "json"]).env("AUTOSPEC_LOG", "debug")).exits(0);
    assert!(run.stderr.contains("starting a command") && run.json()["passed"] == true, "{}", run.stderr);
    assert_eq!(project.verify(&["--no-cache"]).stderr, "");
}
