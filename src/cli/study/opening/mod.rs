//! `kaya analyse --opening-rule`: which step of an opening is meant, and the answer to it.

mod answer;

use anyhow::{Context, Result, bail, ensure};

use super::options::Work;
use crate::cli::terminal::{note, print, print_json};
use crate::game::{Action, Choice, Game, IllegalMove, OpeningRule, Phase, parse_points};
use crate::record::Record;
use crate::study::Effort;
use crate::study::opening::{FIFTHS, is_over};
use answer::Answer;
pub use answer::{name_as_json, name_line};

/// Besides spaces, these may stand between offers.
const SEPARATORS: [char; 4] = [',', ';', '，', '、'];

#[derive(clap::Args)]
pub struct OpeningStep {
    /// Answers the question that this rule asks after the moves: swap2, rif, yamaguchi, soosyrv-8 or taraguchi-10
    #[arg(long, value_name = "RULE")]
    pub opening_rule: Option<OpeningRule>,
    /// The number of fifth moves that has been declared
    #[arg(long, value_name = "N", requires = "opening_rule")]
    declared: Option<usize>,
    /// The fifth moves that have been offered, of which White is to keep one
    #[arg(long, value_name = "POINTS", requires = "opening_rule")]
    offers: Option<String>,
    /// Asks for the next stones, and not for the choice of colour that comes first
    #[arg(long, requires = "opening_rule", conflicts_with = "offers")]
    lay: bool,
}

impl OpeningStep {
    /// Prints the advice, if an opening rule was given and still lasts. Returns whether it did.
    pub fn answer(
        &self,
        games: &[Record],
        (work, effort): (&Work, &Effort),
        lines: usize,
    ) -> Result<bool> {
        let Some(opening) = self.opening_rule else { return Ok(false) };
        let is_about_fifths = self.declared.is_some() || self.offers.is_some();
        ensure!(
            opening.is_for_renju() || !is_about_fifths,
            "under {opening} no fifth moves are offered; leave out --offers and --declared"
        );
        if opening == OpeningRule::Free {
            return Ok(false);
        }
        let [record] = games else { bail!("--opening-rule takes one position; give --game") };
        let game = self.game(record, opening).with_context(|| format!("under {opening}"))?;
        let Some(game) = game.filter(|game| game.phase() != Phase::Play) else {
            note(format_args!("note: the {opening} opening is over, and play is free"));
            return Ok(false);
        };
        let limits = effort.start().limits(1).multi_pv(lines.max(FIFTHS));
        let advice = work.timed(|| work.engine().advise(&game, &limits, 0));
        let answer = Answer::new(game, advice.context("no move is left")?, lines);
        match work.json {
            true => print_json(&answer.as_json())?,
            false => print(&answer.as_text(record.rows.unwrap_or_default()))?,
        }
        Ok(true)
    }

    /// `None` if the moves run past the opening.
    fn game(&self, record: &Record, opening: OpeningRule) -> Result<Option<Game>> {
        let points = |text: &str| parse_points(&text.replace(SEPARATORS, " "), record.size);
        let offers = self.offers.as_deref().map(points).transpose().context("in --offers")?;
        let count = record.moves.len();
        ensure!(offers.is_none() || count == 4, "--offers needs four moves, not {count}");
        if is_over(opening, count) {
            return Ok(None);
        }
        let stones = record.laid_stones();
        let stones =
            stones.context("give the stones as moves, from an empty board and with no pass")?;
        let rule = record.rule.unwrap_or_default();
        let declared = self.declared.or(offers.as_ref().map(Vec::len));
        let mut game = match Game::at_opening_step(rule, record.size, opening, &stones, declared) {
            Err(IllegalMove::WrongPhase) => bail!("give the number of fifth moves with --declared"),
            game => game?,
        };
        let is_undeclared = self.declared.is_some() && game.declared().is_none();
        ensure!(!is_undeclared, "no number is declared up to move {count}; leave out --declared");
        if let Some(offers) = offers {
            choose(&mut game, Choice::OfferTen)?;
            game.act(&Action::Offer(offers))?;
        } else if self.lay {
            choose(&mut game, Choice::LayTwoMore)?;
        }
        Ok(Some(game))
    }
}

/// Gets past a choice, if one is due: by `wanted` where that is open, and else without a swap.
fn choose(game: &mut Game, wanted: Choice) -> Result<(), IllegalMove> {
    match game.phase() {
        Phase::Choose { other } if other == Some(wanted) => game.choose(wanted),
        Phase::Choose { .. } => game.choose(Choice::Take(game.color_to_act())),
        _ => Ok(()),
    }
}
