//! Engines that misbehave.

#[cfg(unix)]
use crate::stage::signal;
use crate::stage::{Stage, assert_has, wait_until};

crate::tests![
    a_crash_loses,
    a_quiet_exit_loses,
    a_hang_loses,
    endless_chatter_is_a_hang,
    an_overrun_game_clock_loses,
    the_tolerance_forgives_a_late_move,
    too_much_memory_loses,
    a_point_off_the_board_loses,
    an_occupied_point_loses,
    an_engine_that_cannot_start_stops_the_match_at_once,
    a_start_that_fails_once_loses_one_game,
    an_engine_that_can_no_longer_start_stops_the_match,
    noise_and_ignoring_end_cost_nothing,
    a_reply_outside_the_protocol_is_quoted,
    starts_refusals_and_forfeits_are_logged,
    no_engine_outlives_a_killed_runner,
    #[cfg(target_os = "linux")]
    no_engine_escapes_in_a_process_group_of_its_own,
    #[cfg(unix)]
    a_suspended_runner_blames_nobody,
    #[cfg(unix)]
    ctrl_c_reports_and_leaves_no_engine,
];

/// The mock loses both games for `reason`, and plays each in a new process.
fn forfeits(stage: &Stage, mock: &str, reason: &str, detail: &str) {
    let report = stage
        .run(&format!("match @rows @{mock} --games 2 --tolerance 0.1 --openings book.txt --out m"));
    let games = stage.games("m");
    assert_eq!(games.len(), 2);
    for (game, winner) in games.iter().zip(["black", "white"]) {
        assert_eq!([&game["winner"], &game["reason"]], [winner, reason]);
        assert_has(game["detail"].as_str().unwrap(), detail);
    }
    let habit = mock.split(',').next().unwrap();
    assert_has(&report, &format!("Forfeits by {habit}: 2 ({})", reason.replace('_', " ")));
    // One more tries the engine before the match.
    assert_eq!(["START", "RESTART"].map(|command| stage.heard(habit, command)), [3, 0]);
    stage.assert_no_engine_lives();
}

