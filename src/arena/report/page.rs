//! The report as one web page that needs nothing else. `web/reports/report.js` reads what this writes.
//!
//! The standings and a short index of the games come first, and the script runs as soon as they
//! have arrived. The moves follow in batches, and a batch is parsed only to show one of its games.

use anyhow::Result;
use serde_json::{Value, json};

use super::{League, Selection};
use crate::arena::result::{GameResult, Reason};
use crate::arena::tally::Tally;
use crate::study::page::{assemble, script_safe};

/// The games in a batch.
const BATCH: usize = 250;

#[derive(Default)]
pub struct Page {
    leagues: Vec<Value>,
    /// Each a JSON array that still lacks its closing bracket.
    batches: Vec<Vec<u8>>,
    games: usize,
}

impl Page {
    /// Whether a file that begins with `start` is such a page.
    pub fn is_start(start: &[u8]) -> bool {
        let start = String::from_utf8_lossy(start);
        start.starts_with("<!doctype html>") && start.contains("<title>Kaya report</title>")
    }

    /// Reads a league into the page. Its games go to `visit` too.
    pub fn add<'a>(
        &mut self,
        selection: &'a Selection,
        mut visit: impl FnMut(&GameResult),
    ) -> Result<League<'a>> {
        let (first, mut index, mut reasons) = (self.games, Vec::new(), Vec::new());
        let league = selection.read(|result, tally| {
            index.extend(index_row(result, tally, &mut reasons));
            self.add_game(result);
            visit(result);
        })?;
        let names: Vec<_> = league.tally.engines.iter().map(|engine| &engine.name).collect();
        let mut summary = league.report().json();
        summary["index"] =
            json!({ "first": first, "names": names, "reasons": reasons, "rows": index });
        self.leagues.push(summary);
        Ok(league)
    }

    fn add_game(&mut self, result: &GameResult) {
        let is_first = self.games.is_multiple_of(BATCH);
        self.batches.extend(is_first.then(Vec::new));
        let batch = &mut self.batches[self.games / BATCH];
        batch.push(if is_first { b'[' } else { b',' });
        let detail = result.ending.public_detail();
        let game = (result.moves.concat(), &result.times_ms, &result.scores, detail);
        serde_json::to_writer(batch, &game).expect("lists and text are written to memory");
        self.games += 1;
    }

    pub fn finish(self, title: &str) -> String {
        let styles = [
            include_str!("../../../web/shared/base.css"),
            include_str!("../../../web/reports/match.css"),
        ];
        let modules = [
            include_str!("../../../web/shared/dom.js"),
            include_str!("../../../web/shared/board.js"),
            include_str!("../../../web/reports/standings.js"),
            include_str!("../../../web/reports/replay.js"),
            include_str!("../../../web/reports/report.js"),
        ];
        let data = json!({ "title": title, "batch": BATCH, "leagues": self.leagues });
        let mut page =
            assemble(include_str!("../../../web/reports/report.html"), &styles, &modules, &data);
        for (number, batch) in self.batches.into_iter().enumerate() {
            let games = script_safe(&String::from_utf8_lossy(&batch));
            page += &format!(
                "<script id=\"batch-{number}\" type=\"application/json\">{games}]</script>\n"
            );
        }
        page
    }
}

/// A game's number, Black, White, Black's half-points, reason, opening and stones. Names, `reasons`
/// and openings are given by their places.
fn index_row(result: &GameResult, tally: &Tally, reasons: &mut Vec<Reason>) -> [u64; 7] {
    let reason = reasons.iter().position(|&known| known == result.ending.reason);
    let reason = reason.unwrap_or_else(|| {
        reasons.push(result.ending.reason);
        reasons.len() - 1
    });
    let [black, white] = [&result.black, &result.white].map(|name| tally.place(name).unwrap_or(0));
    let (opening, _) = tally.openings[&result.opening];
    let (half_points, stones) =
        (result.half_points(), result.opening_stones() + result.moves.len());
    [result.game as usize, black, white, half_points, reason, opening, stones].map(|it| it as u64)
}
