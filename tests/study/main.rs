//! The study commands, as a user runs them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

mod proving;

const FOUR_THREE: &str = "d6c6e6a1f6k1g4a11g5k11 --size 11";
/// Written by `kaya solve --proof` of version 0.1.0. It has a pass.
const RELEASED_PROOF: &str = include_str!("../files/proof-0.1.0.sgf");
const GAME: &str = "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,0\n";

struct Desk(PathBuf);

impl Desk {
    fn new(name: &str) -> Self {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("study").join(name);
        let _ = fs::remove_dir_all(&path);
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    fn with(self, name: &str, text: &str) -> Self {
        fs::write(self.0.join(name), text).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.join(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kaya"));
        command.args(line.split(' ')).current_dir(&self.0).env_remove("RUST_LOG");
        command
    }

    /// The stdout and stderr of a command that exits with `code`.
    #[track_caller]
    fn run(&self, line: &str, code: i32) -> [String; 2] {
        let output = self.command(line).output().unwrap();
        let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "{line}: {texts:?}");
        texts
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"), 0)[0]).unwrap()
    }
}

#[test]
fn analyse_names_lines_shapes_and_fouls() {
    let desk = Desk::new("analyse");
    let found =
        desk.json("analyse --black f8,g8,h6,h7 --white b2,c2,d2,o1 --rule renju --nodes 5000");
    assert_eq!(found["forbidden"], json!([{ "point": "h8", "name": "double three" }]));
    let three = json!([{ "color": "white", "name": "open three", "stones": ["b2", "c2", "d2"] }]);
    assert_eq!((&found["shapes"], found["lines"].as_array().unwrap().len()), (&three, 3));
    let [text, _] = desk.run(&format!("analyse {FOUR_THREE} --nodes 5000"), 0);
    assert!(text.contains("100%  g6") && text.contains("Black: four-three at g6"), "{text}");
    assert_eq!(
        desk.json(&format!("analyse {FOUR_THREE} --side white --nodes 99"))["side"],
        "white"
    );
}

#[test]
fn analyse_expects_more_draws_on_a_small_board() {
    let desk = Desk::new("wdl");
    let draw = |position: &str| {
        let line = &desk.json(&format!("analyse {position} --nodes 3000"))["lines"][0];
        let [win, draw, loss] =
            ["win", "draw", "loss"].map(|key| line["wdl"][key].as_f64().unwrap());
        assert!((win + draw + loss - 1.0).abs() < 1e-3, "{line}");
        assert!((win + draw / 2.0 - line["expected_score"].as_f64().unwrap()).abs() < 1e-3);
        draw
    };
    let (small, large) = (draw("d4e5e4 --size 8"), draw("j10k11k10 --size 20"));
    assert!(small > 0.6 && large < 0.3, "{small} and {large}");
    assert!(desk.run("analyse h8 --nodes 999", 0)[0].contains("%, draw "));
}

#[test]
fn solve_tells_a_win_from_none_and_from_unknown() {
    let desk = Desk::new("solve");
    let won = desk.json(&format!("solve {FOUR_THREE}"));
    assert_eq!([&won["result"], &won["line"][0], &won["line"][1]], ["win", "g6", "h6"]);
    assert_eq!(won["shortest"], true);
    assert_eq!(desk.json("solve h8 h9 i9 --nodes 20000")["result"], "none");
    for nodes in [1000, 4000, 10_000, 30_000] {
        let won = desk.json(&format!("solve h8h9h6h10 --rule renju --nodes {nodes}"));
        assert_ne!(won["result"], "none", "{nodes}");
    }
    assert_eq!(desk.json("solve g8h9h8i9g7i7h7 --rule renju --nodes 1")["result"], "unknown");
    assert_eq!(desk.json("solve f8a1g8c3h6o1h7o15 --fours")["result"], "none");
}

#[test]
fn a_proof_is_verified_and_a_changed_one_refuted() {
    let desk = Desk::new("verify");
    desk.run(&format!("solve {FOUR_THREE} --rule standard --proof p.sgf"), 0);
    assert!(desk.run("verify p.sgf", 0)[0].contains("Black wins, standard 11x11"));
    let wrong = desk.read("p.sgf").replace(";B[gf]", ";B[kg]");
    assert!(
        desk.with("wrong.sgf", &wrong).run("verify wrong.sgf", 1)[0].contains("fails after k5")
    );

    let desk =
        Desk::new("refute").with("p.sgf", "(;AB[hh][ih]PL[B];B[jh];W[aa];B[kh];W[ab];B[lh])");
    let [text, _] = desk.run("verify p.sgf", 1);
    assert_eq!(text, "The proof fails after j8 g8: the proof has no answer to this defence\n");
}

#[test]
fn a_released_proof_holds_and_names_the_same_points() {
    // Without the defence b6 and all after it, the proof has no answer to b6.
    let (start, _) = RELEASED_PROOF.split_once("(;W[bf]").unwrap();
    let cut = format!("{start};W[aa];B[cf];W[ab];B[ch];W[ac];B[ci])");
    let desk = Desk::new("released").with("p.sgf", RELEASED_PROOF).with("cut.sgf", &cut);
    assert!(RELEASED_PROOF.contains("W[]"));
    assert!(
        desk.run("verify p.sgf", 0)[0].starts_with("The proof holds: Black wins, freestyle 11x11")
    );
    assert!(desk.run("verify cut.sgf", 1)[0].starts_with("The proof fails after c5 "));
    let line: Vec<_> = desk.json("review p.sgf --move 4 --nodes 1")["moves"]
        .as_array()
        .unwrap()
        .iter()
        .map(|step| step["point"].clone())
        .collect();
    assert_eq!(line, ["c5", "b6", "c6", "c8"]);
    desk.run(&format!("solve {FOUR_THREE} --proof p.sgf"), 0);
}

/// A true proof on 22x22 in which the attacker makes two idle moves before either of two double
/// threes. Played out in full it has some 50 million positions.
fn proof_with_nested_passes(rule: &str, [own, other]: [&str; 2]) -> String {
    let name = |x: u8, y: u8| String::from_utf8(vec![b'a' + x, b'a' + y]).unwrap();
    let points = (0..22).flat_map(|x| (0..22).map(move |y| (x, y)));
    // Stones a knight's move apart leave the defender no five.
    let lattice = points.filter(|&(x, y)| (3 * x + y) % 5 == 0).map(|(x, y)| name(x, y));
    let stones = lattice.collect::<Vec<_>>().join("][");
    let answers = |defences: &str, attack: &str| -> String {
        defences
            .split(' ')
            .map(|defence| format!("(;{other}[{defence}];{own}[{attack}];{other}[])"))
            .collect()
    };
    let defences = answers("be de ee fe ga gb gd ge gg gi gj je ke le", "qo")
        + &answers("lo no oo po qj qk ql qn qo qq qs qt to uo vo", "ge");
    let [taken, pass] = ["bu", ""].map(|defence| answers(defence, "ge"));
    format!(
        "(;SZ[22]RU[{rule}]A{own}[{stones}][gf][ie][qp][so]PL[{own}]\
         ;{own}[va]{defences}{taken}(;{other}[];{own}[bu]{defences}{pass}))"
    )
}

#[test]
fn nested_passes_are_checked_with_little_work_and_too_much_is_refused() {
    let desk =
        Desk::new("nested").with("p.sgf", &proof_with_nested_passes("freestyle", ["B", "W"]));
    assert_eq!(desk.json("verify p.sgf --nodes 100000")["holds"], true);
    let [text, _] = desk.run("verify p.sgf --nodes 50", 3);
    assert_eq!(text, "Undecided: the check needs more than 50 nodes; --nodes allows more\n");
    assert!(desk.run("verify p.sgf --nodes 50 --json", 3)[0].contains("\"holds\":null"));

    let renju = proof_with_nested_passes("renju", ["W", "B"]);
    desk.with("renju.sgf", &renju).run("verify renju.sgf --nodes 100000", 0);
}

#[test]
fn a_file_of_another_kind_is_never_replaced() {
    let sgf = "(;FF[4]GM[4]CA[UTF-8]AP[Kaya:0.1.0]SZ[15];B[hh])";
    let desk = Desk::new("kinds").with("a.psq", GAME).with("b.psq", GAME).with("game.sgf", sgf);
    let desk = desk.with("site.html", "<!doctype html><title>Mine</title>");
    // With so much time, a check after the work would never be reached.
    for (command, file, kind) in [
        ("review b.psq --html", "a.psq", "a review page"),
        ("review b.psq --html", "site.html", "a review page"),
        ("solve h8h9i9i10 --proof", "game.sgf", "a proof"),
        ("solve h8h9i9i10 --proof", "a.psq", "a proof"),
    ] {
        let before = desk.read(file);
        let [_, error] = desk.run(&format!("{command} {file} --time 100000"), 1);
        assert!(error.contains(&format!("{file}: it exists, and is not {kind}")), "{error}");
        assert_eq!(desk.read(file), before);
    }
    for _ in 0..2 {
        desk.run("review a.psq --html a.html --nodes 1", 0);
        desk.run(&format!("solve {FOUR_THREE} --proof win.sgf"), 0);
    }
}

#[test]
fn the_input_is_never_replaced_under_any_name() {
    let desk = Desk::new("own-input").with("e.psq", GAME).with("p.sgf", RELEASED_PROOF);
    for (command, file) in [("review --html", "e.psq"), ("solve --move 0 --proof", "p.sgf")] {
        let (before, link) = (desk.read(file), format!("link-{file}"));
        fs::hard_link(desk.0.join(file), desk.0.join(&link)).unwrap();
        assert!(desk.run(&format!("{command} {link} {file}"), 1)[1].contains("is the input file"));
        let stdin = fs::File::open(desk.0.join(file)).unwrap();
        let output = desk.command(&format!("{command} {file} -")).stdin(stdin).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("is the input file"));
        assert_eq!([desk.read(file), desk.read(&link)], [before.as_str(); 2]);
    }
}

