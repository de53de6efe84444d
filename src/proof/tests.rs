use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};

use super::follow::{Follower, Place};
use super::strategy::BadStrategy;
use super::*;
use crate::game::testing::*;
use crate::game::{Board, Color, Game, Outcome, Point, PointSet, Rule, Size, Symmetry, Threats};
use crate::resources::StopSignal;
use crate::search::{Engine, Limits};

/// Written by `kaya prove h8b3`. Its endings are left out, so it also pins their search.
const FORMAT_1: &[u8] = include_bytes!("../../tests/files/format-1.strategy");

fn check(strategy: &Strategy, node_limit: u64) -> Result<u64, VerifyError> {
    strategy.check(1, node_limit, &StopSignal::default(), |_, _| {})
}

fn checker(board: &Board) -> Checker {
    Checker::new(Line::new(board, PointSet::default()), 10_000, &StopSignal::default())
}

fn built_in() -> impl Iterator<Item = Strategy> {
    Rule::ALL.into_iter().flat_map(Strategy::built_in)
}

#[test]
fn a_strategy_of_version_1_holds_and_is_written_as_it_was_read() {
    let strategy = Strategy::from_bytes(FORMAT_1).unwrap();
    assert_eq!((strategy.to_bytes(), strategy.winner()), (FORMAT_1.to_vec(), Color::Black));
    assert!(check(&strategy, u64::MAX).is_ok());
    let hasty = Strategy { plies: 9, ..strategy };
    assert!(matches!(check(&hasty, u64::MAX), Err(VerifyError::Refuted { .. })));
}

#[test]
fn a_foreign_newer_or_damaged_file_is_named() {
    let mut newer = FORMAT_1.to_vec();
    newer[14] = 2;
    assert_eq!(Strategy::from_bytes(&newer), Err(BadStrategy::Newer(2)));
    assert_eq!(Strategy::from_bytes(b"(;GM[4])"), Err(BadStrategy::Foreign));
    for place in 15..FORMAT_1.len() {
        let mut bytes = FORMAT_1.to_vec();
        assert_eq!(Strategy::from_bytes(&bytes[..place]), Err(BadStrategy::Damaged));
        bytes[place] ^= 4;
        assert_eq!(Strategy::from_bytes(&bytes), Err(BadStrategy::Damaged));
    }
}

#[test]
fn noise_behind_a_right_checksum_is_refuted() {
    let (mut random, strategy) = (random(1), Strategy::from_bytes(FORMAT_1).unwrap());
    for _ in 0..200 {
        let bytes: Vec<u8> =
            (0..40).map(|_| random.random::<u8>() >> random.random_range(0..8)).collect();
        let root = Plan(random.random_range(1..45));
        let noise = Strategy { plans: Plans(bytes.into()), root, ..strategy.clone() };
        assert!(check(&noise, 2000).is_err());
    }
}

#[test]
fn a_win_holds_with_any_extra_stones_that_its_zone_admits() {
    let (mut random, size) = (random(2), Size::new(11, 11).unwrap());
    let mut admitted = [0; 5];
    for round in 0..700 {
        let (rule, extras) = (Rule::ALL[[0, 1, 2, 2, 2, 3, 4][round % 7]], 1 + round % 3);
        let board = tense(rule, size, 14 + round % 17, Threats::FOUR | Threats::FIVE, &mut random);
        let mut checker = checker(&board);
        checker.line.passes = extras;
        let Ok((plans, plan, win)) = checker.ending(usize::MAX) else { continue };
        for _ in 0..8 {
            let allowed = board.empty_points() - win.zone.first_order();
            let extra: PointSet =
                allowed.into_iter().sample(&mut random, extras).into_iter().collect();
            let cell =
                |p| (p, if extra.contains(p) { (!board.side()).into() } else { board.cell(p) });
            let taken = size.points().filter(|&p| !board.is_empty(p) || extra.contains(p));
            let crowded = Board::set_up(rule, size, taken.map(cell), board.side());
            if !extra.is_empty() && win.zone.admits(extra) {
                let result = self::checker(&crowded).replay(&plans, plan, win.plies);
                let is_refuted = matches!(result, Err(VerifyError::Refuted { .. }));
                assert!(!is_refuted, "round {round}: {:?}", Vec::from_iter(extra));
                admitted[rule as usize] += usize::from(result.is_ok());
            }
        }
    }
    assert!(admitted.iter().all(|&count| count > 30), "{admitted:?}");
}

