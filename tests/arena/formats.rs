//! Schedules, openings, what engines are told, and what is saved.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::stage::{Stage, assert_has};

crate::tests![
    the_brain_plays_itself_under_every_rule,
    the_built_in_brain_takes_flags,
    a_rebuilt_kaya_is_another_engine,
    a_round_robin_and_a_gauntlet_play_each_opening_with_both_colours,
    an_engine_is_told_its_own_limits_and_the_position,
    a_game_is_saved_in_every_format,
    every_game_file_carries_its_rule,
    a_game_may_begin_on_the_empty_board,
    a_full_board_is_half_a_point,
    a_sequential_test_stops_by_itself,
    bad_arguments_are_refused_before_any_game,
    generated_openings_are_seeded_distinct_and_playable,
];

fn the_brain_plays_itself_under_every_rule(stage: &Stage) {
    for rule in ["freestyle", "standard", "renju", "caro", "9"] {
        let report = stage.run(&format!("match --rule {rule} --size 13x11 --games 2 --nodes 300"));
        assert_has(&report, "13x11: 2 of 2 games");
        assert_has(&report, "kaya against kaya-2");
        assert_has(&report, "No forfeits");
    }
}

fn the_built_in_brain_takes_flags(stage: &Stage) {
    // A file of that name, as in the folder of a release, changes nothing.
    stage.write("kaya", "");
    let engine = "--engine kaya~--level~easy~--log~pbrain-easy.log";
    let report =
        stage.run(&format!("match {engine} --nodes 300 --games 2 --openings book.txt --out m"));
    assert_has(&report, "kaya against kaya-2");
    assert_has(&report, "No forfeits");
    assert_has(&stage.read("pbrain-easy.log"), "RESTART");
}

fn a_rebuilt_kaya_is_another_engine(stage: &Stage) {
    // The checksum is that of the running program, and not of a file of its name.
    stage.write("kaya", "");
    let command = "match @rows --nodes 50 --games 2 --openings book.txt --out m";
    stage.run(command);
    let own = crc32fast::hash(&std::fs::read(env!("CARGO_BIN_EXE_kaya")).unwrap());
    let (own, manifest) = (format!("{own:08x}"), stage.read("m/match.json"));
    assert_has(&manifest, &own);
    stage.write("m/match.json", &manifest.replace(&own, "0123abcd"));
    stage.refuses(command, "engines[1].checksum is \"0123abcd\" there");
}

fn a_round_robin_and_a_gauntlet_play_each_opening_with_both_colours(stage: &Stage) {
    let seats = |game: &Value| {
        ["black", "white", "opening"].map(|key| game[key].as_str().unwrap()).join(" ")
    };
    let command = "match @rows @a @b --games 4 --concurrency 2 --openings book.txt";
    let formats = [
        ("--out all", "all", &["rows a", "rows b", "a b"][..]),
        ("--gauntlet --out one", "one", &["rows a", "rows b"]),
    ];
    for (flags, folder, meetings) in formats {
        assert_has(&stage.run(&format!("{command} {flags}")), "1  rows    8/8");
        let mut expected = Vec::new();
        for opening in ["h8i9", "h8i9i7"] {
            for (first, second) in meetings.iter().filter_map(|meeting| meeting.split_once(' ')) {
                // The first engine begins, and after three stones that takes White.
                let (first, second) =
                    if opening == "h8i9" { (first, second) } else { (second, first) };
                expected.extend([
                    format!("{first} {second} {opening}"),
                    format!("{second} {first} {opening}"),
                ]);
            }
        }
        assert_eq!(stage.games(folder).iter().map(seats).collect::<Vec<_>>(), expected);
    }
}

fn an_engine_is_told_its_own_limits_and_the_position(stage: &Stage) {
    let engine = "@rows,tc=200/100+0.5,depth=7,info.thread_num=2";
    stage.run(&format!("match {engine} @other --rule 1 --nodes 50 --games 2 --openings book.txt"));
    let expected = "START 15\nINFO rule 1\nINFO timeout_turn 100000\nINFO timeout_match 200000\n\
        INFO time_increment 500\nINFO max_depth 7\nINFO max_node 50\nINFO max_memory 367001600\n\
        INFO game_type 1\nINFO thread_num 2\nINFO time_left 200000\nBOARD\n7,7,1\n8,8,2\nDONE\n";
    assert_has(&stage.read("heard-rows"), expected);
    let other = stage.read("heard-other");
    assert_has(&other, "INFO time_left 2147483647\nBOARD\n7,7,2\n8,8,1\n14,14,2\nDONE\n");
    assert_has(&other, "INFO time_left 2147483647\nTURN 13,14\n");
    assert!(other.ends_with("END\n") && !other.contains("max_depth"));
}

