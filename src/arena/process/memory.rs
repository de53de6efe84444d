//! How much memory a process holds.

/// The peak resident bytes of a process, plus those of its living descendants.
#[cfg(target_os = "linux")]
pub fn peak(pid: u32) -> u64 {
    use std::fs;

    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
    let field = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kilobytes = field.and_then(|field| field.trim().trim_end_matches(" kB").parse().ok());
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let children: String = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    let children = children.split_whitespace().filter_map(|child| child.parse().ok());
    1024 * kilobytes.unwrap_or(0) + children.map(peak).sum::<u64>()
}

/// The resident bytes of the process itself, now.
#[cfg(not(target_os = "linux"))]
pub fn peak(pid: u32) -> u64 {
    use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

    let (pid, mut system) = (Pid::from_u32(pid), System::new());
    let memory = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
    system.process(pid).map_or(0, Process::memory)
}
