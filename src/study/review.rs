//! Judges each move of a game.

use std::time::Instant;

use super::shapes::{Name, made_by};
use super::{Effort, percent};
use crate::game::{Board, Color, Foul, Point};
use crate::record::Record;
use crate::score::Score;
use crate::search::{Engine, Report};

/// The nodes of the first look at each position, which is all that it gets if the review is stopped.
const GLANCE: u64 = 1000;
/// The losses of win chance that earn a better move, and the words mistake and blunder.
const IMPRECISE: f64 = 0.05;
const MISTAKE: f64 = 0.12;
const BLUNDER: f64 = 0.25;
/// A player with this win chance is still in the game.
const IN_THE_GAME: f64 = 0.35;
/// Where Black begins with a great lead, White has to make do with this one.
const NOT_YET_LOST: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    Imprecise,
    Mistake,
    Blunder,
    MissedWin,
}

/// One move. Its scores are from the side of whoever made it.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub color: Color,
    pub point: Point,
    pub makes: Option<Name>,
    pub foul: Option<Foul>,
    /// With the best move, and with the move played.
    pub before: Score,
    pub after: Score,
    /// The best line, and what its first move makes.
    pub best: (Vec<Point>, Option<Name>),
    pub lost_the_game: bool,
}

impl Judgement {
    fn loss(&self) -> f64 {
        self.before.win_chance() - self.after.win_chance()
    }

    pub fn fault(&self) -> Option<Fault> {
        // A long win may only be out of the search's sight after another good move.
        let is_plain_win = self.before >= Score::win_in(7) || self.loss() >= IMPRECISE;
        match self.loss() {
            _ if self.best.0[0] == self.point => None,
            _ if self.before.is_win() && !self.after.is_win() && is_plain_win => {
                Some(Fault::MissedWin)
            }
            BLUNDER.. => Some(Fault::Blunder),
            MISTAKE.. => Some(Fault::Mistake),
            IMPRECISE.. => Some(Fault::Imprecise),
            _ => None,
        }
    }

    /// The line that should have been played instead.
    pub fn better(&self) -> Option<&[Point]> {
        let matters = self.fault().is_some() || self.lost_the_game;
        (matters && self.best.0[0] != self.point).then_some(&self.best.0)
    }

    /// Black's win chance after the move, in percent.
    pub fn black_percent(&self) -> u32 {
        percent(if self.color == Color::Black { self.after } else { -self.after })
    }

    pub fn in_words(&self) -> String {
        let (mut words, best) = (Vec::new(), self.best.0[0]);
        words.extend(self.foul.map(|foul| format!("A forbidden {}.", foul.name())));
        words.extend(self.makes.map(|name| format!("Makes {}.", name.with_article())));
        let with = self.best.1.map(|name| format!(", {}", name.with_article())).unwrap_or_default();
        words.extend(self.fault().map(|fault| match fault {
            Fault::Imprecise => "Imprecise.".into(),
            Fault::Mistake => "A mistake.".into(),
            Fault::Blunder => "A blunder.".into(),
            Fault::MissedWin => {
                let moves = self.before.plies().unwrap_or(1).div_ceil(2);
                format!("Misses a win in {moves} with {best}{with}.")
            }
        }));
        if self.better().is_some() && self.fault() != Some(Fault::MissedWin) {
            words.push(format!(
                "Better was {best}{with} ({}% for {}).",
                percent(self.before),
                self.color
            ));
        }
        words.extend(self.lost_the_game.then(|| "This move lost the game.".into()));
        words.join(" ")
    }
}

#[derive(Clone, Debug)]
pub struct Review {
    /// Up to the end of the game, which may come before the end of the record.
    pub moves: Vec<Judgement>,
    /// By the board if it ends there, or else by the record, or else by a proof.
    pub winner: Option<Color>,
}

