//! Ties a process and its descendants to the runner. They are killed when the leash is dropped or
//! the runner dies, even of a signal that it cannot catch. A terminal's Ctrl-C does not reach them,
//! so it is never mistaken for a crash.

use std::io;
use std::process::{Child, Command};

/// A shell that leads the engine's process group, and kills the group once its stdin closes. Only
/// the runner holds that pipe open. The shell is also told the engine's id, since a wrapper such as
/// `timeout` founds a group of its own under it.
#[cfg(unix)]
pub struct Leash(Child);

#[cfg(unix)]
impl Leash {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        use std::io::Write;
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;
        const SCRIPT: &str =
            "trap '' HUP INT TERM; read id && { read end; kill -s KILL -- -$id; }; kill -s KILL 0";

        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT]).process_group(0);
        let leash =
            Self(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
        let child = command.process_group(leash.0.id() as i32).spawn()?;
        leash.0.stdin.iter().try_for_each(|mut pipe| writeln!(pipe, "{}", child.id()))?;
        Ok((child, leash))
    }
}

#[cfg(unix)]
impl Drop for Leash {
    fn drop(&mut self) {
        // Waiting closes its stdin first.
        let _ = self.0.wait();
    }
}

/// A job that Windows ends when its last handle closes.
#[cfg(windows)]
pub struct Leash(win32job::Job);

#[cfg(windows)]
impl Leash {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::windows::io::AsRawHandle;
        use std::os::windows::process::CommandExt;
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

        let mut limits = win32job::ExtendedLimitInfo::new();
        limits.limit_kill_on_job_close();
        let leash = Self(win32job::Job::create_with_limit_info(&limits)?);
        let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        leash
            .0
            .assign_process(child.as_raw_handle() as isize)
            .inspect_err(|_| drop(child.kill()))?;
        Ok((child, leash))
    }
}
