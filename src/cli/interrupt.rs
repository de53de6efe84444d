//! Ctrl-C, for work that has a best answer so far.

use std::process::{self, ExitCode};
use std::time::Duration;

use crate::budget::Interrupt;

/// The exit status of a shell command ended by Ctrl-C.
pub const INTERRUPTED: u8 = 130;

/// An interrupt that the first Ctrl-C sets off. The second ends the process.
pub fn on_ctrl_c() -> Result<Interrupt, ctrlc::Error> {
    let interrupt = Interrupt::default();
    let shared = interrupt.clone();
    ctrlc::set_handler(move || match shared.is_set_off() {
        true => process::exit(INTERRUPTED.into()),
        false => shared.limit_to(Duration::ZERO),
    })?;
    Ok(interrupt)
}

pub fn exit_code(interrupt: &Interrupt) -> ExitCode {
    if interrupt.is_set_off() { INTERRUPTED.into() } else { ExitCode::SUCCESS }
}
