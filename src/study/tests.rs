use rand::seq::IteratorRandom;

use super::review::{Fault, review};
use super::shapes::{self, Name};
use super::solution::{Quest, Solution, attack_of, solve};
use super::verify::{Flaw, Refutation};
use super::*;
use crate::eval::Network;
use crate::game::testing::*;
use crate::game::{Board, Color, Point, Rule, Size, Threats, Tree, parse_points};
use crate::record::{self, Overrides, Record};
use crate::search::{Engine, Resources};
use crate::threat::referee::wins_within;
use crate::threat::{Attack, Proof};

fn engine() -> Engine {
    Engine::new(Network::built_in(), Resources { table_bytes: 1 << 20, threads: 1 })
}

fn proof_of(board: &Board, shortest: bool, nodes: u64) -> Option<Tree> {
    let quest = Quest { only_fours: false, shortest };
    match solve(&mut engine(), board, quest, &Effort::of_nodes(nodes)) {
        Solution::Win { proof, .. } => Some(proof.tree),
        _ => None,
    }
}

fn verify(board: &Board, proof: &Tree) -> Result<usize, Refutation> {
    super::verify::verify(board, proof, &Interrupt::default())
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
    shapes::figures(&board).into_iter().map(|figure| figure.name).collect()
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
    let crossing = shapes::figures(&position(Rule::Freestyle, "f8a1g8c1h6e5h7g1h8"));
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
    let solved = boards.filter_map(|board| Some((proof_of(&board, false, 2000)?, board)));
    solved.filter(|(proof, _)| proof.steps().len() >= 5).map(|(proof, board)| (board, proof))
}

#[test]
fn every_proof_holds_after_a_trip_through_sgf() {
    let (mut branching, mut quiet) = (0, 0);
    for (board, proof) in won_positions(1, 11, 16).take(400) {
        let text = record::sgf::write_tree(&Record::starting_at(&board), &proof);
        let read = record::read(text.as_bytes(), Overrides::default()).unwrap().remove(0);
        assert_eq!(verify(&read.record.start(), &read.tree).err(), None, "{text}");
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
            assert_eq!(refutation, Err(Refutation { line, flaw: Flaw::Unanswered }));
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
    assert_eq!(verify(&board, &without).unwrap_err().flaw, Flaw::Unanswered);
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
    let flaw = |rule, moves, line| {
        verify(&position(rule, moves), &points(line).into_iter().collect()).unwrap_err().flaw
    };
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

#[test]
fn a_review_finds_the_missed_win_and_the_losing_move() {
    // White ignores a three, Black lets it go, and White then ignores it again.
    let review =
        review(&mut engine(), &game("h8h7i8i6j8a1o15a15k8l8g8"), &Effort::of_nodes(5000), || {});
    let faults: Vec<_> = review.moves.iter().map(|step| step.fault()).collect();
    assert_eq!((review.winner, faults[6]), (Some(Color::Black), Some(Fault::MissedWin)));
    assert!(review.moves[6].in_words().starts_with("Misses a win in 2 with "));
    let losing = review.moves.iter().position(|step| step.lost_the_game);
    assert!(matches!(losing, Some(1 | 3 | 5 | 7)), "{losing:?}");
    assert_eq!((review.moves[10].black_percent(), faults[10]), (100, None));
}

#[test]
fn a_review_ends_where_the_game_does() {
    let mut game = game("f8a1g8c1h6e5h7g1h8a9");
    game.rule = Some(Rule::Renju);
    let review = review(&mut engine(), &game, &Effort::of_nodes(2000), || {});
    assert_eq!((review.moves.len(), review.winner), (9, Some(Color::White)));
    assert!(review.moves[8].lost_the_game);
    assert!(review.moves[8].in_words().starts_with("A forbidden double three. "));
}

#[test]
fn text_from_a_file_stays_text_in_the_page() {
    let mut game = game("h8i9");
    game.names = ["</script><img src=x>".into(), "// script <!--".into()];
    let html = page::html(&game, &review(&mut engine(), &game, &Effort::of_nodes(100), || {}));
    assert!(!html.contains("<img") && !html.contains("<!--"));
    let data = html.split_once("application/json\">").unwrap().1.split_once("</script>").unwrap().0;
    let data: serde_json::Value = serde_json::from_str(data).unwrap();
    assert_eq!(
        data["data"]["names"],
        serde_json::json!({"black": game.names[0], "white": game.names[1]})
    );
}
