//! Stopping, checkpoints and resuming.

use crate::support::*;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::time::Duration;
use std::{fs, thread};

/// Checks that a stop reported and saved one true generation.
fn assert_stopped_whole(folder: &Folder, done: &Done, status: i32, cause: &str) {
    let report = &done.lines()[0];
    assert_eq!((done.status, &report["complete"]), (status, &false.into()), "{}", done.stderr);
    assert_eq!(report["stopped_by"], cause);
    let again =
        folder.json(&format!("run gosper-gun -g {}", report["generation"].as_str().unwrap()));
    assert_eq!([&report["digest"], &folder.json("info c.mc")["digest"]], [&again["digest"]; 2]);
    assert_eq!(folder.names(), ["c.mc"]);
}

#[test]
fn time_and_memory_stop_a_run_with_status_3() {
    for (limit, cause) in [("--timeout 200ms", "time"), ("--memory 1M", "memory")] {
        let folder = Folder::new();
        assert_stopped_whole(
            &folder,
            &folder.run(&format!("{ENDLESS} {limit} --checkpoint c.mc -o out.rle")),
            3,
            cause,
        );
    }
}

#[cfg(unix)]
#[test]
fn signals_stop_a_run_with_their_own_status() {
    use libc::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};

    let hangup = cfg!(target_os = "linux").then_some(SIGHUP);
    for signal in
        [SIGINT, SIGTERM, SIGQUIT, SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2].into_iter().chain(hangup)
    {
        let folder = Folder::new();
        let child = folder
            .start(&format!("{ENDLESS} --checkpoint c.mc --checkpoint-every 50ms -o out.rle"));
        wait_for(|| folder.path("c.mc").exists());
        send(signal, &child);
        assert_stopped_whole(&folder, &finish(child), 128 + signal, "signal");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_that_was_ignored_stays_so() {
    let folder = Folder::new();
    let child = folder.start_shell(&format!(
        r#"trap '' HUP; exec "$0" {ENDLESS} --checkpoint c.mc --checkpoint-every 20ms"#
    ));
    wait_for(|| folder.path("c.mc").exists());
    send(libc::SIGHUP, &child);
    // A stop would save at most twice more: a save under way, and the last.
    for _ in 0..3 {
        let saved = folder.read("c.mc");
        wait_for(|| folder.read("c.mc") != saved);
    }
    send(libc::SIGTERM, &child);
    assert_stopped_whole(&folder, &finish(child), 143, "signal");
}

/// The loop is the one in the manual, with its limits made small.
#[cfg(unix)]
#[test]
fn the_loop_that_resumes_a_run_ends_after_a_memory_stop() {
    let manual = include_str!("../../docs/long-runs.md");
    let recipe = manual.split("```").find(|block| block.starts_with("sh\nwhile ")).unwrap();
    let run = |pattern: &str| {
        let folder = Folder::new();
        let script = (recipe["sh".len()..].replace("farlife", r#""$0""#))
            .replace("big.mc.gz --until 2^40", pattern)
            .replace("1h", "100ms");
        finish(folder.start_shell(&script));
        serde_json::from_str::<serde_json::Value>(&folder.read("run.json")).unwrap()
    };
    assert_eq!(run("gosper-gun --until 1e15 --engine naive --memory 1M")["stopped_by"], "memory");
    assert_eq!(run("acorn --until 3000 --engine naive")["generation"], "3000");
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_as_an_unbroken_one() {
    let (folder, mut random) = (Folder::new(), SplitMix64::seed_from_u64(6));
    folder.run("soup 300x300 --rule B34/S34:T300,300 -o chaos.rle");
    let mut reached = 0;
    for engine in ["auto", "naive", "dense", "hashlife"].repeat(12) {
        let mut child = folder.start(&format!(
            "run chaos.rle --until 1e9 --engine {engine} --checkpoint c.mc --checkpoint-every 10ms"
        ));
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
        folder.start(&format!("{ENDLESS} --checkpoint saves/c.mc --checkpoint-every 20ms"));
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

#[test]
fn stops_reach_every_command() {
    let folder = Folder::new();
    assert_eq!(folder.run("series diehard -g 1e12 --every 1 --timeout 100ms").status, 3);
    assert_eq!(folder.run("soup 400 -o soup.rle").status, 0);
    for (words, cause) in [
        ("analyze max --period 1e900 --timeout 0", "time"),
        ("analyze soup.rle --memory 1M", "memory"),
        ("series max -g 1e15 --engine naive --timeout 50ms", "time"),
        ("series max -g 1e15 --engine naive --memory 1M", "memory"),
        ("render max -g 1e15 --engine naive --timeout 50ms", "time"),
    ] {
        let done = folder.run(&format!("{words} --json"));
        let last = done.lines().pop().unwrap();
        assert_eq!((done.status, &last["complete"]), (3, &false.into()), "{words}");
        assert_eq!(last["stopped_by"], cause, "{words}");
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
