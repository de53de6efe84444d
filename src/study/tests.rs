use rand::seq::IteratorRandom;

use super::review::review;
use super::shapes::{self, Name};
use super::solution::{Solution, SolveOptions, attack_of, solve};
use super::*;
use crate::game::testing::*;
use crate::game::{Board, Color, Point, Rule, Size, Threats, Tree, parse_points};
use crate::nnue::Network;
use crate::proof::{Flaw, VerifyError, default_node_limit};
use crate::record::{self, Overrides, Record};
use crate::search::{Engine, Resources};
use crate::threat::referee::wins_within;
use crate::threat::{Attack, Proof};

fn engine() -> Engine {
    Engine::new(Network::built_in(), Resources { table_bytes: 1 << 20, threads: 1 })
}

fn proof_of(board: &Board, shortest: bool, nodes: u64) -> Option<Tree> {
    let options = SolveOptions { shortest, ..SolveOptions::default() };
    match solve(&mut engine(), board, options, &Effort::of_nodes(nodes)).unwrap() {
        Solution::Win { proof, .. } => Some(proof.tree),
        _ => None,
    }
}

fn verify(board: &Board, proof: &Tree) -> Result<u64, VerifyError> {
    crate::proof::verify(board, proof, default_node_limit(proof), &StopSignal::default())
}

fn flaw_of(board: &Board, proof: &Tree) -> Flaw {
    match verify(board, proof) {
        Err(VerifyError::Refuted { flaw, .. }) => flaw,
        other => panic!("{other:?}"),
    }
}

fn points(moves: &str) -> Vec<Point> {
    parse_points(moves, Size::FIFTEEN).unwrap()
}

fn game(moves: &str) -> Record {
    record::read_typed(moves, Overrides::default()).unwrap().record
}

/// The names of the threats in a drawing of one row.
fn names_in(rule: Rule, row: &str) -> Vec<Name> {
    let (board, _) = diagram(rule, Color::White, &[row]);
    shapes::threats(&board).into_iter().map(|threat| threat.name).collect()
}

#[test]
fn lines_are_named_by_what_they_can_become() {
    use Name::*;
    let cases: [(Rule, &str, &[Name]); 13] = [
        (Rule::Freestyle, ". . X X X .", &[OpenThree]),
        (Rule::Freestyle, ". X . X X .", &[BrokenThree]),
        (Rule::Freestyle, "O X X X . .", &[]),
        (Rule::Freestyle, "O . X X X . O", &[]),
        (Rule::Freestyle, ". X X X . O", &[]),
        (Rule::Freestyle, "O X X X X .", &[Four]),
        (Rule::Freestyle, ". X X . X X", &[Four]),
        (Rule::Freestyle, ". X X X X .", &[OpenFour]),
        (Rule::Freestyle, "X . X X X . X", &[DoubleFour]),
        (Rule::Freestyle, "X X X . X X", &[Four]),
        (Rule::Standard, "X X X . X X", &[]),
        (Rule::Caro, "O X X X X . O", &[]),
        (Rule::Freestyle, ". X X X . . . . O O . O .", &[OpenThree, BrokenThree]),
    ];
    for (rule, row, names) in cases {
        assert_eq!(names_in(rule, row), names, "{rule}: {row}");
    }
}

#[test]
fn moves_are_named_by_their_two_best_lines() {
    let made = |rule, moves| shapes::made_by(&position(rule, moves), Color::Black, point("h8"));
    assert_eq!(made(Rule::Freestyle, "f8a1g8c1h6e1h7g1"), Some(Name::DoubleThree));
    assert_eq!(made(Rule::Renju, "f8a1g8c1h6e1h7g1"), None);
    assert_eq!(made(Rule::Renju, "e8d8f8c1g8a1h6e1h7g1"), Some(Name::FourThree));
    assert_eq!(made(Rule::Freestyle, "e8d8f8c1g8a1h6h4h7g1h5o1"), Some(Name::DoubleFour));
    // The row could only become six.
    assert_eq!(made(Rule::Renju, "c8a1f8c1g8e1k8g1h6i1h7k1"), Some(Name::OpenThree));
    let crossing = shapes::threats(&position(Rule::Freestyle, "f8a1g8c1h6e5h7g1h8"));
    assert_eq!(
        (crossing[0].name, crossing[0].stones.len(), crossing.len()),
        (Name::DoubleThree, 5, 3)
    );
}