fn a_game_is_saved_in_every_format(stage: &Stage) {
    stage.write("book.txt", "\u{feff}# offsets\r\n0,0, 1,1\r\n");
    stage.run("match @rows @other --games 2 --openings book.txt --out m");
    let mut game = stage.games("m").remove(0);
    assert_eq!(game["times_ms"].take().as_array().unwrap().len(), 9);
    assert!(game["ended"].take().as_str().unwrap().ends_with('Z'));
    let expected = json!({
        "ended": null,
        "format": 1, "game": 1, "black": "rows", "white": "other", "opening": "h8i9",
        "moves": ["o15", "a1", "n15", "c1", "m15", "e1", "l15", "g1", "k15"], "times_ms": null,
        "scores": [3, 4, 5, 6, 7, 8, 9, 10, 11], "winner": "black", "reason": "five", "detail": "",
    });
    assert_eq!(game, expected);
    let psq = stage.read("m/psq/000001.psq");
    assert!(psq.starts_with("Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n9,9,0\r\n15,15,"), "{psq}");
    assert_has(
        &stage.read("m/games.sgf"),
        "PB[rows]PW[other]RE[B+]GC[five];B[hh];W[ii];B[oo];W[aa]",
    );
    assert_has(
        &stage.read("m/results.pgn"),
        "[White \"rows\"]\n[Black \"other\"]\n[Result \"1-0\"]",
    );
}

fn every_game_file_carries_its_rule(stage: &Stage) {
    for rule in ["freestyle", "standard", "renju", "caro", "exact-caro"] {
        stage.run(&format!(
            "match @rows @other --rule {rule} --games 2 --openings book.txt --out {rule}"
        ));
        for file in ["psq/000001.psq", "games.sgf"] {
            assert_has(
                &stage.run(&format!("convert {rule}/{file} --to sgf")),
                &format!("RU[{rule}]"),
            );
        }
        assert_has(
            &stage.read(&format!("{rule}/results.pgn")),
            &format!("[Event \"{rule} 15x15\"]"),
        );
    }
}

fn a_game_may_begin_on_the_empty_board(stage: &Stage) {
    stage.write("book.txt", "Empty\n");
    assert_has(&stage.run("match @rows @other --games 2 --openings book.txt"), "2-0-0");
    assert_has(&stage.read("heard-other"), "\nBEGIN\n");
}

fn a_full_board_is_half_a_point(stage: &Stage) {
    stage.write("book.txt", "a1c1b1d1e1a2c2b2d2e2a3c3b3d3e3a4c4b4d4e4a5c5b5d5\n");
    let report = stage.run("match @a @b --size 5 --games 2 --openings book.txt --out m");
    assert_has(&report, "a against b: 0-0-2, Elo +0");
    assert_eq!(stage.games("m")[0]["reason"], "board_full");
}

fn a_sequential_test_stops_by_itself(stage: &Stage) {
    for (engines, verdict) in [("@rows @other", "H1 accepted"), ("@other @rows", "H0 accepted")] {
        let command =
            format!("match {engines} --sprt -20,20 --openings book.txt --out {}", &verdict[..2]);
        let report = stage.run(&command);
        assert_has(&report, verdict);
        // Each pair won adds ln(1.122) = 0.115 to the ratio, which must reach 2.944.
        assert_has(&report, "52 of 2000 games");
        assert_eq!(stage.run(&command), report, "a decided test plays no more");
    }
}

fn bad_arguments_are_refused_before_any_game(stage: &Stage) {
    let books = [
        ("h8\nh8z9\n", "line 2, move 2: z9 is off the 15x15 board"),
        ("h8\n\nh8i9h8\n", "line 3, move 3: h8 is already occupied"),
        ("f8a1g8c1h6e1h7g1h8\n", "line 1: h8 ends the game (foul)"),
        ("", "it holds no opening"),
    ];
    for (book, cause) in books {
        stage.write("bad.txt", book);
        stage.refuses("match @rows --rule renju --openings bad.txt --out m", cause);
    }
    let arguments = [
        ("--openings none.txt", "cannot use the openings none.txt"),
        ("--engine ./no-such-brain", "cannot start \"./no-such-brain\""),
        ("--games 3", "--games must be even"),
        ("--size 23", "from 5 to 22"),
        ("--rule go", "freestyle"),
        ("--tc 0", "give the seconds"),
        ("--shard 3/2", "K from 1 to N"),
        ("--sprt 5,0", "ELO0 below ELO1"),
        ("--sprt 0,5 @a @b @c", "--sprt compares two engines"),
    ];
    for (flags, cause) in arguments {
        stage.refuses(&format!("match {flags} --out m"), cause);
    }
    assert!(!stage.path("m").exists());
}

fn generated_openings_are_seeded_distinct_and_playable(stage: &Stage) {
    let command = "openings --rule renju --size 11 --count 6";
    let openings = stage.run(command);
    assert_eq!(openings.lines().collect::<HashSet<_>>().len(), 6);
    assert_eq!(stage.run(command), openings);
    assert_ne!(stage.run(&format!("{command} --seed 2")), openings);
    stage.run("match @rows @other --rule renju --size 11 --games 12 --out m");
    let games = stage.games("m");
    let played = games.iter().step_by(2).map(|game| game["opening"].as_str().unwrap());
    assert!(played.eq(openings.lines()));
}
