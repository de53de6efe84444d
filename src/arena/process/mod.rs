//! An engine's process. Whatever it does, it cannot block the runner or outlive it.

mod leash;
mod output;
mod vitals;

use std::io::{self, Write};
use std::path::{self, Path};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result};

use super::contestant::{BUILT_IN, Contestant};
use crate::line_reader;
use leash::Leash;
use output::LastLine;
pub use output::Reply;

/// The replies that may wait unread. An engine that floods more is made to wait.
const BACKLOG: usize = 64;

/// Dropping it kills the engine and all that it has started.
pub struct Process {
    child: Child,
    input: Option<Sender<String>>,
    /// Each with the time at which it was read. It disconnects when the engine's output closes.
    pub replies: Receiver<(Reply, Instant)>,
    /// The last line on the engine's stderr.
    complaint: LastLine,
    stray: LastLine,
    _leash: Leash,
}

impl Process {
    pub fn start(engine: &Contestant) -> Result<Self> {
        let program = engine.command.first().map_or("", String::as_str);
        let place = engine.dir.as_ref().map(|dir| format!(" in {dir:?}")).unwrap_or_default();
        Self::spawn(engine).with_context(|| format!("cannot start {program:?}{place}"))
    }

    fn spawn(engine: &Contestant) -> io::Result<Self> {
        let mut command = command(engine)?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, leash) = Leash::spawn(&mut command)?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut stdin, stdout), stderr) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;

        // Each thread ends when its pipe or its channel closes.
        let (input, queue) = mpsc::channel::<String>();
        let (sender, replies) = mpsc::sync_channel(BACKLOG);
        let (complaint, stray) = (LastLine::default(), LastLine::default());
        let (new_complaint, new_stray) = (complaint.clone(), stray.clone());
        let process = Self { child, input: Some(input), replies, complaint, stray, _leash: leash };
        thread::Builder::new()
            .spawn(move || queue.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        thread::Builder::new().spawn(move || {
            output::replies(stdout, new_stray)
                .try_for_each(|reply| sender.send((reply, Instant::now())))
        })?;
        thread::Builder::new().spawn(move || {
            line_reader::lines(stderr).for_each(|line| new_complaint.set(&line.text))
        })?;
        Ok(process)
    }

    /// Queues whole lines. If the engine has gone, the wait for its reply will tell.
    pub fn send(&self, lines: String) {
        let _ = self.input.as_ref().map(|input| input.send(lines));
    }

    /// The most bytes that the engine has held, with its child processes.
    pub fn memory(&self) -> u64 {
        vitals::memory(self.child.id())
    }

    /// Waits until the engine has nothing left to do, or until `deadline`.
    pub fn let_settle(&self, deadline: Instant) {
        while Instant::now() < deadline && vitals::is_busy(self.child.id()) {
            thread::sleep(Duration::from_micros(100));
        }
    }

    /// Takes the last line on the engine's stdout that meant nothing in the protocol.
    pub fn take_stray(&self) -> String {
        self.stray.take()
    }

    /// Whether the engine has failed. One that exits with success may be only a launcher.
    pub fn has_failed(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(Some(status)) if !status.success())
    }

    /// How an engine whose output has closed came to its end.
    pub fn post_mortem(&mut self) -> String {
        // Time for its exit and its last words to arrive, and for a signal that is ending the
        // whole match to reach the runner too.
        thread::sleep(Duration::from_millis(50));
        let status = self.child.try_wait().ok().flatten();
        let status = status.map_or("it closed its output".into(), |status| status.to_string());
        let complaint = self.complaint.take();
        if complaint.is_empty() { status } else { format!("{status}, after {complaint:?}") }
    }

    /// Sends END, and gives the engine `grace` to exit by itself.
    pub fn dismiss(mut self, grace: Duration) {
        self.send("END\n".into());
        self.input = None;
        let deadline = Instant::now() + grace;
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if it has already gone. The leash takes its children.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn command(engine: &Contestant) -> io::Result<Command> {
    let (program, arguments) = match engine.command.split_first() {
        Some((name, [])) if name == BUILT_IN => (env::current_exe()?, &["brain".to_owned()][..]),
        // A file here is meant, whatever `dir` is and whatever PATH holds.
        Some((file, arguments)) if Path::new(file).is_file() => (path::absolute(file)?, arguments),
        Some((name, arguments)) => (name.into(), arguments),
        None => return Err(io::ErrorKind::InvalidInput.into()),
    };
    let mut command = Command::new(program);
    command.args(arguments);
    if let Some(dir) = &engine.dir {
        command.current_dir(dir);
    }
    Ok(command)
}