#[test]
fn a_four_three_is_explained() {
    let size = Size::new(11, 11).unwrap();
    let board = Board::from_moves(Rule::Freestyle, size, &points("d6c6e6a1f6k1g4a11g5k11"));
    let proof = proof_of(&board, true, 100_000).unwrap();
    let line = explain::line(&board, &proof.main_line());
    let texts: Vec<_> = line.iter().map(|remark| remark.text.as_str()).collect();
    let expected = [
        "makes a four-three",
        "must block the four",
        "makes an open four",
        "cannot stop every five",
        "makes five and wins",
    ];
    assert_eq!((&proof.main_line()[..2], &texts[..]), (&points("g6h6")[..], &expected[..]));
    assert_eq!(attack_of(&board, &Proof { tree: proof, plies: 5 }), Attack::Fours);
}

#[test]
fn a_forbidden_block_is_explained() {
    let board = position(Rule::Renju, "h8g6f6g5f7g4h7a1g2o15g8");
    let proof = proof_of(&board, true, 100_000).unwrap();
    let line = explain::line(&board, &proof.main_line());
    assert!(line[1].text.starts_with("cannot block: g7 is a forbidden double"), "{}", line[1].text);
    assert!(verify(&board, &proof).is_ok());
}

fn won_positions(seed: u64, side: i64, stones: usize) -> impl Iterator<Item = (Board, Tree)> {
    let (mut random, size) = (random(seed), Size::new(side, side).unwrap());
    let boards = (0..).map(move |n: usize| {
        tense(Rule::ALL[n % 5], size, stones + n % 2, Threats::FOUR | Threats::FIVE, &mut random)
    });
    // A first win is seldom quiet, and a shortest one often is.
    let solve = |(n, board)| Some((proof_of(&board, n % 3 == 0, 2000)?, board));
    let solved = boards.enumerate().filter_map(solve);
    solved.filter(|(proof, _)| proof.steps().len() >= 5).map(|(proof, board)| (board, proof))
}

#[test]
fn every_proof_holds_after_a_trip_through_sgf() {
    let (mut branching, mut quiet) = (0, 0);
    for (board, proof) in won_positions(1, 11, 16).take(400) {
        let text = record::sgf::write_tree(&Record::starting_at(&board), &proof);
        let read = record::read(text.as_bytes(), Overrides::default()).unwrap().remove(0);
        assert_eq!(verify(&read.record.start(), &read.tree()).err(), None, "{text}");
        branching += usize::from(proof.steps().len() > proof.main_line().len());
        quiet += usize::from(proof.steps().iter().any(|step| step.point.is_none()));
    }
    assert!(branching > 50 && quiet > 1, "{branching} {quiet}");
}

#[test]
fn a_proof_with_an_attack_changed_or_a_needed_branch_cut_fails() {
    let (mut random, mut cuts) = (random(2), 0);
    for (board, proof) in won_positions(3, 11, 22).take(200) {
        let steps = proof.steps();
        let rebuilt = |edit: &dyn Fn(usize) -> Option<Option<Point>>| {
            let mut tree = Tree::default();
            (0..steps.len())
                .for_each(|n| edit(n).into_iter().for_each(|p| tree.push(steps[n].ply, p)));
            tree
        };
        // An attack becomes a move that threatens nothing.
        let place = (0..proof.main_line().len()).step_by(2).choose(&mut random).unwrap();
        let mut there = board.clone();
        steps[..place].iter().for_each(|step| there.step(step.point));
        let threats = Threats::FIVE | Threats::FOUR | Threats::THREE;
        let idle = there.empty_points() - there.points_making(there.side(), threats);
        let is_unused = |p: &Point| steps.iter().all(|step| step.point != Some(*p));
        let Some(idle) = idle.into_iter().find(is_unused) else { continue };
        let changed = rebuilt(&|n| Some(if n == place { Some(idle) } else { steps[n].point }));
        assert!(verify(&board, &changed).is_err());

        // The last answer to the first move goes, if it needs more than an open four to beat.
        let attack_is_pure = steps.iter().all(|step| step.point.is_some());
        let last = steps.iter().rposition(|step| step.ply == 1).unwrap();
        if last > 1 && steps.len() - last > 6 && steps[last].point.is_some() && attack_is_pure {
            let refutation = verify(&board, &rebuilt(&|n| (n < last).then_some(steps[n].point)));
            let line = vec![steps[0].point, steps[last].point];
            assert_eq!(refutation, Err(VerifyError::Refuted { line, flaw: Flaw::Unanswered }));
            cuts += 1;
        }
    }
    assert!(cuts > 20, "{cuts}");
}

