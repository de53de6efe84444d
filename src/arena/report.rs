//! Results as people read them.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::contestant::Contestant;
use super::manifest::{Manifest, difference};
use super::plan::Plan;
use super::statistics::Sprt;
use super::tally::{ErrorTotal, Ledger, Results, Tally};
use super::{journal, ratings};
use crate::game::{Game, parse_points};

/// The first engine's standing, in one line.
pub fn status(plan: &Plan, tally: &Tally) -> String {
    let results = tally.overall(0);
    let ratio = plan.sprt.map(|sprt| format!(", LLR {:+.2}", sprt.ratio(&results.pairs)));
    format!(
        "{} {}, Elo {}{}",
        tally.names[0],
        results.record(),
        elo(&results),
        ratio.unwrap_or_default()
    )
}

fn elo(results: &Results) -> String {
    results.pairs.elo().map_or("unknown".into(), |elo| elo.to_string())
}

/// The report on any folders together: a match's shards, or matches under the same rule and size.
/// The forfeits of the `excused` engines count in no score.
pub fn of_folders(paths: &[PathBuf], excused: &[String]) -> Result<String> {
    let mut tally = Tally::default();
    let mut matches: Vec<(Plan, Ledger)> = Vec::new();
    for path in paths {
        let mut plan = Manifest::read(path)?.plan;
        plan.engines = plan.engines.iter().map(Contestant::without_paths).collect();
        let merge = || format!("{} cannot be merged with an earlier folder", path.display());
        matches.iter().try_for_each(|(other, _)| comparable(&plan, other)).with_context(merge)?;
        plan.engines.iter().for_each(|engine| _ = tally.enter(&engine.name));

        let is_same = |known: &Plan| known.shortened(plan.games) == plan.shortened(known.games);
        let place = matches.iter().position(|(known, _)| is_same(known)).unwrap_or_else(|| {
            matches.push((plan.clone(), Ledger::default()));
            matches.len() - 1
        });
        let (known, ledger) = &mut matches[place];
        journal::read(path, &plan, |fixture, result| {
            match excused.iter().any(|name| result.forfeiter() == Some(name)) {
                true => tally.excuse(ledger, fixture, result),
                false => tally.count(ledger, fixture, result),
            }
            Ok(())
        })?;
        if plan.games > known.games {
            *known = plan;
        }
    }
    if let Some(name) = excused.iter().find(|name| !tally.names.contains(name)) {
        bail!("no engine is named {name:?}; there are {:?}", tally.names);
    }
    Ok(full(&matches.iter().map(|(plan, _)| plan).collect::<Vec<_>>(), &tally))
}

/// Fails unless both are of one league, and each name means one engine.
fn comparable(plan: &Plan, other: &Plan) -> Result<()> {
    let (this, that) = (heading(plan), heading(other));
    ensure!(this == that, "it holds games of {this}, not of {that}");
    for engine in &plan.engines {
        let Some(known) = other.engines.iter().find(|known| known.name == engine.name) else {
            continue;
        };
        if let Some(difference) = difference(known, engine)? {
            bail!("{:?} is another engine ({difference})", engine.name);
        }
    }
    Ok(())
}

/// The openings that differ even when turned or mirrored.
pub fn distinct_openings(plans: &[&Plan]) -> u64 {
    let mut seen = HashSet::new();
    for plan in plans {
        let used = plan.openings.iter().take((plan.games / 2) as usize);
        let used = used.flat_map(|opening| parse_points(opening, plan.size));
        let games = used.flat_map(|moves| Game::from_moves(plan.rule, plan.size, &moves));
        seen.extend(games.map(|game| game.canonical_key()));
    }
    seen.len() as u64
}

fn heading(plan: &Plan) -> String {
    format!("{} {}{}", plan.rule, plan.size, if plan.swap2 { " swap2" } else { "" })
}

