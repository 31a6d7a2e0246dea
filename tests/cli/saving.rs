//! Status 0 means that everything asked for is on disk, whole.

use crate::support::*;
use std::fs;
use std::io::{BufRead, BufReader, Write};

const GLIDER: &[u8] = b"x = 3, y = 3\nbo$2bo$3o!\n";

/// A limit on the size of files stands in for a full disk.
#[test]
fn a_full_disk_is_status_2_and_keeps_the_old_files() {
    let folder = Folder::new();
    folder.run("run acorn --until 5 --checkpoint c.mc -o out.rle");
    let old = [folder.read("c.mc"), folder.read("out.rle")];
    for files in ["--checkpoint c.mc -o out.rle", "--checkpoint c.mc", "-o out.rle"] {
        let done = folder.shell(&format!(r#"ulimit -f 1; "$0" run acorn --until 4000 {files}"#));
        assert!(done.status == 2 && done.stderr.contains("cannot write"), "{}", done.stderr);
        assert_eq!([folder.read("c.mc"), folder.read("out.rle")], old);
        assert_eq!(folder.names(), ["c.mc", "out.rle"]);
    }
}

#[test]
fn a_run_outlives_checkpoints_that_pass_the_size_limit() {
    let folder = Folder::new();
    let mut child = folder.start_shell(&format!(
        r#"ulimit -f 0; exec "$0" {ENDLESS} --checkpoint c.mc --checkpoint-every 20ms"#
    ));
    let mut errors = BufReader::new(child.stderr.take().unwrap()).lines();
    for _ in 0..2 {
        let error = errors.next().unwrap().unwrap();
        assert!(error.contains("cannot write") && error.contains("goes on"), "{error}");
    }
    send(libc::SIGTERM, &child);
    assert_eq!(finish(child).status, 2);
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
fn a_last_checkpoint_that_fails_is_status_2_and_rescued() {
    let folder = Folder::new();
    fs::create_dir(folder.path("saves")).unwrap();
    let mut child = folder.start("run - -g 400 --checkpoint saves/c.mc -o out.rle");
    let is_lock = |file: fs::DirEntry| file.path().extension().is_some_and(|end| end == "lock");
    wait_for(|| folder.path("saves").read_dir().unwrap().flatten().any(is_lock));
    fs::remove_dir_all(folder.path("saves")).unwrap();
    child.stdin.take().unwrap().write_all(GLIDER).unwrap();
    let done = finish(child);
    let [rescued, output] = &folder.names()[..] else { panic!("{}", done.stderr) };
    assert!(done.status == 2 && done.stderr.contains(rescued), "{}", done.stderr);
    for file in [rescued, output] {
        assert_eq!(folder.json(&format!("info {file}"))["bounding_box"]["min_x"], "100");
    }
}

#[test]
fn any_name_for_standard_output_is_as_a_dash() {
    let folder = Folder::new();
    for words in ["run glider -g 4 --format rle", "render glider --format svg --json"] {
        let wanted = folder.run(&format!("{words} -o -")).stdout;
        for name in ["/dev/stdout", "/dev/fd/1", "result"] {
            let done = folder.shell(&format!(r#""$0" {words} -o {name} > result"#));
            assert_eq!((done.status, &folder.read("result")), (0, &wanted), "{words} -o {name}");
            assert!(done.stderr.contains("population"), "{}", done.stderr);
        }
    }
    folder.shell(r#""$0" series glider -g 8 --plot plot.svg > plot.svg"#);
    let plot = folder.read("plot.svg");
    assert!(plot.starts_with("<svg") && plot.trim_end().ends_with("</svg>"));
    let done = folder.shell(r#""$0" run glider --checkpoint c.mc > c.mc"#);
    assert!(done.status == 2 && done.stderr.contains("a file of its own"), "{}", done.stderr);
}

#[test]
fn a_checkpoint_in_use_is_refused_until_its_run_ends() {
    let folder = Folder::new();
    let mut first = folder.start("run - -g 4 --checkpoint c.mc");
    // It reads its pattern only once it has the lock, and this is more than a pipe holds.
    let mut input = first.stdin.take().unwrap();
    input.write_all("#C waiting\n".repeat(100_000).as_bytes()).unwrap();
    std::os::unix::fs::symlink("c.mc", folder.path("link.mc")).unwrap();
    for name in ["c.mc", "./c.mc", "link.mc"] {
        folder.refuses(&format!("run acorn -g 4 --checkpoint {name}"), "another run is using it");
    }
    first.kill().unwrap();
    first.wait().unwrap();
    assert_eq!(folder.run("run acorn -g 4 --checkpoint c.mc").status, 0);
    assert_eq!(folder.names(), ["c.mc", "link.mc"]);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a user namespace, which many containers forbid"]
fn a_mounted_file_is_refused_before_the_run() {
    let folder = Folder::new();
    folder.write("real.rle", "old");
    folder.write("out.rle", "");
    let done = finish(folder.start_shell(&format!(
        r#"exec unshare -rm sh -c 'mount --bind real.rle out.rle && exec "$0" {ENDLESS} -o out.rle' "$0""#
    )));
    assert!(done.status == 2 && done.stderr.contains("mount point"), "{}", done.stderr);
    assert_eq!(folder.read("real.rle"), "old");
}
