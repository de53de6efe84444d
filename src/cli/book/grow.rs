//! `kaya book grow`.

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::option::{failure, open_to_write};
use crate::arena::progress::Progress;
use crate::book::growth::{Shoot, plan};
use crate::book::page::Page;
use crate::book::{self, Learner};
use crate::cli::interrupt;
use crate::cli::study::options::{Work, open_position};
use crate::cli::study::source::Source;
use crate::cli::terminal::spaced;
use crate::game::Board;
use crate::study::Effort;

/// Analyses the positions below one, best lines first. It goes on where an earlier run stopped
#[derive(clap::Args)]
pub struct Grow {
    #[command(flatten)]
    source: Source,
    /// It is made if it is missing
    #[arg(long, value_name = "FILE")]
    book: PathBuf,
    /// Stops after this many searches, each of --time or --nodes, unless the position is proven first
    #[arg(long, value_name = "N", default_value = "10000")]
    searches: NonZero<u64>,
    #[command(flatten)]
    work: Work,
}

impl Grow {
    pub fn run(&self) -> Result<ExitCode> {
        let record = self.source.one()?.record;
        let board = open_position(&record)?;
        let learner = Arc::new(Learner::new(open_to_write(&self.book)?));
        let effort = self.work.effort()?;
        let page =
            self.grow(&learner, &board, &effort).and_then(|()| Page::of(&learner.book, board));
        let page = page.with_context(|| failure(&self.book))?;
        page.print(record.rows.unwrap_or_default(), self.work.json)?;
        Ok(interrupt::exit_code(&effort.stop_signal))
    }

    fn grow(
        &self,
        learner: &Arc<Learner>,
        root: &Board,
        effort: &Effort,
    ) -> Result<(), book::Error> {
        let (mut engine, mut shoots) = (self.work.engine(), Vec::new());
        engine.set_memory(Some(Arc::clone(learner)));
        let progress = Progress::new("searches", 0, self.searches.get());
        for _ in (0..self.searches.get()).take_while(|_| !effort.stop_signal.is_stopped()) {
            if shoots.is_empty() {
                shoots.extend(plan(&learner.book, root)?.into_iter().rev());
            }
            let Some(Shoot { line, known }) = shoots.pop() else { break };
            let mut board = root.clone();
            line.iter().for_each(|&point| board.play(point));
            engine.search_board(&board, &effort.start().limits(1).excluding(known), |_| {});
            learner.save()?;
            progress.advance(|| spaced(&line));
        }
        Ok(())
    }
}
