//! Brains get from `kaya match` what they get from Piskvork.

use serde_json::json;

#[cfg(target_os = "linux")]
use crate::stage::wait_until;
use crate::stage::{Stage, assert_has};

crate::tests![
    a_skeleton_brain_gets_restart_between_games,
    any_reply_to_restart_but_ok_brings_a_new_process,
    an_unanswered_restart_is_not_sent_again,
    error_lines_are_counted_and_shown,
    a_suggested_move_is_played,
    lines_may_end_in_cr_alone,
    text_may_follow_a_move,
    the_first_stone_comes_by_turn,
    a_windows_program_gets_crlf,
    #[cfg(target_os = "linux")]
    a_waiting_brain_is_suspended_with_its_children,
    #[cfg(target_os = "linux")]
    a_brain_in_a_process_group_of_its_own_is_suspended,
    #[cfg(target_os = "linux")]
    ctrl_c_leaves_no_suspended_brain,
    #[cfg(target_os = "linux")]
    a_brain_that_may_ponder_runs_on,
];

const FOUR_GAMES: &str = "--games 4 --tolerance 100 --openings book.txt";

/// Checks that the mock with `habit` plays just as a plain one does, and returns the report.
fn plays_as_usual(stage: &Stage, habit: &str) -> String {
    stage.run(&format!("match @rows @plain {FOUR_GAMES} --out plain"));
    let report = stage.run(&format!("match @rows @{habit} {FOUR_GAMES} --out m"));
    let play = |folder| {
        let games = stage.games(folder).into_iter();
        games.map(|game| json!([game["moves"], game["scores"], game["reason"]])).collect::<Vec<_>>()
    };
    assert_eq!(play("m"), play("plain"));
    assert_has(&report, "No forfeits");
    report
}

fn a_skeleton_brain_gets_restart_between_games(stage: &Stage) {
    assert!(!plays_as_usual(stage, "skeleton").contains("ERROR"));
    // One START tries the engine before the match.
    assert_eq!(["START", "RESTART"].map(|command| stage.heard("skeleton", command)), [2, 3]);
    assert_eq!(stage.read("heard-skeleton").matches("RESTART\nINFO rule 0\n").count(), 3);
}

fn any_reply_to_restart_but_ok_brings_a_new_process(stage: &Stage) {
    for habit in ["no-restart", "one-game"] {
        assert!(!plays_as_usual(&stage.inner(habit), habit).contains("ERROR"));
    }
    let heard = stage.read("no-restart/heard-no-restart");
    assert_eq!(heard.matches("RESTART\nEND\nSTART 15\n").count(), 3);
}

fn an_unanswered_restart_is_not_sent_again(stage: &Stage) {
    let report = stage.run("match @rows @deaf --games 4 --tolerance 0 --openings book.txt");
    assert_has(&report, "No forfeits");
    assert_eq!(["START", "RESTART"].map(|command| stage.heard("deaf", command)), [5, 1]);
}

fn error_lines_are_counted_and_shown(stage: &Stage) {
    let line = "ERROR lines from grumbler: 8 in 4 of its games, first in game 1: \"ERROR no rule\"";
    assert_has(&plays_as_usual(stage, "grumbler"), line);
    assert_has(&stage.run("report m"), line);
    let errors = json!([{ "engine": "grumbler", "count": 2, "first": "ERROR no rule" }]);
    assert_eq!(stage.games("m")[3]["errors"], errors);
    let live = stage.start(&format!("match @rows @grumbler {FOUR_GAMES}")).wait_with_output();
    let live = String::from_utf8(live.unwrap().stderr).unwrap();
    assert_eq!(live.matches("grumbler says \"ERROR no rule\"").count(), 1);
}

fn a_suggested_move_is_played(stage: &Stage) {
    plays_as_usual(stage, "suggest");
    assert_has(&stage.read("heard-suggest"), "DONE\nPLAY 0,0\n");
}

fn lines_may_end_in_cr_alone(stage: &Stage) {
    plays_as_usual(stage, "cr");
}

fn text_may_follow_a_move(stage: &Stage) {
    plays_as_usual(stage, "wordy");
}

fn the_first_stone_comes_by_turn(stage: &Stage) {
    stage.write("book.txt", "empty\nh8\n");
    stage.run(&format!("match @rows @other {FOUR_GAMES}"));
    let heard = stage.read("heard-other");
    assert_eq!(["TURN 14,14", "TURN 7,7"].map(|turn| heard.matches(turn).count()), [3, 1]);
    assert_eq!(stage.heard("other", "BOARD"), 1, "only as Black, after h8 and White's reply");
}

fn a_windows_program_gets_crlf(stage: &Stage) {
    let report = stage.run(&format!("match @rows @other,--,pbrain-x.EXE {FOUR_GAMES}"));
    assert_has(&report, "No forfeits");
    assert_eq!(stage.count_lines("crlf-other"), stage.count_lines("heard-other"));
    assert_eq!(stage.path("crlf-rows").exists(), cfg!(windows));
}

/// A match in which `ponder` has moved and is busy, beside a child, while its opponent never moves.
#[cfg(target_os = "linux")]
fn start_pondering(stage: &Stage, engine: &str) -> std::process::Child {
    let runner = stage.start(&format!("match {engine} @hang --openings book.txt --out m"));
    wait_until("the opponent thinks", || stage.heard("hang", "DONE") == 1);
    runner
}

#[cfg(target_os = "linux")]
fn wait_until_suspended(stage: &Stage) {
    wait_until("the brain and its child are stopped", || stage.states("pondering") == ['T'; 2]);
}

#[cfg(target_os = "linux")]
fn kill_leaves_nothing(stage: &Stage, mut runner: std::process::Child) {
    runner.kill().unwrap();
    runner.wait().unwrap();
    stage.assert_no_engine_lives();
}

#[cfg(target_os = "linux")]
fn a_waiting_brain_is_suspended_with_its_children(stage: &Stage) {
    let runner = start_pondering(stage, "@ponder");
    wait_until_suspended(stage);
    kill_leaves_nothing(stage, runner);
}

#[cfg(target_os = "linux")]
fn a_brain_in_a_process_group_of_its_own_is_suspended(stage: &Stage) {
    let runner = start_pondering(stage, "@ponder,timeout,500");
    wait_until_suspended(stage);
    kill_leaves_nothing(stage, runner);
}

#[cfg(target_os = "linux")]
fn ctrl_c_leaves_no_suspended_brain(stage: &Stage) {
    let mut runner = start_pondering(stage, "@ponder");
    wait_until_suspended(stage);
    crate::stage::signal(&runner, "INT");
    assert_eq!(runner.wait().unwrap().code(), Some(130));
    assert_eq!(stage.heard("ponder", "END"), 2, "it is woken to hear END");
    stage.assert_no_engine_lives();
}

#[cfg(target_os = "linux")]
fn a_brain_that_may_ponder_runs_on(stage: &Stage) {
    for (name, engine) in [("all", "--ponder @ponder"), ("one", "@ponder,info.pondering=1")] {
        let stage = &stage.inner(name);
        let runner = start_pondering(stage, engine);
        let states = stage.states("pondering");
        kill_leaves_nothing(stage, runner);
        assert!(states.len() == 2 && !states.contains(&'T'), "{states:?}");
        assert_has(&stage.read("heard-ponder"), "INFO pondering 1");
        assert_eq!(stage.read("heard-hang").contains("INFO pondering 1"), name == "all");
    }
}
