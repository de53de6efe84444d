use rand::RngExt;
use rand::seq::IteratorRandom;

use super::Cell::{Black, Dead, Empty, White};
use super::testing::*;
use super::*;
use crate::game::Simd;

/// Everything that the board keeps incrementally, or sweeps.
fn state(board: &Board) -> impl PartialEq + std::fmt::Debug + use<> {
    let by_color = Color::BOTH.map(|color| {
        let points: Vec<_> = (board.size().points())
            .map(|p| (board.cell(p), board.shapes(color, p), board.threats(color, p)))
            .collect();
        let flags = [0, 1, 2, 3, 4, 5, 6, 7].map(|bit| Threats(1 << bit));
        (points, flags.map(|flag| (board.can_make(color, flag), board.points_making(color, flag))))
    });
    (board.side(), board.empty_points(), by_color)
}

fn rebuilt(board: &Board) -> Board {
    let cells = board.size().points().map(|point| (point, board.cell(point)));
    Board::set_up(
        board.rule(),
        board.size(),
        cells.filter(|&(_, cell)| cell != Empty),
        board.side(),
    )
}

#[test]
fn play_and_undo_match_a_rebuild_in_every_instruction_set() {
    let mut random = random(1);
    let sides = [(5, 5), (22, 22), (5, 22), (22, 6), (16, 11), (17, 20), (15, 15)];
    for (rule, (width, height)) in Rule::ALL.into_iter().flat_map(|rule| sides.map(|s| (rule, s))) {
        let size = Size::new(width, height).unwrap();
        let mut mix = vec![Empty; 12];
        mix.extend([Black, Black, White, White, Dead]);
        let mut fast = scatter(rule, size, &mix, &mut random);
        let mut portable = fast.clone().with_simd(Simd::Portable);
        for _ in 0..120 {
            let next = fast.empty_points().into_iter().choose(&mut random);
            match next.filter(|_| fast.moves().is_empty() || random.random_ratio(2, 3)) {
                Some(point) => [&mut fast, &mut portable].map(|board| board.play(point)),
                None => [&mut fast, &mut portable].map(Board::undo),
            };
            let fresh = rebuilt(&fast);
            assert_eq!(state(&fast), state(&fresh), "{rule} {size}");
            assert_eq!(state(&portable), state(&fresh), "{rule} {size}");
            assert_eq!(fast.key(), fresh.key());
            let stones: Vec<_> = size.points().filter(|&point| !fast.is_empty(point)).collect();
            let is_near = |point: &Point| stones.iter().any(|stone| stone.distance(*point) <= 2);
            assert_eq!(
                fast.points_near_stones(),
                fast.empty_points().into_iter().filter(is_near).collect()
            );
        }
    }
}

#[test]
fn fives_and_fouls_match_the_slow_rules() {
    let mut random = random(2);
    let mixes: [&[Cell]; 3] = [
        &[Empty, Empty, Empty, Empty, Empty, Empty, Empty, Black, Black, Black],
        &[Empty, Empty, Empty, Empty, Empty, Black, Black, Black, White],
        &[Empty, Empty, Black, Black, White, White, White, White, White, Dead],
    ];
    let (mut fives, mut double_threes, mut false_threes) = (0, 0, 0);
    for round in 0..1500 {
        let rule = if round % 2 == 0 { Rule::Renju } else { Rule::ALL[round / 2 % 5] };
        let size = Size::new(random.random_range(7..13), 9).unwrap();
        let board = scatter(rule, size, mixes[round % 3], &mut random);
        let slow = SlowBoard::of(&board);
        for (point, color) in
            board.empty_points().into_iter().flat_map(|p| Color::BOTH.map(|c| (p, c)))
        {
            let (wins, foul) = (slow.wins(point, color), slow.foul(point, color));
            assert_eq!(board.threats(color, point).has(Threats::FIVE), wins, "{point} on\n{slow}");
            assert_eq!(board.foul(color, point), foul, "{point} on\n{slow}");
            let threes = board.shapes(color, point).into_iter().filter(|s| s.is_open_three());
            fives += u32::from(wins);
            double_threes += u32::from(foul == Some(Foul::DoubleThree));
            false_threes +=
                u32::from(rule.has_fouls(color) && threes.count() > 1 && foul.is_none());
        }
    }
    assert!(fives > 500 && double_threes > 300 && false_threes > 100, "too few cases were met");
}

/// The shape that Black makes on the `*` of one row.
fn shape(rule: Rule, row: &str) -> Shape {
    let (board, marked) = diagram(rule, Color::Black, &[row]);
    board.shapes(Color::Black, marked[0])[0]
}

#[test]
fn shapes_follow_the_rule() {
    use Shape::*;
    // Freestyle, standard, renju, caro, exact caro.
    let cases = [
        (". X X * X X . .", [Five, Five, Five, Five, Five]),
        (". X X * X X X .", [Five, Dead, Overline, Five, Dead]),
        ("O X X * X X O", [Five, Five, Five, Dead, Dead]),
        ("O X X * X X X O", [Five, Dead, Overline, Five, Dead]),
        ("X X * X X O", [Five, Five, Five, Five, Five]),
        ("# X X * X X O", [Five, Five, Five, Five, Five]),
        ("O . X X X * . . .", [OpenFour, OpenFour, OpenFour, Four, Four]),
        (". X . X * X . X .", [OpenFour, OpenFour, TwoFours, OpenFour, OpenFour]),
        (". . . X X * . . .", [WideThree, WideThree, WideThree, WideThree, WideThree]),
        (". . . X . X * . . .", [OpenThree, OpenThree, OpenThree, OpenThree, OpenThree]),
        ("# X X * . #", [Dead, Dead, Dead, Dead, Dead]),
    ];
    for (row, expected) in cases {
        assert_eq!(Rule::ALL.map(|rule| shape(rule, row)), expected, "{row}");
    }
}

#[test]
fn renju_fouls_of_known_positions() {
    let cases = [
        ("f8a1g8c1h6e1h7g1", Some(Foul::DoubleThree)),
        ("e8a1g8c1i8e1k8g1", Some(Foul::DoubleFour)),
        // One three cannot become a straight four.
        ("c8a1f8c1g8e1k8g1h6i1h7k1", None),
        // A five wins although it also makes an overline.
        ("d8a1e8c1f8e1g8g1h5i1h6k1h7m1h9o1h10a15", None),
    ];
    for (moves, expected) in cases {
        assert_eq!(
            position(Rule::Renju, moves).foul(Color::Black, point("h8")),
            expected,
            "{moves}"
        );
    }
}

#[test]
fn keys_tell_rules_sizes_and_sides_apart() {
    let key =
        |rule, side, color| Board::set_up(rule, Size::new(side, 15).unwrap(), [], color).key();
    let base = key(Rule::Freestyle, 15, Color::Black);
    assert_ne!(base, key(Rule::Standard, 15, Color::Black));
    assert_ne!(base, key(Rule::Freestyle, 16, Color::Black));
    assert_ne!(base, key(Rule::Freestyle, 15, Color::White));
}

#[test]
fn reads_pos_notation() {
    let read = |text| parse_points(text, Size::FIFTEEN).map_err(|error| error.to_string());
    assert_eq!(
        read(" h8 O15a1 "),
        Ok(vec![Point::new(7, 7), Point::new(14, 14), Point::new(0, 0)])
    );
    assert_eq!(read("h8p1"), Err("p1 is off the 15x15 board".into()));
    assert_eq!(read("a0"), Err("a0 is off the 15x15 board".into()));
    assert_eq!(read("h8é9"), Err("expected a point such as h8, found \"é9\"".into()));
}
