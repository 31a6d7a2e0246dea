//! A command that waits on a pipe, or is in the middle of a file, still stops and leaves nothing.

use crate::support::*;
use libc::{SIGINT, SIGTERM};
use std::io::{Read, Write};
use std::process::Child;

/// Waits until `child` has a handler for SIGTERM, which it sets just after the one for SIGINT.
fn wait_until_catching(child: &Child) {
    wait_for(|| {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(mask.trim(), 16).unwrap() >> (SIGTERM - 1) & 1 == 1
    });
}

fn with_fifo() -> Folder {
    let folder = Folder::new();
    assert_eq!(folder.shell("mkfifo fifo.rle").status, 0);
    folder
}

#[test]
fn a_signal_ends_the_wait_for_input() {
    let folder = with_fifo();
    for words in [
        "run - -g 1 --checkpoint c.mc -o out.rle",
        "run fifo.rle -g 1",
        "info - fifo.rle",
        "info --files-from -",
        "info - fifo.rle --each",
        "convert gosper-gun@+1e15 out.rle --rule B25/S",
        "convert - out.rle",
        "analyze -",
        "series - -g 9 --plot plot.svg",
        "diff glider -",
        "render - -o out.png",
        "play -",
        "bench - -g 9",
    ] {
        let child = folder.start(words);
        wait_until_catching(&child);
        send(SIGTERM, &child);
        assert_eq!(finish(child).status, 143, "{words}");
        assert_eq!(folder.names(), ["fifo.rle"], "{words}");
    }
}

#[test]
fn the_time_limit_ends_the_wait_for_input() {
    let folder = with_fifo();
    for (words, status) in [
        ("run - -g 1 --checkpoint c.mc", 3),
        ("run fifo.rle -g 1", 3),
        ("series - -g 9", 3),
        ("render - -o out.png", 3),
        ("bench - -g 9", 3),
        ("analyze - --period 2", 3),
        ("analyze -", 0),
    ] {
        let mut child = folder.start(&format!("{words} --timeout 200ms --json"));
        // Part of a pattern must not pass for the whole.
        child.stdin.as_mut().unwrap().write_all(b"x = 3, y = 3\n3o$").unwrap();
        let done = finish(child);
        assert_eq!(done.status, status, "{words}: {}", done.stderr);
        assert_eq!(done.lines()[0]["stopped_by"], "time", "{words}");
        assert_eq!(folder.names(), ["fifo.rle"], "{words}");
    }
}

#[test]
fn a_stop_ends_the_wait_for_a_reader() {
    let folder = with_fifo();
    // The checkpoint is saved before `-o` is opened.
    let child = folder.start("run glider -g 4 --checkpoint c.mc -o fifo.rle");
    wait_for(|| folder.path("c.mc").exists());
    send(SIGTERM, &child);
    assert_eq!(finish(child).status, 143);
    assert_eq!(folder.names(), ["c.mc", "fifo.rle"]);
    assert_eq!(finish(folder.start("run glider -o fifo.rle --timeout 100ms")).status, 3);
}

#[test]
fn a_stop_ends_a_write_to_a_full_pipe() {
    let folder = Folder::new();
    folder.run("soup 1000 -o soup.mc");
    for words in
        ["run soup.mc -o -", "convert soup.mc -", "soup 1000", "render soup.mc --format svg"]
    {
        let mut child = folder.start(words);
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        send(SIGTERM, &child);
        assert_eq!(finish(child).status, 143, "{words}");
    }
    // Rows of 4 kB fill the pipe at once.
    folder.run("run glider -g 1e900 -o far.mc");
    assert_eq!(finish(folder.start("series far.mc -g 1e9 --every 1 --timeout 1s")).status, 3);
}

#[test]
fn an_interrupted_save_leaves_the_old_file_and_no_other() {
    let folder = Folder::new();
    // As RLE this is tens of megabytes, so the signal comes long before its end.
    folder.run("run max -g 40000 -o max.mc");
    for words in ["convert max.mc out.rle.gz", "soup 4000 -o out.rle.gz"] {
        folder.write("out.rle.gz", "old");
        let child = folder.start(words);
        let is_filled =
            |name: &String| folder.path(name).metadata().is_ok_and(|file| file.len() > 0);
        wait_for(|| folder.names().iter().any(|name| name.ends_with(".tmp") && is_filled(name)));
        send(SIGINT, &child);
        assert_eq!(finish(child).status, 130, "{words}");
        assert_eq!(folder.names(), ["max.mc", "out.rle.gz"], "{words}");
        assert_eq!(folder.read("out.rle.gz"), "old");
    }
}
