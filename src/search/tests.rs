use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::busy::Busy;
use super::deepest::Deepest;
use super::eval_cache::EvalCache;
use super::move_picker::MovePicker;
use super::node::{Node, NodeEval};
use super::params::{PLY, Params};
use super::worker::{Shared, Worker};
use super::*;
use crate::game::testing::*;
use crate::game::{
    Board, Cell, Color, Game, Outcome, Point, PointSet, Rule, Score, Simd, Size, Threats,
    parse_points,
};
use crate::nnue::Network;
use crate::resources::{Budget, TranspositionTable};
use crate::threat::referee::{loses_within, replay, wins_within};

fn engine(threads: usize) -> Engine {
    Engine::new(Network::built_in(), Resources { table_bytes: 1 << 20, threads })
}

fn search(engine: &mut Engine, board: &Board, nodes: u64) -> Report {
    engine.search_board(board, &Limits::none().nodes(nodes), |_| {}).unwrap()
}

/// Runs `check` with what the threads of an endless search share.
pub(super) fn with_shared<T>(check: impl FnOnce(Shared) -> T) -> T {
    check(Shared {
        table: &TranspositionTable::new(0),
        eval_cache: &EvalCache::new(1 << 16),
        busy: &Busy::new(),
        deepest: &Deepest::default(),
        budget: &Budget::of_nodes(u64::MAX),
        network: &Network::built_in(),
        params: &Params::default(),
        blocked: &[],
        #[cfg(feature = "training")]
        leaves: None,
    })
}

pub(super) fn full_window(depth: i32) -> Node {
    Node { alpha: -Score::INFINITE, beta: Score::INFINITE, depth, ply: 0, is_cut_node: false }
}

/// Plays a game out, and returns each search's move, score and nodes.
fn self_play(mut board: Board, engine: &mut Engine) -> Vec<(Point, Score, u64)> {
    let mut moves = Vec::new();
    while board.moves_left() > 0 {
        let (report, slow) = (search(engine, &board, 1500), SlowBoard::of(&board));
        let (best, side) = (report.best(), board.side());
        moves.push((best, report.score(), report.nodes));
        let legal: Vec<_> =
            slow.empty_points().into_iter().filter(|&p| slow.foul(p, side).is_none()).collect();
        assert!(legal.contains(&best) || legal.is_empty());
        if slow.wins(best, side) {
            assert_eq!(report.score(), Score::win_in(1));
            break;
        }
        board.play(best);
    }
    moves
}

#[test]
fn whole_games_repeat_exactly_in_every_instruction_set() {
    let mut random = random(3);
    for (rule, side) in Rule::ALL.into_iter().zip([20, 6, 15, 11, 22]) {
        let board = tense(rule, Size::new(side, side - 1).unwrap(), 4, Threats::FIVE, &mut random);
        let game = self_play(board.clone(), &mut engine(1));
        assert!(game.len() > 5);
        for simd in Simd::available().skip(1) {
            assert_eq!(game, self_play(board.clone().with_simd(simd), &mut engine(1)));
        }
    }
}

#[test]
fn threads_play_whole_legal_games() {
    for rule in Rule::ALL {
        assert!(self_play(position(rule, "h8i9"), &mut engine(3)).len() > 5);
    }
}

#[test]
fn proven_scores_hold_against_exhaustive_play() {
    let (mut random, mut engine) = (random(4), engine(1));
    let (mut wins, mut losses) = (0, 0);
    for round in 0..3000 {
        let size = Size::new(7, 6).unwrap();
        let board = tense(Rule::ALL[round % 5], size, 27 + round % 2, Threats::FIVE, &mut random);
        let (score, slow) = (search(&mut engine, &board, 500).score(), SlowBoard::of(&board));
        match score.plies().filter(|plies| (4..=7).contains(plies)) {
            Some(plies) if score.is_win() => {
                wins += 1;
                assert!(wins_within(&slow, board.side(), plies), "round {round}");
            }
            Some(plies) => {
                losses += 1;
                assert!(loses_within(&slow, board.side(), plies), "round {round}");
            }
            None => {}
        }
    }
    assert!(wins > 20 && losses > 10, "only {wins} wins and {losses} losses");
}