fn a_crash_loses(stage: &Stage) {
    forfeits(stage, "crash", "crash", "");
    let details = stage.read("m/games.jsonl");
    assert_has(&details, r#": 3, after \"out of cheese\""#);
}

fn a_quiet_exit_loses(stage: &Stage) {
    forfeits(stage, "quit", "crash", "");
}

fn a_hang_loses(stage: &Stage) {
    forfeits(stage, "hang,tc=0/0.1", "time", "no move within 200 ms");
}

fn endless_chatter_is_a_hang(stage: &Stage) {
    forfeits(stage, "babble,tc=0/0.1", "time", "no move within 200 ms");
}

fn an_overrun_game_clock_loses(stage: &Stage) {
    forfeits(stage, "slow,tc=0.3/100", "time", "no move within");
}

fn a_reply_outside_the_protocol_is_quoted(stage: &Stage) {
    forfeits(stage, "spaced,tc=0/1", "time", "after \"7 7\"");
}

fn the_tolerance_forgives_a_late_move(stage: &Stage) {
    let report =
        stage.run("match @rows @slow,tc=0/0.01 --games 2 --tolerance 100 --openings book.txt");
    assert_has(&report, "No forfeits");
}

fn too_much_memory_loses(stage: &Stage) {
    forfeits(stage, "greedy,memory=70", "memory", "MB used of 70");
}

fn a_point_off_the_board_loses(stage: &Stage) {
    forfeits(stage, "outside", "illegal_move", "99,-1 is off the board");
}

fn an_occupied_point_loses(stage: &Stage) {
    forfeits(stage, "repeat", "illegal_move", "a1 is already occupied");
    assert_eq!(stage.heard("repeat", "END"), 3, "it is told to end, not merely killed");
}

fn an_engine_that_cannot_start_stops_the_match_at_once(stage: &Stage) {
    let causes = [
        ("@refuse", "refuse cannot start: START 15 was answered by \"ERROR unsupported size\""),
        ("@broken", ": 1, after \"no weights / see the manual\""),
        ("--engine kaya~--level~silly", "invalid value 'silly'"),
    ];
    for (engine, cause) in causes {
        stage.refuses(&format!("match @rows {engine} --openings book.txt --out m"), cause);
    }
    assert!(!stage.path("m").exists());
}

fn a_start_that_fails_once_loses_one_game(stage: &Stage) {
    let report = stage.run("match @rows @flaky --games 2 --openings book.txt --out m");
    assert_has(&report, "Forfeits by flaky: 1 (no start)");
    let reasons: Vec<_> = stage.games("m").iter().map(|game| game["reason"].clone()).collect();
    assert_eq!(reasons, ["no_start", "five"]);
}

fn an_engine_that_can_no_longer_start_stops_the_match(stage: &Stage) {
    let cause = "fading can no longer start: START 15 was answered by \"ERROR no more\"";
    stage.refuses("match @rows @fading --games 4 --openings book.txt --out m", cause);
    let report = stage.run("report m");
    assert_has(&report, "1 of 4 games");
    assert_has(&report, "No forfeits");
    stage.assert_no_engine_lives();
}

fn noise_and_ignoring_end_cost_nothing(stage: &Stage) {
    let report = stage.run("match @rows @noisy --games 4 --openings book.txt");
    assert_has(&report, "rows against noisy: 4-0-0");
    assert_has(&report, "No forfeits");
    assert_has(&stage.read("heard-noisy"), "END");
    stage.assert_no_engine_lives();
}

fn starts_refusals_and_forfeits_are_logged(stage: &Stage) {
    let mut command =
        stage.command("match @no-restart @flaky --games 2 --tolerance 100 --openings book.txt");
    let log = String::from_utf8(command.env("RUST_LOG", "info").output().unwrap().stderr).unwrap();
    assert_has(&log, "started flaky as process ");
    assert_has(&log, "flaky failed to start: START 15 was answered by \"ERROR not now\"");
    assert_has(&log, "flaky forfeits game 1: no start");
    assert_has(&log, "no-restart refused RESTART");
}

/// A match in which an engine, which has a child process, is thinking and will never stop.
fn start_stuck_match(stage: &Stage) -> std::process::Child {
    let runner = stage.start("match @parent @rows --openings book.txt --out m");
    wait_until("the engine thinks beside its child", || stage.count_lines("children") == 1);
    runner
}

fn no_engine_outlives_a_killed_runner(stage: &Stage) {
    let mut runner = start_stuck_match(stage);
    runner.kill().unwrap();
    runner.wait().unwrap();
    stage.assert_no_engine_lives();
}

#[cfg(unix)]
fn ctrl_c_reports_and_leaves_no_engine(stage: &Stage) {
    let runner = start_stuck_match(stage);
    signal(&runner, "INT");
    let output = runner.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert_has(&String::from_utf8_lossy(&output.stdout), "0 of 20 games");
    assert_eq!(stage.read("m/games.jsonl"), "");
    stage.assert_no_engine_lives();
}

#[cfg(target_os = "linux")]
fn no_engine_escapes_in_a_process_group_of_its_own(stage: &Stage) {
    forfeits(stage, "hang,tc=0/0.1,timeout,500", "time", "no move within 200 ms");
}

#[cfg(unix)]
fn a_suspended_runner_blames_nobody(stage: &Stage) {
    let runner =
        stage.start("match @slow,tc=0/2 @rows --games 2 --tolerance 0 --openings book.txt");
    wait_until("the engine thinks", || stage.read("heard-slow").contains("DONE"));
    signal(&runner, "STOP");
    std::thread::sleep(std::time::Duration::from_millis(2500));
    signal(&runner, "CONT");
    let report = String::from_utf8(runner.wait_with_output().unwrap().stdout).unwrap();
    assert_has(&report, "2 of 2 games");
    assert_has(&report, "No forfeits");
}
