//! The Gomocup protocol, with the Yixin commands that set up and stop a search.
//!
//! One thread reads and parses the input ([`input`], [`command`]). The calling thread answers the
//! commands in order ([`session`]).

mod command;
mod fault;
mod game;
mod input;
mod session;
mod settings;

use std::io::{self, Read, Write};

pub use fault::quote;
pub use session::Options;
pub use settings::usable_threads;

/// Answers commands until `END` or the end of `input`. Fails only if `output` does.
pub fn serve(
    input: impl Read + Send + 'static,
    output: impl Write,
    options: Options,
) -> io::Result<()> {
    session::Session::new(output, options).run(input::listen(input)?)
}