#[test]
fn announced_wins_survive_every_defence() {
    let (mut random, mut engine) = (random(5), engine(1));
    let mut wins = 0;
    for round in 0..250 {
        let size = Size::new(8, 8).unwrap();
        let mut board = tense(Rule::ALL[round % 5], size, 20, Threats::FOUR, &mut random);
        let score = search(&mut engine, &board, 2000).score();
        if score.is_win() && matches!(score.plies(), Some(7..=9)) {
            wins += 1;
            replay(&mut board, &mut |board| Some(search(&mut engine, board, 1_000_000).best()));
        }
    }
    assert!(wins > 10, "only {wins} wins");
}

#[test]
fn a_deep_search_sees_quiet_refutations_that_the_tower_does_not_read() {
    // From lost games: each last move looks good until j12, l8 or i14 is tried against it.
    let blunders = [
        (Rule::Freestyle, "h8i7k9i9f8i8i6g10i10g11h9h10f12h11g8j11i11g12g13h7j7"),
        (Rule::Standard, "l12k12j12i9i12h10j11k10k11l10j13j10i10g11f12"),
        (Rule::Standard, "c14h14c8e12g12g9f10h11c10h12h13f11c9c7d10g10h9g8g11i12f9"),
    ];
    for (rule, moves) in blunders {
        let mut points = parse_points(moves, Size::FIFTEEN).unwrap();
        let blunder = points.pop().unwrap();
        let board = Board::from_moves(rule, Size::FIFTEEN, &points);
        let others = board.empty_points().into_iter().filter(|&point| point != blunder);
        let limits = Limits::none().nodes(300_000).multi_pv(1).excluding(others);
        let score = engine(1).search_board(&board, &limits, |_| {}).unwrap().score();
        assert!(score.value() < 0, "{moves}: {score}");
    }
}

#[test]
fn a_forced_move_takes_little_thought() {
    let board = position(Rule::Freestyle, "h8g8i8a1j8c1k8");
    let report = search(&mut engine(1), &board, 10_000_000);
    assert!(report.best() == point("l8") && report.nodes < 20_000, "{report:?}");
}

fn analyse(board: &Board, lines: usize, nodes: u64) -> Report {
    let limits = Limits::none().nodes(nodes).multi_pv(lines);
    let mut engine =
        Engine::new(Network::built_in(), Resources { table_bytes: 1 << 28, threads: 1 });
    let report = engine.search_board(board, &limits, |event| {
        if let Event::Iteration(report) = event {
            assert_lines_are_sound(board, report);
        }
    });
    report.inspect(|report| assert_lines_are_sound(board, report)).unwrap()
}

/// Lines are best first and distinct up to symmetry, and a proven one runs to the five.
fn assert_lines_are_sound(board: &Board, report: &Report) {
    assert!(report.lines.is_sorted_by(|a, b| a.score >= b.score), "{report:?}");
    let mut seen = PointSet::default();
    for line in &report.lines {
        let images: PointSet =
            board.symmetries().map(|s| s.apply(line.moves[0], board.size())).collect();
        assert_eq!(images, line.moves[..1].iter().chain(&line.mirrors).copied().collect());
        assert!((seen & images).is_empty(), "{report:?}");
        seen = seen | images;
        if let Some(plies) = line.score.plies() {
            let mut game = Game::from_board(board.clone()).with_stone_limit(usize::MAX);
            line.moves.iter().for_each(|&point| game.play(point).unwrap());
            let winner = if line.score.is_win() { board.side() } else { !board.side() };
            assert_eq!(game.outcome().and_then(Outcome::winner), Some(winner), "{line:?}");
            assert!(line.moves.len() <= plies, "{line:?}");
        }
    }
}

#[test]
fn lines_are_sorted_distinct_and_whole_whenever_the_search_stops() {
    let mut random = random(6);
    let mut proven = 0;
    for round in 0..300 {
        let board = tense(
            Rule::ALL[round % 5],
            Size::new(9, 9).unwrap(),
            round % 23,
            Threats::FOUR,
            &mut random,
        );
        let report = analyse(&board, 1 + round % 4, random.random_range(1..8000));
        proven += report.lines.iter().filter(|line| line.score.plies() > Some(5)).count();
    }
    assert!(proven > 50, "only {proven} proven lines");
    analyse(&position(Rule::Standard, "h8i9j8g7"), 3, 400_000);
}

#[test]
fn a_proven_line_is_whole_when_the_nodes_run_out_too() {
    let board = position(Rule::Freestyle, "k10k5g10g7j8i5h6g5g8h8f6");
    let report = search(&mut engine(1), &board, 6000);
    assert!(report.score().is_win());
    assert_lines_are_sound(&board, &report);
}