#[test]
fn a_win_that_turns_on_a_foul_has_no_zone() {
    // White's four on the seventh row wins only because g7 is forbidden.
    let by_foul = position(Rule::Renju, "h8g6f6g5f7g4h7a1g2o15g8");
    // h8 is legal only because the three in its row is false: both ends make an overline.
    let stones = "f8 g8 h6 h7 i9 e5 e6 e7 e9 e10 i5 i6 i7 i10"
        .split(' ')
        .map(|p| (point(p), Color::Black.into()));
    let false_three = Board::set_up(Rule::Renju, Size::FIFTEEN, stones, Color::Black);
    let mut checker = self::checker(&by_foul);
    checker.line.passes = 1;
    assert!(checker.ending(usize::MAX).unwrap().2.zone.first_order().contains(point("o1")));
    let mut zone = zone::Zone::default();
    assert!(false_three.is_legal(point("h8")));
    zone.add_attack(&false_three, point("h8"));
    assert!(zone.first_order().contains(point("o1")));
}

/// The part of `strategy` that follows some defences, of which half are listed ones.
fn random_part(strategy: &Strategy, defences: usize, random: &mut Random) -> Strategy {
    let mut line = Line::new(&strategy.board(), strategy.ghosts);
    let (mut plan, mut plies) = (strategy.root, strategy.plies);
    for _ in 0..defences {
        let node = strategy.plans.node(plan).unwrap();
        line.play(node.attack, false);
        let legal = line.without_mirrors(crate::threat::sensible_moves(&line.board));
        let goes_on = legal.into_iter().filter(|&point| node.answer(point).plan != Plan::ENDING);
        let is_listed = random.random_bool(0.5) && !(node.listed() & legal).is_empty();
        let choices = goes_on.filter(|&point| !is_listed || node.listed().contains(point));
        let Some(answer) = choices.choose(random).map(|point| node.answer(point)) else {
            line.undo();
            break;
        };
        line.play(Some(answer.defence), answer.is_ghost);
        (plan, plies) = (answer.plan, plies - 2);
    }
    let win = Win::without_zone(plies, line.ghosts);
    Strategy::extract(&line, &strategy.plans, plan, &win).unwrap()
}

#[test]
fn a_sample_of_each_built_in_strategy_holds() {
    let rules: Vec<_> = built_in().map(|strategy| strategy.rule).collect();
    assert_eq!(rules, [Rule::Freestyle, Rule::Standard, Rule::Renju]);
    let mut random = random(3);
    for strategy in built_in() {
        assert_eq!(Strategy::from_bytes(&strategy.to_bytes()).as_ref(), Ok(&strategy));
        assert_eq!((strategy.board().stone_count(), strategy.winner()), (0, Color::Black));
        // The checker plays on to a full board, and the Gomocup's renju does not.
        assert!(strategy.plies < strategy.rule.stone_limit(strategy.size));
        let mut finished = 0;
        for round in 0..20 {
            match check(&random_part(&strategy, 2 + round % 4, &mut random), 150_000) {
                Err(VerifyError::NodeLimit(_)) => {}
                result => finished += usize::from(result.unwrap() > 0),
            }
        }
        assert!(finished >= 6, "{finished}");
    }
}

/// Whether the follower wins with no help from zones or memory, as far as its endings. It plays
/// every defence, but after one that no plan lists, only the listed ones and a few more.
fn wins_in_play(
    follower: &mut Follower,
    mut place: Place,
    is_wide: bool,
    random: &mut Random,
) -> bool {
    let Some(node) = follower.turn(&mut place) else { return false };
    if place.ending.is_some() || place.plies <= 3 {
        return true;
    }
    let line = &mut follower.checker.line;
    let Some(attack) = node.attack.filter(|&point| line.board.is_legal(point)) else {
        return false;
    };
    line.play(Some(attack), false);
    let legal = line.without_mirrors(line.board.legal(line.board.empty_points()));
    let few = legal.into_iter().sample(random, 8).into_iter().collect::<PointSet>() | node.listed();
    let is_safe = line.five(line.board.side()).is_none();
    let wins = is_safe
        && (if is_wide { legal } else { legal & few }).into_iter().all(|defence| {
            let answer = node.answer(defence);
            follower.checker.line.play(Some(defence), answer.is_ghost);
            let is_wide = is_wide && node.listed().contains(defence);
            let wins = wins_in_play(follower, place.after(answer.plan), is_wide, random);
            follower.checker.line.undo();
            wins
        });
    follower.checker.line.undo();
    wins
}

/// `strategy` with one move changed or one reply dropped.
fn damaged(strategy: &Strategy, random: &mut Random) -> Strategy {
    let mut count = 0;
    strategy.plans.copy(strategy.root, &Some, &mut |_| {
        count += 1;
        Plan::ENDING
    });
    let (mut plans, mut left) = (Plans::default(), random.random_range(1..=count));
    let mut store = |node: &Node| {
        let mut node = node.clone();
        left -= 1;
        if left == 0 && !node.answers.is_empty() && random.random_bool(0.5) {
            node.answers.remove(random.random_range(0..node.answers.len()));
        } else if left == 0 {
            let old = node.attack.unwrap();
            node.attack = strategy
                .size
                .points()
                .filter(|p| (1..=3).contains(&p.distance(old)))
                .choose(random);
        }
        plans.push(&node)
    };
    let root = strategy.plans.copy(strategy.root, &Some, &mut store).unwrap();
    Strategy { root, plans, ..strategy.clone() }
}

