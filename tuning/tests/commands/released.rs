//! What release 0.1.0 wrote still opens, and its runs go on. No test here uses the built-in weights
//! or names a search parameter.

use std::collections::BTreeMap;

use kaya::training::{Model, checksum};

use crate::folder::{Folder, released};

#[test]
fn weights_3_open() {
    let model = Model::decode(&released("weights.net")).unwrap();
    // Other files refer to weights by this checksum.
    assert_eq!(checksum(&released("weights.net")), 0x058b_47ec);
    assert_eq!([model.mapping.embedding[0][0], model.head.value[0][0]], [0.075805165, -0.11272557]);
}

#[test]
fn games_1_are_extended() {
    let folder = Folder::new();
    folder.run("selfplay --weights weights.net --seed 7 --nodes 100 --games 41 --out .");
    let games = folder.read("1-of-1.games");
    let mut old = released("1-of-1.games");
    // Only the version changes.
    old[8] = 2;
    let added = games.strip_prefix(&old[..]).unwrap();
    let body = usize::from(u16::from_le_bytes([added[0], added[1]]));
    assert_eq!((added.len(), &added[2..10]), (2 + body + 4, &40u64.to_le_bytes()[..]));
}

#[test]
fn checkpoint_1_resumes() {
    let folder = Folder::new();
    folder.write("t/checkpoint", &released("checkpoint"));
    let [_, log] =
        folder.run("train 1-of-1.games --from weights.net --steps 3 --rate 0.0002 --out t");
    assert!(!log.contains("step 1:") && log.contains("step 2:"), "{log}");
    let text = folder.text("t/checkpoint");
    assert!(text.contains("\n1 0.04047535561318964 0.002158337907444331 "));
    // The release's own run ended with a policy loss of 1.5289 on the held-out game. The loss has
    // more terms now, so the steps differ a little.
    let policy: f64 = text.split_whitespace().last().unwrap().parse().unwrap();
    assert!((policy - 1.5289).abs() < 0.02, "{policy}");
}

#[test]
fn checkpoint_1_of_a_run_from_random_weights_resumes() {
    let folder = Folder::new();
    let mut checkpoint = released("checkpoint");
    let name = checkpoint.windows(8).rposition(|name| name == b"058b47ec").unwrap();
    checkpoint[name..name + 8].copy_from_slice(b"1234abcd");
    folder.write("t/checkpoint", &checkpoint);
    let line = "train 1-of-1.games --steps 3 --rate 0.0002 --out t";
    let [_, log] = folder.run(line);
    assert!(!log.contains("step 1:") && log.contains("step 2:"), "{log}");
    assert!(folder.run(line)[1].contains("already trained"));
    folder.refuses(&format!("{line} --seed 2"), "another run (from 1234abcd");
}

#[test]
fn spsa_1_resumes() {
    let folder = Folder::new();
    let values = || -> BTreeMap<String, f64> {
        let field = |(name, value): (&str, &str)| (name.into(), value.parse().unwrap());
        folder
            .text("spsa.txt")
            .lines()
            .skip(2)
            .map(|line| field(line.split_once(' ').unwrap()))
            .collect()
    };
    folder.write("spsa.txt", &released("spsa.txt"));
    let before = values();
    let [_, log] = folder.run(
        "spsa --weights weights.net --pairs 33 --nodes 200 --rate 1 --test-pairs 1 --out spsa.txt",
    );
    assert!(log.contains("from pair 32 of 33"), "{log}");
    let after = values();
    assert_eq!((before["played"], after["played"]), (32.0, 33.0));
    // The last pair moves a value by a 33rd of its step at most, and few steps are above 33.
    let is_near = |(name, old): &(&String, &f64)| {
        after.get(*name).is_some_and(|new| (new - *old).abs() < 1.0)
    };
    // Half of the names have changed.
    assert!(before.iter().filter(is_near).count() > before.len() / 3, "{after:?}");
}

#[test]
fn a_generation_folder_without_a_recipe_goes_on() {
    let folder = Folder::new();
    for file in ["001/parent.net", "001/winner.net", "best.net", "002/parent.net"] {
        folder.write(&format!("g/{file}"), &released("weights.net"));
    }
    folder.write("g/001/1-of-1.games", &released("1-of-1.games"));
    folder.write("g/001/result.txt", b"2 games; the new weights are dropped\n");
    folder.write("other.net", &Model::zero().encode());
    let line =
        "generation --games 40 --nodes 100 --steps 1 --rate 0.0001 --pairs 1 --until 2 --out g";
    folder.refuses(&format!("{line} --from other.net"), "began with other weights");
    let [report, log] = folder.run(line);
    assert!(report.contains("are dropped\nGeneration 2: 2 games"), "{report}");
    assert!(log.contains("has no recipe.txt"), "{log}");
    folder.refuses(&format!("{line} --seed 2"), "another run");
}
