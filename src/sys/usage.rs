//! What a running process has used so far, and whose it is.

use std::time::Duration;

pub struct Usage {
    pub(super) parent: i32,
    pub(super) group: i32,
    pub cpu_time: Duration,
    /// Resident now.
    pub memory_bytes: u64,
}

/// `None` on a system without `/proc`.
pub fn usage(process: u32) -> Option<Usage> {
    let stat = std::fs::read(format!("/proc/{process}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    // The name, in parentheses, may hold anything. It is the second field.
    let fields: Vec<&str> = stat.rsplit_once(')')?.1.split_whitespace().collect();
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    Some(Usage {
        parent: field(4)?.try_into().ok()?,
        group: field(5)?.try_into().ok()?,
        cpu_time: Duration::from_millis((field(14)? + field(15)?) * 1000 / setting(libc::_SC_CLK_TCK)?),
        memory_bytes: field(24)? * setting(libc::_SC_PAGESIZE)?,
    })
}

pub(super) fn setting(name: libc::c_int) -> Option<u64> {
    // SAFETY: it takes a plain number.
    u64::try_from(unsafe { libc::sysconf(name) }).ok().filter(|value| *value > 0)
}