/// Reviews `game` within the effort's time. `advance` is called for each move judged.
pub fn review(
    engine: &mut Engine,
    game: &Record,
    effort: &Effort,
    mut advance: impl FnMut(),
) -> Review {
    let (start, mut board) = (Instant::now(), game.start());
    let (points, winner) =
        play_out(&mut board, &game.points().into_iter().flatten().collect::<Vec<_>>());
    let is_over = winner.is_some() || board.moves_left() == 0 && board.empty_points().is_empty();
    let count = points.len() + usize::from(!is_over);

    // Going backwards, each search finds in the table how the game went on.
    let mut reports: Vec<Option<Report>> = vec![None; points.len() + 1];
    for is_glance in [true, false] {
        for place in (0..count).rev().take_while(|_| is_glance || !effort.interrupt.is_set_off()) {
            let mut board = game.start();
            points[..place].iter().for_each(|&point| board.play(point));
            let glance = Effort::of_nodes(GLANCE);
            let limits = if is_glance { &glance } else { effort }.limits(start, place + 1);
            reports[place] = engine.search(&board, &limits, |_| {});
            if !is_glance && place < points.len() {
                advance();
            }
        }
    }

    let last_mover = !board.side();
    let mut after = match (winner, reports.pop().flatten()) {
        (Some(winner), _) if winner == last_mover => Score::win_in(1),
        (Some(_), _) => Score::loss_in(1),
        (None, report) => report.map_or(Score::DRAW, |report| -report.score().seen_from_root(1)),
    };
    let proven = after.is_proven().then(|| if after.is_win() { last_mover } else { !last_mover });
    let winner = winner.or(game.result.map_or(proven, |result| result.winner));
    let mut moves = Vec::new();
    for (&point, report) in points.iter().zip(reports).rev() {
        board.undo();
        let report = report.unwrap_or_else(|| Report::unsearched(vec![point], Score::DRAW));
        let judgement = judge(&board, point, after, report);
        after = -judgement.before.seen_from_root(1);
        moves.push(judgement);
    }
    moves.reverse();
    if let Some(place) = winner.and_then(|winner| losing_move(&moves, !winner)) {
        moves[place].lost_the_game = true;
    }
    Review { moves, winner }
}

/// Plays `moves` until one makes a five or a foul. Returns those played, and the winner.
pub fn play_out(board: &mut Board, moves: &[Point]) -> (Vec<Point>, Option<Color>) {
    let mut winner = board.winner();
    let mut played = Vec::new();
    for &point in moves {
        if winner.is_some() {
            break;
        }
        winner = board.winner_after(point);
        board.play(point);
        played.push(point);
    }
    (played, winner)
}

/// `after` is what the later positions say of the move played, and `report` what this one says.
fn judge(board: &Board, point: Point, after: Score, report: Report) -> Judgement {
    let (color, is_best) = (board.side(), report.best() == point);
    // Of two views of one move, a proof stands, and otherwise the one that saw further.
    let after = if is_best && report.score().is_proven() { report.score() } else { after };
    let (before, line) = match is_best || after >= report.score() {
        true => (after, vec![point]),
        false => (report.score(), report.line().into()),
    };
    let (makes, foul) = (made_by(board, color, point), board.foul(color, point));
    let best_makes = made_by(board, color, line[0]);
    Judgement {
        color,
        point,
        makes,
        foul,
        before,
        after,
        best: (line, best_makes),
        lost_the_game: false,
    }
}

/// The loser's worst move since last being in the game. There is none if the board does not show
/// why the game was lost, or if it was lost from the start.
fn losing_move(moves: &[Judgement], loser: Color) -> Option<usize> {
    let own = || moves.iter().enumerate().filter(|(_, step)| step.color == loser);
    own().next_back().filter(|(_, last)| last.after.win_chance() < IN_THE_GAME)?;
    let last_with = |chance| own().rfind(|(_, step)| step.before.win_chance() >= chance);
    let since = last_with(IN_THE_GAME).or_else(|| last_with(NOT_YET_LOST));
    let later = own().filter(|&(place, _)| since.is_none_or(|since| place >= since.0));
    let worst = later.max_by(|a, b| a.1.loss().total_cmp(&b.1.loss()));
    worst.filter(|(_, step)| step.loss() > 0.0).map(|(place, _)| place)
}
