//! Ctrl-C, for work that has a best answer so far.

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use std::{io, thread};

use signal_hook::consts::SIGINT;

use crate::budget::Interrupt;

/// The exit status of a shell command ended by Ctrl-C.
pub const INTERRUPTED: u8 = 130;

/// An interrupt that the first Ctrl-C sets off. The second ends the process.
pub fn on_ctrl_c() -> io::Result<Interrupt> {
    let (pressed, interrupt) = (Arc::<AtomicBool>::default(), Interrupt::default());
    signal_hook::flag::register_conditional_shutdown(SIGINT, INTERRUPTED.into(), pressed.clone())?;
    signal_hook::flag::register(SIGINT, Arc::clone(&pressed))?;
    let relayed = interrupt.clone();
    thread::Builder::new().spawn(move || {
        while !pressed.load(Relaxed) {
            thread::sleep(Duration::from_millis(20));
        }
        relayed.limit_to(Duration::ZERO);
    })?;
    Ok(interrupt)
}

pub fn exit_code(interrupt: &Interrupt) -> ExitCode {
    if interrupt.is_set_off() { INTERRUPTED.into() } else { ExitCode::SUCCESS }
}