/// Returns how many of `count` damaged parts were accepted, each of which must still win.
fn damage(count: usize) -> usize {
    let (mut random, strategies) = (random(4), Vec::from_iter(built_in()));
    let (mut tried, mut accepted) = (0, 0);
    while tried < count {
        let part = random_part(
            strategies.choose(&mut random).unwrap(),
            random.random_range(3..7),
            &mut random,
        );
        if check(&part, 60_000).is_err() {
            continue;
        }
        for _ in 0..5 {
            let damaged = damaged(&part, &mut random);
            tried += 1;
            if check(&damaged, u64::MAX).is_ok() {
                accepted += 1;
                let (mut follower, start) = (Follower::new(&damaged), damaged.start().unwrap());
                assert!(wins_in_play(&mut follower, start, true, &mut random), "number {tried}");
            }
        }
    }
    accepted
}

#[test]
fn a_damaged_strategy_is_accepted_only_if_it_still_wins() {
    assert!(damage(20) < 15);
}

#[test]
#[ignore = "takes a minute or two"]
fn a_thousand_damaged_strategies_are_accepted_only_if_they_still_win() {
    println!("{} of 1,000 still win", damage(1000));
}

/// Plays `games` as Black, against random, distant, nearby and Kaya's own replies in turn.
fn play_games(strategy: &Strategy, games: usize, random: &mut Random) {
    let (mut engine, size, mut longest) = (Engine::default(), strategy.size, 0);
    for number in 0..games {
        // Black's own moves come mirrored too, as when a user sets the position up.
        let mirror = Symmetry::all(size).choose(random).unwrap();
        let (mut game, mut moves, mut left) =
            (Game::new(strategy.rule, size), Vec::new(), strategy.plies);
        while game.outcome().is_none() {
            let seen: Vec<Point> = moves.iter().map(|&point| mirror.apply(point, size)).collect();
            let board = Board::from_moves(strategy.rule, size, &seen);
            if number % 5 == 4 && seen.len() <= 4 {
                let mut order = seen.clone();
                order.shuffle(random);
                assert!(strategy.advise(&board, &order).is_some(), "{seen:?} as {order:?}");
            }
            let advice = strategy.advise(&board, &seen);
            let (attack, plies) = advice.unwrap_or_else(|| panic!("{seen:?}"));
            assert!(plies <= left, "{seen:?}: {plies} after {left}");
            left = plies.saturating_sub(2);
            moves.push(size.points().find(|&point| mirror.apply(point, size) == attack).unwrap());
            game.play(moves[moves.len() - 1]).unwrap();
            if game.outcome().is_none() {
                moves.push(reply(&game, number % 4, &mut engine, random));
                game.play(moves[moves.len() - 1]).unwrap();
            }
        }
        assert_eq!(game.outcome(), Some(Outcome::Five(Color::Black)), "{moves:?}");
        assert!(moves.len() <= strategy.plies, "{moves:?}");
        longest = longest.max(moves.len());
    }
    println!(
        "{}: {games} games won, the longest in {longest} of {} plies",
        strategy.rule, strategy.plies
    );
}

fn reply(game: &Game, kind: usize, engine: &mut Engine, random: &mut Random) -> Point {
    let (sensible, near) =
        (crate::threat::sensible_moves(game.board()), game.board().points_near_stones());
    let choices = match kind {
        0 => game.board().empty_points(),
        1 => sensible - near,
        2 => sensible & near,
        _ => {
            let limits = Limits { variety: Some(random.random()), ..Limits::none().nodes(2000) };
            return engine.search(game, &limits, |_| {}).unwrap().best();
        }
    };
    choices.into_iter().choose(random).or(sensible.into_iter().choose(random)).unwrap()
}

#[test]
fn each_built_in_strategy_wins_and_counts_down() {
    built_in().for_each(|strategy| play_games(&strategy, 20, &mut random(5)));
}

#[test]
#[ignore = "takes a few minutes"]
fn each_built_in_strategy_wins_2000_games() {
    built_in().for_each(|strategy| play_games(&strategy, 2000, &mut random(6)));
}

#[test]
fn a_position_off_the_strategy_gets_no_move() {
    let strategy = Strategy::built_in(Rule::Freestyle).unwrap();
    for moves in ["h8", "a1h8", "h8h9a1a2"] {
        let board = position(Rule::Freestyle, moves);
        assert_eq!(strategy.advise(&board, board.moves()), None, "{moves}");
    }
    let larger = Board::from_moves(Rule::Freestyle, Size::new(20, 20).unwrap(), &[]);
    assert_eq!(
        [strategy.advise(&larger, &[]), strategy.advise(&position(Rule::Caro, ""), &[])],
        [None; 2]
    );
}