#[test]
fn pondering_keeps_the_proof_of_an_announced_win() {
    let (mut board, mut engine) = (crowded("", ""), Engine::default());
    let first = search(&mut engine, &board, 100_000);
    board.play(first.best());
    // So many nodes would earn a larger table, and that an empty one.
    let limits = Limits::none().nodes(100_000_000).depth(40);
    limits.stop_signal.stop();
    engine.search_board(&board, &limits, |_| {});
    board.play(first.line()[1]);
    assert!(search(&mut engine, &board, 1).score() > first.score());
}

#[test]
fn the_evaluation_cache_hides_no_win_by_fours() {
    let board = position(Rule::Renju, "h8g8i8a1j8o1k9a15k10o15");
    with_shared(|shared| {
        Worker::new(shared, &board).search(full_window(1));
        // With another table, only the cache remembers the first search.
        let shared = Shared { table: &TranspositionTable::new(0), ..shared };
        assert!(Worker::new(shared, &board).search(full_window(0)).is_win());
    });
}

#[test]
fn busy_moves_are_deferred_and_none_is_lost() {
    let board = position(Rule::Freestyle, "h8h9j10");
    let moves = |node: Node, desperate, busy: &[Point]| {
        with_shared(|shared| {
            busy.iter().for_each(|&point| shared.busy.enter(board.key_after(point)));
            let mut worker = Worker::new(shared, &board);
            let node_eval = NodeEval {
                eval: worker.evals[0],
                uncertainty: 0,
                improving: true,
                threatened: false,
            };
            let mut picker = MovePicker::new(shared.params, &node, &node_eval, None, None);
            let next = || picker.next(&mut worker, desperate).map(|next| (next.number, next.point));
            std::iter::from_fn(next).collect::<Vec<_>>()
        })
    };
    let pv_node = full_window(4 * PLY);
    let all_node = pv_node.scout(4 * PLY, false);
    for (node, first) in [(pv_node, 1), (all_node, 0)] {
        let mut order = moves(node, false, &[]);
        let busy = [order[0].1, order[1].1];
        order[first..].rotate_left(2 - first);
        assert_eq!(moves(node, false, &busy), order);
    }
    // A loss is proven only by every move, even if pruning has stopped at one meanwhile.
    let every = moves(all_node, true, &[]);
    assert_eq!(every.len(), board.empty_points().len());
    let busy: Vec<_> = every.iter().step_by(2).map(|&(_, point)| point).collect();
    let mut reordered = moves(all_node, true, &busy);
    assert_ne!(reordered, every);
    reordered.sort();
    assert_eq!(reordered, every);
}

#[test]
fn mirror_images_are_one_line() {
    let report = analyse(&position(Rule::Renju, "h8"), 8, 30_000);
    assert_eq!(report.lines.len(), 8);
    assert!(report.lines.iter().all(|line| matches!(line.mirrors.len(), 3 | 7)));
}

#[test]
fn a_long_win_is_read_out_to_its_five() {
    let report = analyse(&position(Rule::Freestyle, "h8h9i9i10"), 1, 4_000_000);
    assert!(report.score().is_win() && report.line().len() > 15, "{report:?}");
}

/// A crowded renju board, on which Black has many wins of different lengths.
fn crowded(black: &str, white: &str) -> Board {
    let black = format!("{black}c7a5b6b5j13e7g5i15k14k12f1m2d3i3c14a4f5d7j7a10l14c2j2e1d9h7a8i1");
    let white = format!("{white}o2c9c8k13b7a11c6l2e9g11m3d8l8l4f7b10k3o15d1b9g7d11j12m8m7g8l7k5");
    let [black, white] = [black, white].map(|list| parse_points(&list, Size::FIFTEEN).unwrap());
    Game::set_up(Rule::Renju, Size::FIFTEEN, [&black, &white], Color::Black)
        .unwrap()
        .board()
        .clone()
}

#[test]
fn the_shortest_win_comes_first() {
    for lines in [1, 3] {
        let report = analyse(&crowded("e4e2k1", "h4b1c4"), lines, 100_000);
        assert_eq!((report.best(), report.score()), (point("e5"), Score::win_in(5)));
    }
}

