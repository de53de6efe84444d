use rand::RngExt;
use rand::seq::IteratorRandom;

use super::model::Model;
use super::*;
use crate::game::Cell::{Black, Dead, Empty, White};
use crate::game::testing::*;
use crate::game::{Board, Direction, Lines, Point, Rule, Score, ShapePair, Simd, Size, Threats};

fn judge(evaluator: &mut Evaluator, board: &Board) -> (Evaluation, ScoredMoves) {
    let mut moves = ScoredMoves::new();
    evaluator.policy(board, board.empty_points(), Precision::FULL, &mut moves);
    (evaluator.evaluate(board), moves)
}

fn judge_afresh(board: &Board) -> (Evaluation, ScoredMoves) {
    judge(&mut Evaluator::new(&Network::built_in(), board), board)
}

#[test]
fn lazy_updates_match_a_rebuild_in_every_instruction_set() {
    let mut random = random(6);
    let mut wild = Model::zero();
    wild.values_mut().fill_with(|| random.random_range(-9.0..9.0));
    // Wild weights drive every sum to its limits, where the versions could most easily part.
    let models = [Box::new(*Network::built_in().model()), wild];
    for (model, simd) in models.iter().flat_map(|model| Simd::available().map(move |s| (model, s)))
    {
        let (fast, portable) = (Network::from(model.clone()), Network::from(model.clone()));
        for (rule, side) in Rule::ALL.into_iter().zip([22, 5, 15, 11, 20]) {
            let mut mix = vec![Empty; 30];
            mix.extend([Black, Black, White, White, Dead]);
            let size = Size::new(side, side).unwrap();
            let mut board = scatter(rule, size, &mix, &mut random).with_simd(simd);
            let mut evaluator = Evaluator::new(&fast, &board);
            for _ in 0..300 {
                let next = board.empty_points().into_iter().choose(&mut random);
                match next.filter(|_| board.moves().is_empty() || random.random_ratio(3, 5)) {
                    Some(point) => board.play(point),
                    None => board.undo(),
                }
                if random.random_ratio(1, 3) {
                    let slow = board.clone().with_simd(Simd::Portable);
                    let expected = judge(&mut Evaluator::new(&portable, &slow), &slow);
                    assert_eq!(judge(&mut evaluator, &board), expected, "{rule} {simd:?}");
                }
            }
        }
    }
}

#[test]
fn turned_and_mirrored_positions_are_worth_the_same() {
    let mut random = random(7);
    for rule in Rule::ALL {
        let stones = tense(rule, Size::FIFTEEN, 25, Threats::FIVE, &mut random).moves().to_vec();
        // Played one by one, so that the policy refinement knows the last moves.
        let replay = |image: fn(Point) -> Point| {
            let mut board = Board::from_moves(rule, Size::FIFTEEN, &[]);
            stones.iter().for_each(|&point| board.play(image(point)));
            board
        };
        let board = replay(|point| point);
        for image in [|p: Point| Point::new(p.y(), p.x()), |p: Point| Point::new(14 - p.x(), p.y())]
        {
            let turned = replay(image);
            let ((value, moves), (turned_value, turned_moves)) =
                (judge_afresh(&board), judge_afresh(&turned));
            assert_eq!(value, turned_value);
            for scored in moves {
                assert!(
                    turned_moves.contains(&ScoredMove::new(image(scored.point()), scored.logit()))
                );
            }
        }
    }
}

#[test]
fn a_stone_cuts_only_the_other_colour_off_from_a_link() {
    // The move is on c8, in the row `. X * . O . X`, and the edge is just beyond.
    let mut lines = Lines::new(Size::FIFTEEN);
    for (stone, cell) in [("b8", Black), ("e8", White), ("g8", Black)] {
        lines.toggle(point(stone), cell);
    }
    let line = |direction| {
        let shapes = ShapePair(if direction == Direction::Row { 0x21 } else { 0 });
        (lines.window(point("c8"), direction), shapes)
    };
    let found = links::links(point("c8"), line).map(|link| (link.point, link.gap, link.shapes.0));
    let expected = [(point("a8"), 1, 0x01), (point("d8"), 0, 0x21), (point("f8"), 2, 0x20)];
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[test]
fn the_built_in_weights_know_a_won_position_and_its_move() {
    for rule in Rule::ALL {
        let score = judge_afresh(&position(rule, "h8a1i8o1h9a15")).0.value;
        assert!(score > Score::estimate(600), "{rule}: {score}");
        let (_, moves) = judge_afresh(&position(rule, "h8h7i8a1j8"));
        let best = moves.iter().max().unwrap().point();
        assert!([point("g8"), point("k8")].contains(&best), "{rule}: {best}");
    }
}

#[test]
fn bad_weights_are_refused_by_cause() {
    let good = Network::built_in().model().encode();
    assert_eq!(good, include_bytes!("../../weights/kaya.net"));
    let refusal = |bytes: &[u8]| Model::decode(bytes).err();
    let altered = |at: usize, word: u32| {
        let mut bytes = good[..good.len() - 4].to_vec();
        bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
        [&bytes[..], &crc32fast::hash(&bytes).to_le_bytes()].concat()
    };
    assert_eq!(refusal(b""), Some(BadWeights::Foreign));
    assert_eq!(refusal(b"PK\x03\x04 some other file"), Some(BadWeights::Foreign));
    for length in [8, 13, 16, 40, good.len() - 1] {
        assert_eq!(refusal(&good[..length]), Some(BadWeights::Damaged), "{length}");
    }
    assert_eq!(refusal(&[&good[..], b"\n"].concat()), Some(BadWeights::Damaged));
    assert_eq!(refusal(&altered(8, 4)), Some(BadWeights::Version(4)));
    assert!(matches!(refusal(&altered(20, 7)), Some(BadWeights::Shape(shape)) if shape[2] == 7));
    assert_eq!(refusal(&altered(400, f32::NAN.to_bits())), Some(BadWeights::NotFinite));
}