#[cfg(unix)]
#[test]
fn a_failing_write_leaves_the_old_file_whole() {
    let desk = Desk::new("full-disk");
    let solve = format!("solve {FOUR_THREE} --proof win.sgf");
    for (line, file) in [(&*solve, "win.sgf"), ("review h8i9 --nodes 1 --html g.html", "g.html")] {
        desk.run(line, 0);
        let (before, files) = (desk.read(file), fs::read_dir(&desk.0).unwrap().count());
        // No file may grow past 0 bytes.
        let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {line}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_kaya")]).current_dir(&desk.0);
        let output = shell.output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("cannot write {file}")));
        assert_eq!((output.status.code(), output.stdout.is_empty()), (Some(1), false));
        assert_eq!((desk.read(file), fs::read_dir(&desk.0).unwrap().count()), (before, files));
    }
}

#[test]
fn a_proof_is_written_even_if_nobody_reads_the_output() {
    let (desk, (reader, writer)) = (Desk::new("closed-pipe"), std::io::pipe().unwrap());
    drop(reader);
    desk.command(&format!("solve {FOUR_THREE} --proof p.sgf")).stdout(writer).status().unwrap();
    desk.run("verify p.sgf", 0);
}

#[test]
fn solve_says_when_it_wrote_no_proof() {
    let desk = Desk::new("no-proof").with("win.sgf", RELEASED_PROOF);
    let [_, note] = desk.run("solve h8h9i9 --nodes 20000 --proof win.sgf", 3);
    assert!(note.contains("no proof was written; win.sgf is an older file"), "{note}");
    assert_eq!(desk.read("win.sgf"), RELEASED_PROOF);
    desk.run("solve g8h9h8i9g7i7h7 --rule renju --nodes 1 --proof new.sgf", 3);
    assert!(!desk.0.join("new.sgf").exists());
}