#[test]
fn a_quiet_threat_is_proven_through_a_pass_that_the_verifier_needs() {
    let mut boards = won_positions(1, 11, 16);
    let has_pass = |proof: &Tree| proof.steps().iter().any(|step| step.point.is_none());
    let (board, proof) = boards.find(|(_, proof)| has_pass(proof)).unwrap();
    let (mut without, mut skipped) = (Tree::default(), usize::MAX);
    for step in proof.steps() {
        if step.ply <= skipped {
            skipped = if step.point.is_none() { step.ply } else { usize::MAX };
            step.point.into_iter().for_each(|point| without.push(step.ply, Some(point)));
        }
    }
    assert_eq!(flaw_of(&board, &without), Flaw::Unanswered);
}

#[test]
fn the_verifier_accepts_no_line_that_exhaustive_play_refutes() {
    let (mut random, mut verdicts) = (random(4), [0; 2]);
    for round in 0..900 {
        let size = Size::new(7, 6).unwrap();
        let board =
            tense(Rule::ALL[round % 5], size, 26, Threats::FOUR | Threats::FIVE, &mut random);
        // The attacker plays its strongest threat, and the defender anything.
        let (mut after, mut line) = (board.clone(), Vec::new());
        while line.len() < 5 && after.winner().is_none() {
            let kinds = [Threats::FIVE, Threats::WINNING_FOUR, Threats::FOUR | Threats::THREE];
            let strongest = kinds.into_iter().filter(|_| line.len() % 2 == 0);
            let strongest =
                strongest.flat_map(|threats| after.points_making(after.side(), threats)).next();
            let point = strongest.or(after.empty_points().into_iter().choose(&mut random)).unwrap();
            after.play(point);
            line.push(point);
        }
        if after.winner() == Some(board.side()) {
            let holds = verify(&board, &line.into_iter().collect()).is_ok();
            assert!(
                !holds || wins_within(&SlowBoard::of(&board), board.side(), 7),
                "round {round}"
            );
            verdicts[usize::from(holds)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 25), "{verdicts:?}");
}

#[test]
fn the_verifier_names_each_flaw() {
    let flaw =
        |rule, moves, line| flaw_of(&position(rule, moves), &points(line).into_iter().collect());
    let threes = "f8a1g8c1h6e1h7o15";
    assert_eq!(flaw(Rule::Freestyle, threes, ""), Flaw::Empty);
    assert_eq!(flaw(Rule::Freestyle, threes, "f8"), Flaw::Occupied);
    assert_eq!(flaw(Rule::Renju, threes, "h8i8h9h10h5"), Flaw::Forbidden);
    assert_eq!(flaw(Rule::Freestyle, threes, "h8i8h9"), Flaw::Unfinished);
    // White's fours on the first row are not answered.
    assert_eq!(flaw(Rule::Freestyle, threes, "h8i8h9h10h5"), Flaw::Unanswered);
    assert_eq!(flaw(Rule::Freestyle, "d8c8e8a1f8c1g8e1", "o15o1h8"), Flaw::Unanswered);
    assert_eq!(flaw(Rule::Freestyle, "f8a1g8b1h8c1o9d1", "i8a9j8"), Flaw::DefenderWins);
}

/// Whether the attacker makes five after `attack`, with every defence played out. Its next moves
/// are a five, else a four that nothing stops, else the next of `plan`.
fn wins_by_plan(board: &mut Board, attack: Point, plan: Option<&[Point]>) -> bool {
    let side = board.side();
    board.play(attack);
    let defences = board.empty_points();
    let is_safe = !board.can_make(!side, Threats::FIVE) && !defences.is_empty();
    let wins = is_safe
        && defences.into_iter().all(|defence| {
            board.play(defence);
            let wins = board.can_make(side, Threats::FIVE)
                || plan.is_some_and(|plan| {
                    let mut fours = board.points_making(side, Threats::FOUR).into_iter();
                    fours.any(|four| wins_by_plan(board, four, None))
                        || plan.split_first().is_some_and(|(&next, rest)| {
                            board.is_empty(next) && wins_by_plan(board, next, Some(rest))
                        })
                });
            board.undo();
            wins
        });
    board.undo();
    wins
}

/// A line in which the defender always passes.
fn with_passes(attacks: &[Point]) -> Tree {
    let mut tree = Tree::default();
    let steps = attacks.iter().flat_map(|&attack| [Some(attack), None]);
    steps.enumerate().for_each(|(ply, step)| tree.push(ply, step));
    tree
}

#[test]
fn relevance_zones_change_no_verdict() {
    let (mut random, size, mut verdicts) = (random(6), Size::new(9, 8).unwrap(), [0; 2]);
    for round in 0..2400 {
        let rule = [Rule::Freestyle, Rule::Standard, Rule::Caro, Rule::ExactCaro][round % 4];
        // Black has many stones and no four. White's few are what passes could turn into a five.
        let mut board = Board::from_moves(rule, size, &[]);
        for turn in 0..2 * (14 + round % 12) {
            let calm = board.empty_points() - board.points_making(board.side(), Threats::FOUR);
            let moves = turn % 2 == 0 || turn < 2 * (round % 11);
            board.step(calm.into_iter().choose(&mut random).filter(|_| moves));
        }
        // An idle move or two, and then a three.
        let threes = board.points_making(Color::Black, Threats::DOUBLE_THREE | Threats::THREE);
        let Some(three) = threes.into_iter().choose(&mut random) else { continue };
        let mut idle = board.empty_points() - board.points_making(Color::Black, Threats::FOUR);
        idle.remove(three);
        let mut attacks = idle.into_iter().sample(&mut random, round / 4 % 3);
        attacks.push(three);
        let holds = verify(&board, &with_passes(&attacks)).is_ok();
        // After a real pass the next move of the line must be played, and must win.
        let wins = (0..attacks.len()).all(|next| {
            let is_five = board.threats(Color::Black, attacks[next]).has(Threats::FIVE);
            let wins =
                !is_five && wins_by_plan(&mut board, attacks[next], Some(&attacks[next + 1..]));
            board.play(attacks[next]);
            board.pass();
            wins
        });
        assert_eq!(holds, wins, "round {round}");
        verdicts[usize::from(holds)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
}

#[test]
fn the_longest_proof_fits_the_stack() {
    // The points left out, a knight's move apart, break every five.
    let board = Board::from_moves(Rule::Freestyle, Size::new(22, 22).unwrap(), &[]);
    let attacks: Vec<_> = board.size().points().filter(|p| (p.x() + 2 * p.y()) % 5 > 0).collect();
    let result =
        crate::proof::verify(&board, &with_passes(&attacks), 10_000, &StopSignal::default());
    assert!(result.is_err());
}

#[test]
fn text_from_a_file_stays_text_in_the_page() {
    let mut game = game("h8i9");
    game.names = ["</script><img src=x>".into(), "// script <!--".into()];
    let html =
        page::html(&game, &review(&mut engine(), &game, &Effort::of_nodes(100), || {}).unwrap());
    assert!(!html.contains("<img") && !html.contains("<!--"));
    let data = html.split_once("application/json\">").unwrap().1.split_once("</script>").unwrap().0;
    let data: serde_json::Value = serde_json::from_str(data).unwrap();
    assert_eq!(
        data["data"]["names"],
        serde_json::json!({"black": game.names[0], "white": game.names[1]})
    );
}
