//! Checks against outside collections of cases, which are not part of the repository.
//! `docs/measurements.md` gives their format and the command.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use crate::arena::referee::Referee;
use crate::arena::result::Reason;
use crate::game::{Board, Color, Foul, Point, Rule, Size, Threats, parse_points};

struct Case {
    fields: HashMap<String, String>,
    board: Board,
}

impl Case {
    fn parse(line: &str) -> Self {
        let pairs = line.split_whitespace().map(|field| field.split_once('=').unwrap());
        let fields: HashMap<_, _> = pairs.map(|(key, value)| (key.into(), value.into())).collect();
        let field = |key: &str| fields.get(key).map_or("-", String::as_str);
        let side = field("size").parse().unwrap();
        let size = Size::new(side, side).unwrap();
        let rule = match field("rule") {
            "caro8" => Rule::Caro,
            "caro9" => Rule::ExactCaro,
            name => Rule::ALL.into_iter().find(|rule| rule.name() == name).unwrap(),
        };
        let points = |key| parse_points(field(key).trim_matches('-'), size).unwrap().into_iter();
        let stones = (points("pos").enumerate().map(|(n, point)| (point, Color::after(n))))
            .chain(points("black").map(|point| (point, Color::Black)))
            .chain(points("white").map(|point| (point, Color::White)));
        let side = if field("side") == "black" { Color::Black } else { Color::White };
        let board = Board::set_up(rule, size, stones.map(|(p, color)| (p, color.into())), side);
        Self { fields, board }
    }

    fn point(&self) -> Point {
        parse_points(&self.fields["move"], self.board.size()).unwrap()[0]
    }

    fn foul(&self, point: Point) -> Option<&'static str> {
        self.board.foul(self.board.side(), point).map(|foul| match foul {
            Foul::Overline => "overline",
            Foul::DoubleFour => "44",
            Foul::DoubleThree => "33",
        })
    }
}

fn cases(file: &str) -> Vec<Case> {
    let folder = PathBuf::from(std::env::var_os("KAYA_TACTICS").expect("KAYA_TACTICS is not set"));
    let cases: Vec<_> =
        std::fs::read_to_string(folder.join(file)).unwrap().lines().map(Case::parse).collect();
    println!("{file}: {} cases", cases.len());
    assert!(!cases.is_empty());
    cases
}

#[test]
#[ignore = "needs KAYA_TACTICS"]
fn rules() {
    for case in cases("renju-fouls.txt") {
        let (foul, id) = (case.foul(case.point()), &case.fields["id"]);
        assert_eq!(foul.is_some(), case.fields["expect"] == "forbidden", "{id}");
        assert!(case.fields.get("kind").is_none_or(|kind| Some(kind.as_str()) == foul), "{id}");
    }
    for case in cases("renju-foul-boards.txt") {
        let points = case.board.empty_points().into_iter();
        let mut found: Vec<_> =
            points.filter_map(|p| Some(format!("{p}:{}", case.foul(p)?))).collect();
        let mut listed: Vec<_> =
            case.fields["forbidden"].split(',').filter(|f| *f != "-").collect();
        found.sort();
        listed.sort();
        assert_eq!(found, listed, "{}", case.fields["id"]);
    }
    for case in cases("game-ends.txt") {
        let (side, point) = (case.board.side(), case.point());
        let five = case.board.threats(side, point).has(Threats::FIVE);
        let result = match five.then_some(side).or(case.foul(point).map(|_| !side)) {
            Some(Color::Black) => "black_wins",
            Some(Color::White) => "white_wins",
            None => "no_win",
        };
        assert_eq!(result, case.fields["expect"], "{}", case.fields["id"]);
    }
}

#[test]
#[ignore = "needs KAYA_GAMES"]
fn referee() {
    let folder = PathBuf::from(std::env::var_os("KAYA_GAMES").expect("KAYA_GAMES is not set"));
    let index = std::fs::read_to_string(folder.join("psq.tsv")).unwrap();
    let mut endings = BTreeMap::<_, u32>::new();
    for row in index.lines().skip(1) {
        let [file, size, rule, length, label, winner] = row.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{row}");
        };
        let rule = if rule == "caro5" { Rule::ExactCaro } else { rule.parse().unwrap() };
        let mut referee = Referee::new(rule, size.parse().unwrap(), None);
        let psq = std::fs::read(folder.join("psq").join(file)).unwrap();
        let point = |line: &str| {
            let mut numbers = line.split(',').map(|number| number.trim().parse::<i64>().ok());
            numbers.next()?.zip(numbers.next()?)
        };
        let moves: Vec<_> =
            String::from_utf8_lossy(&psq).lines().skip(1).map_while(point).collect();
        assert_eq!(moves.len().to_string(), length, "{file}");
        let end = (1..).zip(&moves).find_map(|(n, (x, y))| Some((n, referee.play(x - 1, y - 1)?)));
        let expected = match label {
            "black_five" | "white_five" => Some(Reason::Five),
            "board_full" => Some(Reason::BoardFull),
            "draw_200" => Some(Reason::MoveLimit),
            "occupied_point" => Some(Reason::IllegalMove),
            // These records stop before the game is over.
            _ => None,
        };
        // Where the source names no winner, the label tells whose five it is.
        let winner = if winner == "-" { label.trim_end_matches("_five") } else { winner };
        if label == "black_block_forbidden" {
            let board = Board::from_moves(rule, size.parse().unwrap(), referee.moves());
            let block =
                board.points_making(Color::White, Threats::FIVE).into_iter().next().unwrap();
            let ending = referee.play(block.x() as i64, block.y() as i64).unwrap();
            assert_eq!(
                (ending.reason, ending.winner),
                (Reason::Foul, Some(Color::White)),
                "{file}"
            );
        }
        let winner =
            [("black", Color::Black), ("white", Color::White)].into_iter().find(|w| w.0 == winner);
        let found = end.map(|(n, ending)| (n, ending.reason, ending.winner));
        assert_eq!(
            found,
            expected.map(|reason| (moves.len(), reason, winner.map(|w| w.1))),
            "{file}"
        );
        *endings.entry(label).or_default() += 1;
    }
    println!("{endings:?}");
    assert!(!endings.is_empty());
}
