//! Stopping, checkpoints and resuming.

use crate::support::*;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::process::{Child, Stdio};
use std::time::Duration;
use std::{fs, thread};

/// A run that would take for ever.
const ENDLESS: &str = "run gosper-gun --until 1e15 --engine naive --json";

fn start(folder: &Folder, words: &str) -> Child {
    folder.command(words).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn wait_for(mut condition: impl FnMut() -> bool) {
    assert!((0..60_000).any(|_| condition() || {
        thread::sleep(Duration::from_millis(1));
        false
    }));
}

/// Checks that a stop reported and saved one true generation.
fn assert_stopped_whole(folder: &Folder, done: &Done, status: i32) {
    let report = &done.lines()[0];
    assert_eq!((done.status, &report["complete"]), (status, &false.into()), "{}", done.stderr);
    let again =
        folder.json(&format!("run gosper-gun -g {}", report["generation"].as_str().unwrap()));
    assert_eq!([&report["digest"], &folder.json("info c.mc")["digest"]], [&again["digest"]; 2]);
    assert!(!folder.path("out.rle").exists());
}

#[test]
fn time_and_memory_stop_a_run_with_status_3() {
    for limit in ["--timeout 200ms", "--memory 1M"] {
        let folder = Folder::new();
        assert_stopped_whole(
            &folder,
            &folder.run(&format!("{ENDLESS} {limit} --checkpoint c.mc -o out.rle")),
            3,
        );
    }
}

#[cfg(unix)]
#[test]
fn signals_stop_a_run_with_their_own_status() {
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let folder = Folder::new();
        let child = start(
            &folder,
            &format!("{ENDLESS} --checkpoint c.mc --checkpoint-every 50ms -o out.rle"),
        );
        wait_for(|| folder.path("c.mc").exists());
        std::process::Command::new("sh")
            .arg("-c")
            .arg(format!("kill -{signal} {}", child.id()))
            .status()
            .unwrap();
        assert_stopped_whole(&folder, &child.wait_with_output().unwrap().into(), status);
    }
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_as_an_unbroken_one() {
    let (folder, mut random) = (Folder::new(), SplitMix64::seed_from_u64(6));
    folder.run("soup 300x300 --rule B34/S34:T300,300 -o chaos.rle");
    let mut reached = 0;
    for engine in ["auto", "naive", "dense", "hashlife"].repeat(12) {
        let mut child = start(
            &folder,
            &format!(
                "run chaos.rle --until 1e9 --engine {engine} --checkpoint c.mc --checkpoint-every 10ms"
            ),
        );
        wait_for(|| folder.path("c.mc").exists());
        thread::sleep(Duration::from_micros(random.next_u64() % 80_000));
        assert!(child.try_wait().unwrap().is_none(), "the checkpoint was refused");
        child.kill().unwrap();
        child.wait().unwrap();
        let saved: u64 = folder.json("info c.mc")["generation"].as_str().unwrap().parse().unwrap();
        assert!(saved >= reached);
        reached = saved;
    }
    let run = format!("run chaos.rle --until {}", reached + 100);
    assert_eq!(
        folder.json(&format!("{run} --checkpoint c.mc"))["digest"],
        folder.json(&run)["digest"]
    );
}

#[test]
fn repeating_a_command_until_it_succeeds_finishes_the_run() {
    let folder = Folder::new();
    let command =
        "run acorn --until 3000 --engine naive --checkpoint c.mc.gz --timeout 100ms -o out.rle";
    assert_eq!((0..1000).map(|_| folder.run(command).status).find(|&status| status != 3), Some(0));
    assert_eq!(folder.read("out.rle"), folder.run("run acorn -g 3000 -o -").stdout);
}

#[test]
fn a_foreign_or_damaged_checkpoint_is_refused_and_left_alone() {
    let folder = Folder::new();
    folder.run("run acorn --until 500 --checkpoint c.mc");
    let whole = folder.read("c.mc");
    let without_root = &whole[..=whole.trim_end().rfind('\n').unwrap()];
    for (text, words, cause) in [
        (&whole[..], "glider --until 900", "another pattern"),
        (&whole, "acorn --until 900 --rule B36/S23", "rule"),
        (&whole, "acorn --until 400", "past 400"),
        (without_root, "acorn --until 900", "damaged"),
        (&whole.replace("#G 500", "#G 501"), "acorn --until 900", "damaged"),
        (&whole[..whole.len() - 4], "acorn --until 900", "left alone"),
        (&whole.replace("checkpoint 1", "checkpoint 2"), "acorn --until 900", "later release"),
        ("[M2]\n*$\n4 1 0 0 0\n", "acorn --until 900", "not a checkpoint"),
    ] {
        folder.write("c.mc", text);
        folder.refuses(&format!("run {words} --checkpoint c.mc"), cause);
        assert_eq!(folder.read("c.mc"), text);
    }
}

/// Every later release must resume from this.
#[test]
fn a_checkpoint_of_version_1_resumes() {
    let folder = Folder::new();
    folder.write("c.mc", include_str!("checkpoint-1.mc"));
    let resumed =
        folder.json("run glider --until 1e12+8 --engine naive --timeout 60s --checkpoint c.mc");
    assert_eq!(resumed["bounding_box"]["min_x"], "250000000002");
}

#[test]
fn a_vanished_folder_is_an_error_that_the_run_outlives() {
    use std::io::{BufRead, BufReader};
    let folder = Folder::new();
    fs::create_dir(folder.path("saves")).unwrap();
    let mut child =
        start(&folder, &format!("{ENDLESS} --checkpoint saves/c.mc --checkpoint-every 20ms"));
    wait_for(|| folder.path("saves/c.mc").exists());
    fs::rename(folder.path("saves"), folder.path("moved")).unwrap();
    let (mut errors, mut error) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    errors.read_line(&mut error).unwrap();
    assert!(error.contains("cannot write") && error.contains("goes on"), "{error}");
    fs::create_dir(folder.path("saves")).unwrap();
    wait_for(|| folder.path("saves/c.mc").exists());
    child.kill().unwrap();
    child.wait().unwrap();
    let [old, new] = ["moved", "saves"].map(|name| {
        folder.json(&format!("info {name}/c.mc"))["generation"]
            .as_str()
            .unwrap()
            .parse::<u64>()
            .unwrap()
    });
    assert!(old < new);
}

/// A limit on the size of files stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_full_disk_keeps_the_old_files() {
    let folder = Folder::new();
    folder.run("run acorn --until 5 --checkpoint c.mc -o out.rle");
    let old = [folder.read("c.mc"), folder.read("out.rle")];
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" run acorn --until 4000 --checkpoint c.mc -o out.rle";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_farlife")]).current_dir(folder.path(""));
    let done = Done::from(shell.output().unwrap());
    assert!(done.status == 2 && done.stderr.contains("c.mc: cannot write"), "{}", done.stderr);
    assert_eq!([folder.read("c.mc"), folder.read("out.rle")], old);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn stops_reach_every_command() {
    let folder = Folder::new();
    assert_eq!(folder.run("series diehard -g 1e12 --every 1 --timeout 100ms").status, 3);
    for words in ["analyze max --period 1e900 --timeout 0", "analyze lidka --memory 1M"] {
        let done = folder.run(&format!("{words} --json"));
        assert_eq!((done.status, &done.lines()[0]["complete"]), (3, &false.into()), "{words}");
    }
}

#[test]
fn checkpoints_more_frequent_than_generations_let_the_run_end() {
    let folder = Folder::new();
    folder.run("soup 700 -o soup.mc");
    assert_eq!(
        folder.json("run soup.mc -g 2 --engine naive --checkpoint c.mc --checkpoint-every 10ms")["generation"],
        "2"
    );
}
