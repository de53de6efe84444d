//! `kaya review`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::options::Work;
use super::output::{Kind, Output};
use super::source::Source;
use crate::arena::progress::Progress;
use crate::book::Learner;
use crate::cli::book::option::BookOption;
use crate::cli::interrupt;
use crate::cli::terminal::{counted, note, print, print_json};
use crate::game::{Color, OpeningRule};
use crate::record::Record;
use crate::study::{move_name, page, review};

const PAGE: Kind = Kind { name: "a review page", is_start: page::is_page };

/// Judges each move of a game: expected scores, better moves, missed wins and the losing move
#[derive(clap::Args)]
pub struct Review {
    #[command(flatten)]
    source: Source,
    /// Blames nobody for the moves that this rule governs: swap2, rif, yamaguchi, soosyrv-8, taraguchi-10 or free [default: the file's]
    #[arg(long, value_name = "RULE")]
    opening_rule: Option<OpeningRule>,
    /// Also writes a web page, with a board to step through and a chart
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    book: BookOption,
}

impl Review {
    pub fn run(&self) -> Result<ExitCode> {
        let mut game = self.source.under(self.opening_rule).one()?.record;
        if let Some(opening) = self.opening_rule {
            game.set_opening_rule(opening);
        }
        self.book.with(|learner| self.review(game, learner))
    }

    fn review(&self, game: Record, learner: Option<Arc<Learner>>) -> Result<ExitCode> {
        ensure!(!game.moves.is_empty(), "there are no moves to review");
        let output = |path| Output::new(path, PAGE, self.source.inputs());
        let output = self.html.as_deref().map(output).transpose()?;
        let effort = self.work.effort()?;
        let progress = Progress::new("moves", 0, game.moves.len() as u64);
        let advance = || progress.advance(String::new);
        let mut engine = self.work.engine();
        engine.set_memory(learner);
        let review = review::review(&mut engine, &game, &effort, advance)?;
        drop(progress);
        if review.moves.len() < game.moves.len() {
            let (rule, last) = (game.rule.unwrap_or_default(), review.moves.len());
            note(format_args!(
                "warning: under the {rule} rule the game ends on move {last}; see --rule"
            ));
        }
        // The file and the printed review do not depend on each other's success.
        let written = output.map_or(Ok(()), |output| output.write(page::html(&game, &review)));
        let printed = match self.work.json {
            true => print_json(&review.json(&game, |text| text.to_string())),
            false => print(&as_text(&game, &review)),
        };
        written?;
        printed?;
        Ok(interrupt::exit_code(&effort.stop_signal))
    }
}

fn as_text(game: &Record, review: &review::Review) -> String {
    let player = |color: Color| match game.names[color as usize].replace('\n', " ") {
        name if name.is_empty() => color.to_string(),
        name => format!("{name} ({color})"),
    };
    let ([black, white], rule) = (Color::BOTH.map(player), game.rule.unwrap_or_default());
    let length = counted(review.moves.len(), "move");
    let mut text = format!("{black} against {white}: {rule} {}, {length}\n\n", game.size);
    text += "Move             Black's expected score\n";
    for (number, step) in (1..).zip(&review.moves) {
        let (color, point, value) = (step.color, move_name(step.point), step.for_black());
        text += format!("{number:3}. {color} {point:4} {value:>5}  {}", step.in_words()).trim_end();
        text.push('\n');
    }
    text.extend(review.winner.map(|winner| format!("\n{} wins.", player(winner))));
    text.extend(
        review.winner.filter(|_| review.is_resigned).map(|won| format!(" {} resigned.", !won)),
    );
    text.extend(review.is_draw.then_some("\nThe game is a draw."));
    let losing = (1..).zip(&review.moves).find(|(_, step)| step.lost_the_game);
    text.extend(
        losing
            .map(|(n, step)| format!(" The game was lost on move {n}, {}.", move_name(step.point))),
    );
    text
}
