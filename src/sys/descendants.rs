//! Finds the processes that have left a command's group, as `timeout` and test runners make theirs do.

use std::process::{Command, Stdio};

use rustix::process::Pid;

struct Kin {
    pid: i32,
    parent: i32,
    group: i32,
}

/// Those that descend from a member of the leader's group, and are outside it.
pub fn outside_group(leader: Pid) -> Vec<Pid> {
    let all = if cfg!(target_os = "linux") { from_proc() } else { from_ps() };
    let (members, mut others): (Vec<Kin>, Vec<Kin>) = all.into_iter().partition(|kin| kin.group == leader.as_raw_pid());
    let mut parents: Vec<i32> = members.iter().map(|member| member.pid).collect();
    let mut found = Vec::new();
    while let Some(parent) = parents.pop() {
        for child in others.extract_if(.., |kin| kin.parent == parent) {
            parents.push(child.pid);
            found.extend(Pid::from_raw(child.pid));
        }
    }
    found
}

/// Small Linux images have no `ps`.
fn from_proc() -> Vec<Kin> {
    let read = |entry: std::fs::DirEntry| {
        let pid = entry.file_name().to_str()?.parse().ok()?;
        let stat = std::fs::read(entry.path().join("stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // The name, in parentheses, may hold anything. The state follows it.
        let mut fields = stat.rsplit_once(')')?.1.split_whitespace().skip(1).map(|field| field.parse().ok());
        Some(Kin { pid, parent: fields.next()??, group: fields.next()?? })
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
}

fn from_ps() -> Vec<Kin> {
    let columns = ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="];
    let Ok(output) = Command::new("ps").args(columns).stdin(Stdio::null()).output() else { return Vec::new() };
    let read = |line: &str| {
        let mut fields = line.split_whitespace().map(|field| field.parse().ok());
        Some(Kin { pid: fields.next()??, parent: fields.next()??, group: fields.next()?? })
    };
    String::from_utf8_lossy(&output.stdout).lines().filter_map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ps_tells_our_parent_and_group() {
        let own = from_ps().into_iter().find(|kin| kin.pid == rustix::process::getpid().as_raw_pid());
        let own = own.expect("`ps` is installed, and lists this process");
        assert_eq!(Pid::from_raw(own.parent), rustix::process::getppid());
        assert_eq!(Pid::from_raw(own.group), Some(rustix::process::getpgrp()));
    }
}