/// The cross table, each meeting's Elo, the faults, and the test if there is one.
pub fn full(plans: &[&Plan], tally: &Tally) -> String {
    let planned: usize = plans.iter().map(|plan| plan.schedule().count()).sum();
    let title = plans.first().map(|plan| heading(plan)).unwrap_or_default();
    let mut text =
        format!("{title}: {} of {planned} games\n\n{}\n", tally.games(), cross_table(tally));
    let mut most_pairs = 0;
    for (first, name) in tally.names.iter().enumerate() {
        for (second, other) in tally.names.iter().enumerate().skip(first + 1) {
            let results = tally.between(first, second);
            most_pairs = most_pairs.max(results.pairs.pairs());
            if results.games() > 0 {
                let (record, elo, pairs) = (results.record(), elo(&results), results.pairs.0);
                text += &format!("{name} against {other}: {record}, Elo {elo}, pairs {pairs:?}\n");
            }
        }
    }
    for (&(engine, reason), count) in &tally.faults {
        text += &format!("Forfeits by {}: {count} ({reason})\n", tally.names[engine]);
    }
    if tally.faults.is_empty() {
        text += "No forfeits\n";
    }
    for (&engine, ErrorTotal { lines, games, first: (game, line) }) in &tally.errors {
        text += &format!(
            "ERROR lines from {}: {lines} in {games} of its games, first in game {game}: {line:?}\n",
            tally.names[engine]
        );
    }
    let openings = distinct_openings(plans);
    if openings < most_pairs && !plans.iter().any(|plan| plan.swap2) {
        text += &format!(
            "{most_pairs} pairs share {openings} openings: if games repeat, the intervals are too narrow\n"
        );
    }
    if let [Plan { sprt: Some(sprt), .. }] = plans {
        text += &test(sprt, &tally.overall(0));
    }
    text
}

fn test(sprt: &Sprt, results: &Results) -> String {
    let (Sprt { elo0, elo1 }, ratio, bound) = (sprt, sprt.ratio(&results.pairs), Sprt::BOUND);
    let verdict = match sprt.verdict(&results.pairs) {
        Some(true) => format!("H1 accepted: the lead is {elo1} Elo rather than {elo0}"),
        Some(false) => format!("H0 accepted: the lead is {elo0} Elo rather than {elo1}"),
        None => "undecided".into(),
    };
    format!("SPRT {elo0},{elo1}: LLR {ratio:+.2} (bounds -{bound:.2}, +{bound:.2}), {verdict}\n")
}

/// A row for each engine, by rating, with its wins-losses-draws against each other.
fn cross_table(tally: &Tally) -> String {
    let whole = |rating: Option<f64>| rating.map(|elo| elo.round() as i64);
    let ratings: Vec<_> = ratings::fit(&tally.points()).into_iter().map(whole).collect();
    let mut order: Vec<_> = (0..tally.names.len()).collect();
    order.sort_by_key(|&engine| Reverse(ratings[engine]));
    let titles =
        ["", "Engine", "Points", "Score", "Rating", "Elo against its opponents"].map(String::from);
    let mut rows =
        vec![titles.into_iter().chain((1..=order.len()).map(|n| n.to_string())).collect()];
    for (rank, &engine) in (1..).zip(&order) {
        let all = tally.overall(engine);
        let (points, share) = (format!("{}/{}", all.points(), all.games()), 100.0 * all.share());
        let mut row = vec![
            format!("{rank}"),
            tally.names[engine].clone(),
            points,
            format!("{share:.1}%"),
            ratings[engine].map_or("-".into(), |rating| format!("{rating:+}")),
            elo(&all),
        ];
        let meetings = order.iter().map(|&opponent| tally.between(engine, opponent));
        row.extend(
            meetings
                .map(|results| if results.games() == 0 { "-".into() } else { results.record() }),
        );
        rows.push(row);
    }
    let width = |column: usize| rows.iter().map(|row: &Vec<_>| row[column].chars().count()).max();
    let line = |row: &Vec<String>| {
        let pad = |(column, cell)| format!("{cell:<0$}  ", width(column).unwrap_or(0));
        row.iter().enumerate().map(pad).collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
