//! Ctrl-C, for work that has a best answer so far.

use std::process::{self, ExitCode};

use crate::resources::StopSignal;

/// The exit status of a shell command ended by Ctrl-C.
pub const INTERRUPTED: u8 = 130;

/// An interrupt that the first Ctrl-C sets off. The second ends the process.
pub fn on_ctrl_c() -> Result<StopSignal, ctrlc::Error> {
    let stop_signal = StopSignal::default();
    let shared = stop_signal.clone();
    ctrlc::set_handler(move || match shared.is_stopped() {
        true => process::exit(INTERRUPTED.into()),
        false => shared.stop(),
    })?;
    Ok(stop_signal)
}

pub fn exit_code(stop_signal: &StopSignal) -> ExitCode {
    if stop_signal.is_stopped() { INTERRUPTED.into() } else { ExitCode::SUCCESS }
}
