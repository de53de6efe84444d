use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};

use super::*;
use crate::game::testing::{Random, random};
use crate::game::{Color, Point, Rule, Size, Tree};

fn read_all(bytes: impl AsRef<[u8]>) -> Result<Vec<Reading>, String> {
    read(bytes.as_ref(), Overrides::default()).map_err(|error| format!("{error:#}"))
}

fn one(bytes: impl AsRef<[u8]>) -> Record {
    let mut readings = read_all(bytes).unwrap();
    assert_eq!(readings.len(), 1);
    readings.remove(0).record
}

fn moves(bytes: impl AsRef<[u8]>) -> Vec<String> {
    read_all(bytes).unwrap().iter().map(|reading| pos(&points(&reading.record))).collect()
}

fn points(record: &Record) -> Vec<Point> {
    record.points().into_iter().flatten().collect()
}

fn sample() -> Record {
    let last = Move { milliseconds: 250, ..Point::new(19, 14).into() };
    Record {
        title: "7".into(),
        date: "2027-01-02".into(),
        rule: Some(Rule::Renju),
        names: ["3,4".into(), r#"a]b\"c"#.into()],
        moves: vec![Point::new(0, 0).into(), last],
        result: Some(Finish { winner: Some(Color::White), forfeit: Some(Forfeit::Time) }),
        comment: "time: [late]".into(),
        ..Record::new(Size::new(20, 15).unwrap())
    }
}

#[test]
fn a_name_is_never_a_psq_move() {
    let lines = ["Piskvorky 20x15, 11:11, 0", "1,1,0", "20,15,250", "_3,4", r#"a]b\"c"#, "15", ""];
    assert_eq!(psq::write(&sample()), lines.join("\r\n"));
}

#[test]
fn text_stays_text_in_sgf() {
    let expected = r#"SZ[20:15]RU[renju]GN[7]DT[2027-01-02]PB[3,4]PW[a\]b\\"c]RE[W+T]GC[time: [late\]];B[aa];W[to])"#;
    assert!(sgf::write(&sample()).ends_with(&format!("{expected}\n")));
}

#[test]
fn text_stays_text_in_pgn() {
    let expected = "[White \"a]b\\\\\\\"c\"]\n[Black \"3,4\"]\n[Result \"1-0\"]\n[Termination \"time forfeit\"]\n\n1-0\n\n";
    assert!(pgn::write(&sample()).ends_with(expected));
}

#[test]
fn pos_is_read_however_it_is_typed() {
    let forms = [
        "h8i9j10",
        "H8 I9, J10",
        "1. h8 i9 2. j10",
        "1.h8 2.i9 3.j10",
        "1) h8 i9\n\n2) j10 # so far",
        "1 h8\t2 i9 3 j10",
        "h8\ni9\nj10",
        "h8 i9\nj10",
        "pos=h8i9j10 note=x",
    ];
    forms.iter().for_each(|form| assert_eq!(moves(form), ["h8i9j10"], "{form}"));
    assert_eq!(moves("h8i9\nempty\nh8 h9 h10"), ["h8i9", "", "h8h9h10"]);
    assert_eq!(moves("1. h8 i9\n2. j10\n1. a1"), ["h8i9j10", "a1"]);
}

#[test]
fn stone_lists_need_a_side_only_if_the_counts_do_not_tell() {
    let game = one("id=x size=11 rule=caro9 black=a1,b2 white=- side=black");
    assert_eq!((pos(&game.stones[0]), game.first), ("a1b2".into(), Color::Black));
    assert_eq!((game.rule, game.size.width(), &*game.title), (Some(Rule::ExactCaro), 11, "x"));
    assert_eq!(one("black=a1b2 white=c3").first, Color::White);
    assert_eq!(one("pos=a1b2 side=white").stones.map(|stones| pos(&stones)), ["a1", "b2"]);
}

#[test]
fn psq_is_read_with_each_trailer() {
    let cases = [
        ("", "", None),
        ("-1\r\n", "", None),
        ("a.zip\r\nb.zip\r\n15\r\n", "a.zip", None),
        ("a.zip\r\nb.zip\r\n-1\r\n2,Standard1\r\n", "a.zip", Some(Rule::Standard)),
        ("a.zip\r\nb.zip\r\n-1\r\n0,Caro", "a.zip", Some(Rule::ExactCaro)),
    ];
    for (trailer, black, rule) in cases {
        let game = one(format!("Piskvorky 20x20, 11:11, 0\r\n8,8,0\r\n20,9\r\n{trailer}"));
        assert_eq!((&*pos(&points(&game)), &*game.names[0], game.rule), ("h8t9", black, rule));
    }
}

#[test]
fn sgf_is_read_as_programs_write_it() {
    assert_eq!(moves("(;GM[5]FF[4];B[hh];W[ig];)"), ["h8i7"]);
    assert_eq!(moves("Saved (today):\n(GM[1]B[hh]W[ig])(;B[aa];W[])"), ["h8i7", "a1"]);
    let reading =
        &read_all("(;B[hh]LB[ih:x](;W[ih]C[a \\] b](;B[aa])(;B[bb]))(;W[ig]))").unwrap()[0];
    assert_eq!((&*pos(&points(&reading.record)), reading.tree.steps().len()), ("h8i8a1", 5));
    assert_eq!(reading.record.moves[1].comment, "a ] b");
    assert_eq!(one("(;B[hh];C[bad]W[ii])").moves[1].comment, "bad");
    let problem = one("(;SZ[9]RU[Soosyrv-8]PL[B]AddBlack[aa:bb][ee]AW[ii])");
    assert_eq!((&*pos(&problem.stones[0]), problem.first), ("a1b1a2b2e5", Color::Black));
    assert_eq!(problem.rule, Some(Rule::Renju));
    // The second byte of the first character is a closing bracket.
    assert_eq!(one(b"(;CA[gb2312]PB[\x81\x5d\xce\xe5];B[hh])").names[0], "乚五");
    assert_eq!(one(b"(;PB[Jos\xe9];B[hh])").names[0], "José");
}

#[test]
fn playok_names_follow_the_colours_that_were_chosen() {
    let tags = "[Black \"ann\"]\n[White \"bo\"]\n[GameType \"61,15\"]\n\n";
    let cases = [
        ("1. h8 i9 2. j8 white 3. -- h7 4.\ng6 1-0", "ann", Color::Black),
        ("1. h8 i9 2. j8 black 3. h7 g6 1-0", "bo", Color::White),
    ];
    for (text, black, winner) in cases {
        let game = one(format!("{tags}{text}"));
        assert_eq!((&*pos(&points(&game)), &*game.names[0]), ("h8i9j8h7g6", black));
        assert_eq!((game.result.unwrap().winner, game.rule), (Some(winner), Some(Rule::Standard)));
        assert_eq!(moves(format!("{text}\n{tags}{text}")), ["h8i9j8h7g6"; 2]);
    }
}

#[test]
fn only_a_last_move_may_be_illegal() {
    for text in ["h8i9h8", "Piskvorky 15x15, 11:11, 0\n8,8\n9,9\n0,3", "(;B[hh];W[ii];B[ii])"] {
        let reading = &read_all(text).unwrap()[0];
        assert_eq!(pos(&points(&reading.record)), "h8i9");
        assert!(reading.cut_short.as_ref().unwrap().contains("move 3: "));
    }
    assert!(read_typed("h8i9h8", Overrides::default()).is_err());
}

#[test]
fn refusals_name_the_place_and_the_cause() {
    let nested = format!("(;{}", "(".repeat(100_000));
    let cases = [
        ("\n# nothing", "it holds no game"),
        ("h\08\0", "it is not text, or is UTF-16 without a byte order mark"),
        ("h8h8i9", "line 1, move 2: h8 is already occupied"),
        ("h8i9j9\n\nh8p16", "game 2: line 3, move 2: p16 is off the 15x15 board; give --size"),
        ("7,7 8,8", "line 1: expected a point such as h8, found \"7,7 8,8\""),
        ("black=a1b1", "line 1: the counts of stones do not tell who is to move; give the side"),
        ("pos=a1 rule=go", "line 1, \"rule=go\": no such rule"),
        ("Piskvorky 99x9", "line 1: a board's side must be from 5 to 22, not 99"),
        ("Piskvorky 9x9\n1,1\nx,2\n3,3", "line 3: expected a move x,y,time, found \"x,2\""),
        ("(;B[hh]\n;B[ii])", "line 2, move 2: it is White's turn"),
        ("(;B[hh];W[];B[ii])", "line 1, move 3: it follows a pass"),
        ("(;B[h8])", "line 1, B: expected a point such as hh, found \"h8\""),
        ("(;B[hh]\n;W[ii]", "line 2: the file ends before the game's last \")\""),
        ("(;C[never\n\n", "line 1: a \"[\" is never closed"),
        ("(;B[hh]);W[ii])", "line 1: there are moves outside the brackets of any game"),
        ("black h8 white g7", "line 1: expected a point such as h8, found \"black h8 white g7\""),
        ("Piskvorky 9x9\n8 8 0\n9 9 0", "line 2: expected a move x,y,time, found \"8 8 0\""),
        (&"a1".repeat(5000), "line 1: no board has room for so many moves"),
        (&nested, "line 1: variations nest more than 1000 deep"),
        ("[Black ann]", "line 1, \"[Black ann]\": expected a tag [Name \"value\"]"),
    ];
    for (text, expected) in cases {
        assert_eq!(read_all(text).unwrap_err(), expected);
    }
}

fn random_game(random: &mut Random) -> Record {
    let size = Size::new(random.random_range(5..=22), random.random_range(5..=22)).unwrap();
    let mut points: Vec<_> = size.points().collect();
    points.shuffle(random);
    points.truncate(random.random_range(3..=size.area().min(60)));
    let mut text = || -> String {
        let letters = "ab ]\\[();:<\"五é,1";
        let inner: String = (0..6).map(|_| letters.chars().choose(random).unwrap()).collect();
        format!("x{inner}x")
    };
    Record {
        names: [text(), text()],
        comment: text(),
        moves: points.into_iter().map(|point| Move { comment: text(), ..point.into() }).collect(),
        rule: Rule::ALL.choose(random).copied(),
        ..Record::new(size)
    }
}

#[test]
fn every_format_gives_back_what_was_written_however_it_was_saved() {
    let mut random = random(11);
    for _ in 0..300 {
        let game = random_game(&mut random);
        assert_eq!(one(sgf::write(&game)), game);
        assert_eq!(one(psq::write(&game)).names, game.names);
        for text in [sgf::write(&game), psq::write(&game), pos(&points(&game))] {
            let padded = format!("\u{feff}\r\n{}\r\n", text.replace("\r\n", "\n\n"));
            let wide = padded.encode_utf16().flat_map(u16::to_le_bytes).collect();
            for bytes in [text.into_bytes(), padded.into_bytes(), wide] {
                let overrides = Overrides { size: Some(game.size), ..Overrides::default() };
                assert_eq!(read(&bytes, overrides).unwrap()[0].record.points(), game.points());
            }
        }
    }
}

#[test]
fn variations_survive_sgf() {
    let mut random = random(12);
    for _ in 0..300 {
        let (mut tree, mut ply) = (Tree::default(), 0);
        for point in Size::FIFTEEN.points().take(30) {
            tree.push(ply, Some(point).filter(|_| ply == tree.steps().len() || random.random()));
            ply = if random.random() { ply + 1 } else { random.random_range(0..=ply) };
        }
        let text = sgf::write_tree(&Record::new(Size::FIFTEEN), &tree);
        assert_eq!(read_all(&text).unwrap()[0].tree, tree, "{text}");
    }
}

#[test]
fn mangled_files_are_refused_or_give_a_playable_game() {
    let (mut random, mut outcomes) = (random(13), [0; 2]);
    for round in 0..20_000 {
        let game = random_game(&mut random);
        let mut bytes = match round % 5 {
            0 => sgf::write(&game),
            1 => psq::write(&game),
            2 => format!("size={} pos={}", game.size, pos(&points(&game))),
            3 => "[GameType \"61,15\"]\n1. h8 i9 2. j8 white 3. -- h7 1-0".into(),
            _ => "(;AB[aa:cc]PL[W](;W[hh];B[ii])(;W[ii]C[\\]]))".into(),
        }
        .into_bytes();
        for _ in 0..random.random_range(1..4) {
            let place = random.random_range(0..bytes.len());
            match random.random_range(0..3) {
                0 => bytes[place] = random.random(),
                1 => bytes.insert(place, *b"()[];\\,\n-9=:".choose(&mut random).unwrap()),
                _ => _ = bytes.remove(place),
            }
        }
        let readings = read_all(&bytes);
        outcomes[usize::from(readings.is_ok())] += 1;
        for Reading { record: game, .. } in readings.into_iter().flatten() {
            let mut taken = [points(&game), game.stones.concat()].concat();
            assert!(taken.iter().all(|p| game.size.point(p.x() as i64, p.y() as i64).is_some()));
            taken.sort();
            assert!(taken.windows(2).all(|pair| pair[0] != pair[1]));
        }
    }
    assert!(outcomes.iter().all(|&count| count > 2000), "{outcomes:?}");
}