#[test]
fn a_certain_draw_is_called_a_draw() {
    let (desk, moves) = (Desk::new("draw"), "a1c1b1d1e1a2c2b2d2e2a3c3b3d3e3a4c4b4d4e4a5c5");
    let analyse = format!("analyse {moves} --size 5 --nodes 1000 --lines 1000000000000");
    let (found, [text, _]) = (desk.json(&analyse), desk.run(&analyse, 0));
    let lines = found["lines"].as_array().unwrap();
    assert!(found["draw"] == true && lines.iter().all(|line| line["draw"] == true), "{found}");
    assert_eq!([&lines[0]["expected_score"], &lines[0]["win_chance"]], [0.5; 2]);
    assert_eq!(lines[0]["wdl"], json!({ "win": 0.0, "draw": 1.0, "loss": 0.0 }));
    assert!(text.contains("The game is a draw") && !text.contains('%'), "{text}");

    let full = format!("{moves}b5d5e5 --size 5 --nodes 1000");
    let [text, _] = desk.run(&format!("review {full} --html g.html"), 0);
    assert!(
        text.ends_with("e5    draw\n\nThe game is a draw.\n") && !text.contains("chance"),
        "{text}"
    );
    let found = desk.json(&format!("review {full}"));
    assert_eq!([&found["draw"], &found["moves"][24]["draw"]], [true; 2]);
    assert_eq!(
        (&found["winner"], &found["moves"][24]["black_win_chance"]),
        (&json!(null), &json!(0.5))
    );
    assert!(desk.read("g.html").contains("\"winner\":null,\"draw\":true"));
    assert!(desk.run(&format!("analyse {full}"), 1)[1].contains("the game is drawn"));
    assert_eq!(desk.json("analyse h8i9 --nodes 1000")["draw"], false);
}

