//! The study commands, as a user runs them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

const FOUR_THREE: &str = "d6c6e6a1f6k1g4a11g5k11 --size 11";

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
        command.args(line.split(' ')).current_dir(&self.0);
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
fn solve_tells_a_win_from_none_and_from_unknown() {
    let desk = Desk::new("solve");
    let won = desk.json(&format!("solve {FOUR_THREE}"));
    assert_eq!([&won["result"], &won["line"][0], &won["line"][1]], ["win", "g6", "h6"]);
    assert_eq!(won["shortest"], true);
    assert_eq!(desk.json("solve h8 h9")["result"], "none");
    assert_eq!(desk.json("solve g8h9h8i9g7i7h7 --rule renju --nodes 1")["result"], "unknown");
    assert_eq!(desk.json("solve f8a1g8c3h6o1h7o15 --fours")["result"], "none");
}

#[test]
fn a_proof_is_verified_and_a_changed_one_refuted() {
    let desk = Desk::new("verify");
    desk.run(&format!("solve {FOUR_THREE} --rule standard --proof p.sgf"), 0);
    assert!(desk.run("verify p.sgf", 0)[0].contains("Black wins, standard 11x11"));
    let wrong = desk.read("p.sgf").replace(";B[gf]", ";B[ke]");
    assert!(
        desk.with("wrong.sgf", &wrong).run("verify wrong.sgf", 1)[0].contains("fails after k5")
    );

    let desk =
        Desk::new("refute").with("p.sgf", "(;AB[hh][ih]PL[B];B[jh];W[aa];B[kh];W[ab];B[lh])");
    let [text, _] = desk.run("verify p.sgf", 1);
    assert_eq!(text, "The proof fails after j8 g8: the proof has no answer to this defence\n");
}

#[test]
fn a_file_of_positions_gets_a_summary_and_a_collection_of_proofs() {
    let lines =
        "id=a size=11 pos=d6c6e6a1f6k1g4a11g5k11\nid=b pos=h8h9\nid=c black=h8i8j8 side=black";
    let desk = Desk::new("many").with("many.txt", lines);
    let summary = json!({ "positions": 3, "win": 2, "none": 1, "unknown": 0 });
    assert_eq!(desk.json("solve many.txt --proof all.sgf")["summary"], summary);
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
    assert_eq!(text, "h8i9\na1\n");
    assert!(warnings.contains("variations") && warnings.contains("move 2: a1 is already occupied"));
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
