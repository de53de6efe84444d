//! What the system tells of a running process.

#[cfg(target_os = "linux")]
pub use linux::{memory, wait_until_idle};
#[cfg(not(target_os = "linux"))]
pub use others::{memory, wait_until_idle};

#[cfg(target_os = "linux")]
mod linux {
    use std::time::{Duration, Instant};
    use std::{fs, thread};

    /// The file `name` of each of the process's threads.
    fn of_threads(pid: u32, name: &str) -> impl Iterator<Item = String> {
        let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
        threads.filter_map(move |thread| fs::read_to_string(thread.path().join(name)).ok())
    }

    fn children(pid: u32) -> Vec<u32> {
        of_threads(pid, "children")
            .collect::<String>()
            .split_whitespace()
            .flat_map(str::parse)
            .collect()
    }

    /// The peak resident bytes of a process, plus those of its living descendants.
    pub fn memory(pid: u32) -> u64 {
        let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
        let field = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        let kilobytes = field.and_then(|field| field.trim().trim_end_matches(" kB").parse().ok());
        1024 * kilobytes.unwrap_or(0) + children(pid).into_iter().map(memory).sum::<u64>()
    }

    /// Returns false if the process is still busy at `deadline`.
    pub fn wait_until_idle(pid: u32, deadline: Instant) -> bool {
        while is_busy(pid) {
            if Instant::now() >= deadline {
                return false;
            }
            thread::sleep(Duration::from_micros(100));
        }
        true
    }

    /// Whether a thread of the process or of a descendant is running, or waits only for a core.
    fn is_busy(pid: u32) -> bool {
        let runs =
            |stat: String| stat.rsplit_once(") ").is_some_and(|(_, state)| state.starts_with('R'));
        of_threads(pid, "stat").any(runs) || children(pid).into_iter().any(is_busy)
    }
}

#[cfg(not(target_os = "linux"))]
mod others {
    use std::thread;
    use std::time::{Duration, Instant};

    use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

    /// The resident bytes of the process itself, now.
    pub fn memory(pid: u32) -> u64 {
        let (pid, mut system) = (Pid::from_u32(pid), System::new());
        let memory = ProcessRefreshKind::nothing().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
        system.process(pid).map_or(0, Process::memory)
    }

    /// These systems do not tell whether a thread is running, so a short pause has to do.
    pub fn wait_until_idle(_pid: u32, deadline: Instant) -> bool {
        const PAUSE: Duration = Duration::from_millis(5);
        thread::sleep(PAUSE.min(deadline.saturating_duration_since(Instant::now())));
        true
    }
}