#[test]
fn a_file_of_positions_gets_a_summary_and_a_collection_of_proofs() {
    let lines =
        "id=a size=11 pos=d6c6e6a1f6k1g4a11g5k11\nid=b pos=h8h9i9\nid=c black=h8i8j8 side=black";
    let desk = Desk::new("many").with("many.txt", lines);
    let summary = json!({ "positions": 3, "win": 2, "none": 1, "unknown": 0 });
    assert_eq!(desk.json("solve many.txt --nodes 20000 --proof all.sgf")["summary"], summary);
    assert!(desk.run("verify all.sgf", 0)[0].ends_with("2 of 2 proofs hold\n"));
}

#[test]
fn review_writes_text_json_and_a_page() {
    let desk =
        Desk::new("review").with("g.sgf", "(;PB[Ann\u{1b}[2J];B[hh];W[aa];B[ih];W[oo];B[jh])");
    let [text, _] = desk.run("review g.sgf --nodes 3000 --html g.html", 0);
    assert!(
        text.starts_with("Ann [2J (Black) against White") && text.contains("Makes an open three.")
    );
    assert!(!desk.read("g.html").contains("import ") && !desk.read("g.html").contains("src="));
    assert_eq!(desk.json("review g.sgf --nodes 100")["moves"][4]["makes"], "open three");
    assert!(desk.run("review g.sgf --html g.sgf", 1)[1].contains("g.sgf is the input file"));
}

#[test]
fn convert_keeps_every_move_and_says_what_it_drops() {
    let moves = "h8a1i8a2j8a3k8a4l8a5m8";
    let desk = Desk::new("convert").with("v.sgf", "(;B[hh](;W[ii])(;W[jj]))(;B[aa];W[aa])");
    let psq = &desk.run(&format!("convert {moves} --to psq"), 0)[0];
    let desk = desk.with("game", psq);
    assert_eq!(desk.run("convert game --to pos", 0), [format!("{moves}\n"), String::new()]);
    let [text, warnings] = desk.run("convert v.sgf --to pos", 0);
    assert_eq!(text, "h8i7\na15\n");
    assert!(
        warnings.contains("variations") && warnings.contains("move 2: a15 is already occupied")
    );
    assert!(desk.run("convert v.sgf --game 1 --to sgf", 0)[0].contains("(;W[jj])"));
}

#[test]
fn bad_input_is_refused_by_cause() {
    let desk = Desk::new("refusals").with("bad.psq", "Piskvorky 15x15, 11:11, 0\n8,8\n8,8\n9,9\n");
    let cases = [
        ("convert bad.psq --to sgf", "cannot read bad.psq: line 3, move 2: h8 is already occupied"),
        ("analyse gone.sgf", "cannot read gone.sgf: "),
        ("analyse h8h8", "neither a file nor a position: line 1, move 2: h8 is already occupied"),
        ("solve h8a1i8a2j8a3k8a4l8", "Black won on move 9 under the freestyle rule; --move 8"),
        ("solve h8 --move 2", "there is no move 2"),
        ("solve h8 --proof no/such.sgf", "cannot write no/such.sgf"),
        ("convert --black h8 --to pos", "only SGF can hold set-up stones"),
    ];
    for (line, cause) in cases {
        let [text, error] = desk.run(line, 1);
        assert!(text.is_empty() && error.contains(cause), "{line}: {error}");
    }
}

#[test]
fn work_and_refusals_are_logged_only_on_request() {
    let desk = Desk::new("log").with("p.sgf", RELEASED_PROOF);
    let log = |line: &str, filter: Option<&str>| {
        let mut command = desk.command(line);
        command.envs(filter.map(|filter| ("RUST_LOG", filter)));
        String::from_utf8(command.output().unwrap().stderr).unwrap()
    };
    assert_eq!(log("verify p.sgf", None), "");
    assert!(log("verify p.sgf", Some("info")).contains("checked a proof of"));
    assert!(log("verify p.sgf --nodes 1", Some("warn")).contains("refused"));
    assert_eq!(log("brain", Some("debug")), "");
}

#[cfg(unix)]
#[test]
fn ctrl_c_gives_the_best_so_far() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;
    let mut command = Desk::new("stop").command("analyse h8h9 --time 100000 --threads 1 --json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let progress = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(progress.contains("/100000 seconds"), "{progress}");
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    let found: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), found["lines"].as_array().unwrap().len()), (Some(130), 3));
}