#[test]
fn both_sides_count_a_win_down_even_on_forced_moves() {
    let (mut board, mut engines) = (crowded("", ""), [engine(1), engine(1)]);
    let mut plies = usize::MAX;
    while board.winner().is_none() {
        let side = board.side();
        let report = search(&mut engines[side as usize], &board, 100_000);
        assert_eq!(report.score().is_win(), side == Color::Black);
        let announced = report.score().plies().unwrap();
        assert!(side == Color::White || announced < plies, "{announced} after {plies}");
        plies = if side == Color::Black { announced } else { plies };
        board.play(report.best());
    }
}

/// Plays a game until a side announces a win, and then plays that out. The winner gets few nodes or
/// many, and the loser defends well or at random. Returns the announced plies, if any.
fn play_out_a_win(seed: u64) -> Option<usize> {
    let mut random = random(seed);
    let rule = Rule::ALL[seed as usize % 5];
    let side = *[9, 11, 15, 15, 20].choose(&mut random).unwrap();
    let stones = random.random_range(3..side * side / 6) as usize;
    let mut board = tense(rule, Size::new(side, side).unwrap(), stones, Threats::FOUR, &mut random);
    let nodes = *[300, 2000, 2000, 20_000].choose(&mut random).unwrap();
    let mut engines = [engine(if seed.is_multiple_of(7) { 2 } else { 1 }), engine(1)];
    // Few nodes are spent on getting near a win.
    let mut is_near = false;
    let mut report = loop {
        let report =
            search(&mut engines[board.side() as usize], &board, if is_near { nodes } else { 300 });
        is_near |= report.score().value() > 300;
        if report.score().is_win() {
            break report;
        }
        board.play(report.best());
        (board.moves_left() > 0 && board.moves().len() < stones + 40).then_some(())?;
    };
    let (winner, announced) = (board.side(), report.score().plies());
    while board.winner_after(report.best()) != Some(winner) {
        board.play(report.best());
        let defences = crate::threat::sensible_moves(&board);
        let defence = match random.random_range(0..3) {
            0 => defences.into_iter().choose(&mut random).unwrap(),
            _ => search(&mut engines[!winner as usize], &board, nodes).best(),
        };
        match board.winner_after(defence) {
            Some(by_foul) if by_foul == winner => break,
            other => assert_eq!(other, None, "seed {seed}"),
        }
        board.play(defence);
        let (earlier, nodes) = (report.score(), *[1, 100, nodes].choose(&mut random).unwrap());
        report = search(&mut engines[winner as usize], &board, nodes);
        assert!(report.score() >= earlier + 2, "seed {seed}: {} after {earlier}", report.score());
    }
    announced
}

fn play_out_wins(count: usize) {
    let wins: Vec<_> = (0..).filter_map(play_out_a_win).take(count).collect();
    let long = wins.iter().filter(|&&plies| plies >= 11).count();
    println!("{count} wins, {long} of 11 plies or more, the longest {:?}", wins.iter().max());
    assert!(long > count / 3, "only {long} long wins");
}

#[test]
fn an_announced_win_counts_down_and_is_kept() {
    play_out_wins(100);
}

#[test]
#[ignore = "takes minutes"]
fn thousands_of_announced_wins_count_down_and_are_kept() {
    play_out_wins(5000);
}

#[test]
fn renju_is_played_on_past_200_stones() {
    // Dead cells fill the board from the bottom, beside Black's open three.
    let board = |stones: usize, side| {
        let three = ["f2", "g2", "h2"].map(|name| (point(name), Cell::Black));
        let dead = Size::FIFTEEN.points().filter(|p| p.y() != 1).map(|p| (p, Cell::Dead));
        Board::set_up(Rule::Renju, Size::FIFTEEN, three.into_iter().chain(dead).take(stones), side)
    };
    let block = search(&mut engine(1), &board(197, Color::White), 1000).best();
    assert!([point("e2"), point("i2")].contains(&block));
    assert_eq!(search(&mut engine(1), &board(199, Color::Black), 1000).score(), Score::win_in(3));
}

#[test]
fn a_nearly_full_board_is_a_draw() {
    let size = Size::new(5, 5).unwrap();
    let dead =
        size.points().filter(|point| point.x() >= point.y()).map(|point| (point, Cell::Dead));
    let board = Board::set_up(
        Rule::Freestyle,
        size,
        dead.chain([(point("a5"), Cell::Black)]),
        Color::White,
    );
    assert_eq!(search(&mut engine(1), &board, 1_000_000).score(), Score::DRAW);
}
