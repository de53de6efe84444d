use rand::RngExt;
use rand::seq::IteratorRandom;

use super::model::Model;
use super::network::BUILT_IN_WEIGHTS;
use super::*;
use crate::game::Cell::{Black, Dead, Empty, White};
use crate::game::testing::*;
use crate::game::{
    Board, Color, Direction, Lines, Point, Rule, Score, ShapePair, Simd, Size, Threats,
};

fn judge(evaluator: &mut Evaluator, board: &Board) -> ([Evaluation; 2], ScoredMoves) {
    let mut moves = ScoredMoves::new();
    evaluator.policy(board, board.empty_points(), &mut moves);
    ([evaluator.evaluate(board), evaluator.judge(board, &mut ScoredMoves::new())], moves)
}

fn judge_afresh(board: &Board) -> ([Evaluation; 2], ScoredMoves) {
    judge(&mut Evaluator::new(&Network::built_in(), board), board)
}

#[test]
fn lazy_updates_match_a_rebuild_in_every_instruction_set() {
    let mut random = random(6);
    let mut wild = Model::zero();
    wild.values_mut().fill_with(|| random.random_range(-9.0..9.0));
    // Wild weights drive every sum to its limits, where the versions could most easily part.
    let models = [Model::decode(BUILT_IN_WEIGHTS).unwrap(), wild];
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
fn a_codebook_holds_the_trainers_lines_in_every_instruction_set() {
    let model = Model::decode(BUILT_IN_WEIGHTS).unwrap();
    for (rule, side) in [(Rule::Freestyle, Color::Black), (Rule::Renju, Color::White)] {
        let variant = patterns::Variant::new(rule, side);
        let lines = |pattern| {
            let mapped = model.mapping.run(variant, pattern);
            mapped.lines.map(|line| line.map(|value| mapping::line_steps(value, mapped.ceiling)))
        };
        let expected: Vec<_> = (0..variant.pattern_index().count()).flat_map(lines).collect();
        for simd in Simd::available() {
            let network = Network::from(model.clone());
            let built = &network.variant(variant, simd).0.0[..expected.len()];
            assert!(built.iter().map(|line| &line.0).eq(&expected), "{rule} {simd:?}");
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
    let points = ["c8", "a8", "d8", "f8", "h8", "d10"].map(point);
    let shapes = |_, direction| ShapePair(if direction == Direction::Row { 0x21 } else { 0x33 });
    let mut graph = links::Graph::default();
    graph.link(&points, &lines, shapes);
    let own = graph.links().iter().filter(|links| links.hearer == 0);
    let found = own.flat_map(|links| links.senders.into_iter().zip(links.kinds));
    let found = found.map(|(sender, kind)| (points[usize::from(sender / 4)], kind % 4, kind / 4));
    let expected = [(point("a8"), 1, 0x01), (point("d8"), 0, 0x21), (point("f8"), 2, 0x20)];
    assert_eq!(found.filter(|&(.., shapes)| shapes != 0).collect::<Vec<_>>(), expected);
}

#[test]
fn a_last_move_lies_the_same_way_from_all_its_mirror_images() {
    let way = |last, move_| links::last_move_inputs(&[point(last)], point(move_))[0];
    assert_eq!(["i10", "j9", "g6", "f9"].map(|move_| way("h8", move_)), [4; 4]);
    // The ends of neighbouring rows are far apart, though their indices are near.
    assert_eq!([way("h8", "l12"), way("h8", "m8"), way("o1", "a2")], [14, 0, 0]);
}

#[test]
fn the_likeliest_moves_are_kept_but_no_part_of_a_tie() {
    let kept = |logits: &[i32], most| {
        let scored = |(point, &logit)| ScoredMove::new(point, logit);
        let mut moves = Size::FIFTEEN.points().zip(logits).map(scored).collect();
        scored::keep_likeliest(&mut moves, most);
        moves.iter().map(|scored| scored.logit()).collect::<Vec<_>>()
    };
    let logits = [-9000, 7, 9000, -3, 7, 8];
    assert_eq!(
        [2, 3, 4].map(|most| kept(&logits, most)),
        [&[9000, 8][..], &[9000, 8], &[7, 9000, 7, 8]]
    );
    assert_eq!(kept(&logits, 6), logits);
    assert_eq!(kept(&Vec::from_iter(-100..100), 2), [98, 99]);
}

#[test]
fn the_built_in_weights_know_a_won_position_and_its_move() {
    for rule in Rule::ALL {
        for Evaluation { value, .. } in judge_afresh(&position(rule, "h8a1i8o1h9a15")).0 {
            assert!(value > Score::estimate(600), "{rule}: {value}");
        }
        let (_, moves) = judge_afresh(&position(rule, "h8h7i8a1j8"));
        let best = moves.iter().max().unwrap().point();
        assert!([point("g8"), point("k8")].contains(&best), "{rule}: {best}");
    }
}

#[test]
fn bad_weights_are_refused_by_cause() {
    let good = Model::decode(BUILT_IN_WEIGHTS).unwrap().encode();
    assert!(good == BUILT_IN_WEIGHTS);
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
    assert_eq!(refusal(&altered(8, 5)), Some(BadWeights::Version(5)));
    assert_eq!(refusal(&altered(12, u32::MAX)), Some(BadWeights::Damaged));
    assert_eq!(refusal(&altered(good.len() - 8, f32::NAN.to_bits())), Some(BadWeights::NotFinite));
}

/// A file of version 4 with these lines in its index, and the weights 1, 2, 3 and so on.
fn weights_file(index: &str, weights: u16) -> Vec<u8> {
    let length = (index.len() as u32).to_le_bytes();
    let mut bytes = [b"KAYA-NET\x04\0\0\0", &length[..], index.as_bytes()].concat();
    bytes.extend((1..=weights).flat_map(|weight| f32::from(weight).to_le_bytes()));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

#[test]
fn a_smaller_shape_is_filled_up_with_zeros_and_a_larger_is_refused() {
    let model = Model::decode(&weights_file("head.second 2 2\nblock1.update 1 1\n", 5)).unwrap();
    let [first, .., bias] = model.head.second;
    assert_eq!((&first[..3], &bias[..3]), (&[1.0, 2.0, 0.0][..], &[3.0, 4.0, 0.0][..]));
    assert_eq!(model.blocks[1].update[0][0], 5.0);
    assert_eq!(model.values().iter().sum::<f32>(), 15.0);

    let refusal = |index, weights| Model::decode(&weights_file(index, weights)).err().unwrap();
    assert_eq!(refusal("head.value 1 2\n", 2), BadWeights::Shape("head.value".into()));
    assert_eq!(refusal("head.value 999 1\n", 999), BadWeights::Shape("head.value".into()));
    assert_eq!(refusal("block99.send 1 1\n", 1), BadWeights::Shape("block99.send".into()));
    assert_eq!(refusal("head.value 0 1\n", 0), BadWeights::Shape("head.value 0 1".into()));
    assert_eq!([0, 2].map(|n| refusal("head.value 1 1\n", n)), [const { BadWeights::Damaged }; 2]);
}
