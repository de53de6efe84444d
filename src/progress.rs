//! Shows how a long job is going, on stderr: a bar on a terminal, and plain lines elsewhere.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// The least time between two plain lines.
const LINE_INTERVAL: Duration = Duration::from_secs(5);

pub struct Progress {
    /// Hidden where there is no terminal, but it still counts and estimates.
    bar: ProgressBar,
    unit: &'static str,
    /// When the next plain line is due. `None` on a terminal.
    next_line: Option<Mutex<Instant>>,
}

impl Progress {
    /// A job of `total` `unit`s, of which `done` were done earlier.
    pub fn new(unit: &'static str, done: u64, total: u64) -> Self {
        let template = format!("{{bar:20}} {{pos}}/{{len}} {unit}, {{eta}} left  {{wide_msg}}");
        let style = ProgressStyle::with_template(&template).unwrap_or(ProgressStyle::default_bar());
        let bar = ProgressBar::new(total).with_style(style).with_position(done);
        bar.reset_eta();
        let is_plain = bar.is_hidden() || !io::stderr().is_terminal();
        Self { bar, unit, next_line: is_plain.then(|| Mutex::new(Instant::now())) }
    }

    /// Counts one more as done. `status` is called only if it is to be shown.
    pub fn advance(&self, status: impl FnOnce() -> String) {
        self.bar.inc(1);
        let Some(next_line) = &self.next_line else { return self.bar.set_message(status()) };
        let mut due = next_line.lock().unwrap_or_else(PoisonError::into_inner);
        if Instant::now() >= *due {
            *due = Instant::now() + LINE_INTERVAL;
            let (done, total) = (self.bar.position(), self.bar.length().unwrap_or(0));
            let left = indicatif::HumanDuration(self.bar.eta());
            self.say(
                format!("{done}/{total} {}, {left:#} left  {}", self.unit, status()).trim_end(),
            );
        }
    }

    /// Prints a line that stays.
    pub fn say(&self, line: &str) {
        // Nobody watching is no reason to stop the job.
        self.bar.suspend(|| drop(writeln!(io::stderr(), "{line}")));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
