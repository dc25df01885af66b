//! Ends our commands when we are killed and cannot.
//!
//! A small shell is told which process groups are running. When its input ends, as it does however we die, it ends
//! those. Linux's parent-death signal would reach only a command's first process, and macOS has none.

use std::collections::BTreeSet;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use rustix::process::Pid;

/// Where there is a `ps`, it also finds the descendants that left those groups.
const SCRIPT: &str = r#"
while read -r line; do groups=$line; done
[ -n "$groups" ] || exit 0
targets=$(ps -A -o pid= -o ppid= -o pgid= | awk -v groups=" $groups " '
  { parent[$1] = $2; member[$1] = index(groups, " " $3 " ") }
  END {
    for (pid in parent) {
      for (above = pid; above + 0 > 1 && (above in parent) && !member[above]; ) above = parent[above]
      if (member[above] && above != pid) print pid
    }
  }')
for group in $groups; do targets="$targets -$group"; done
for target in $targets; do kill -s TERM -- "$target"; done
sleep 2
for target in $targets; do kill -s KILL -- "$target"; done
"#;

static REAPER: Mutex<Reaper> = Mutex::new(Reaper { shell: None, groups: BTreeSet::new() });

struct Reaper {
    /// Runs only while there are groups.
    shell: Option<Child>,
    groups: BTreeSet<i32>,
}

/// A process group that does not outlive us, until this is dropped.
pub struct Tether(i32);

impl Tether {
    pub fn new(group: Pid) -> Self {
        let mut reaper = REAPER.lock().unwrap_or_else(PoisonError::into_inner);
        if reaper.shell.is_none() {
            reaper.shell = start().inspect_err(|error| tracing::warn!(%error, "commands may outlive a kill")).ok();
        }
        reaper.groups.insert(group.as_raw_pid());
        reaper.tell();
        Self(group.as_raw_pid())
    }
}

impl Drop for Tether {
    fn drop(&mut self) {
        let mut reaper = REAPER.lock().unwrap_or_else(PoisonError::into_inner);
        reaper.groups.remove(&self.0);
        reaper.tell();
        let is_idle = reaper.groups.is_empty();
        if let Some(mut shell) = reaper.shell.take_if(|_| is_idle) {
            let _ = shell.kill().and_then(|()| shell.wait());
        }
    }
}

impl Reaper {
    fn tell(&mut self) {
        let groups: Vec<String> = self.groups.iter().map(i32::to_string).collect();
        if let Some(input) = self.shell.as_mut().and_then(|shell| shell.stdin.as_mut()) {
            let _ = input.write_all((groups.join(" ") + "\n").as_bytes());
        }
    }
}

/// In a group of its own, so that what kills our group spares it, and holding none of our streams or folders.
fn start() -> std::io::Result<Child> {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SCRIPT]).env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    shell.current_dir("/").process_group(0);
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
}
