//! The forms of a pattern, in every command.

use crate::support::*;
use serde_json::{Value, json};
use std::io::Write;

/// It grows by 100 cells a generation.
const ENDLESS_MOVE: &str = "o!@+1e15 --rule R100,C0,M0,S1..9,B1..9,NM";

fn write_zip(folder: &Folder, name: &str, files: impl IntoIterator<Item = (String, String)>) {
    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path(name)).unwrap());
    for (name, text) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
}

fn with_zip() -> Folder {
    let (folder, files) = (Folder::new(), [("g.rle", "bo$2bo$3o!"), ("row.rle", "3o!")]);
    write_zip(&folder, "z.zip", files.map(|(name, text)| (name.into(), text.into())));
    folder
}

fn column(done: &Done, key: &str) -> Value {
    done.lines().iter().map(|line| line[key].clone()).collect()
}

#[test]
fn every_command_takes_every_form() {
    let folder = with_zip();
    folder.run("run glider -g 8 -o later.rle");
    for words in [
        "run P -g 3 -o -",
        "convert P -",
        "series P -g 2 --every 1",
        "diff later.rle P",
        "find glider P --replace block -o -",
        "find P later.rle --as-is --replace block -o -",
        "render P",
        "play P --frames 2 --delay 0",
    ] {
        let cells = |pattern| {
            let done = folder.pipe(&words.replace('P', pattern), "bo$2bo$3o!");
            assert_eq!(done.status, 0, "{words} {pattern}: {}", done.stderr);
            let lines = done
                .stdout
                .lines()
                .filter(|line| !matches!(line.get(..2), Some("#N" | "#O" | "#C")));
            lines.collect::<Vec<_>>().join("\n")
        };
        for pattern in ["bo$2bo$3o!@+8", "z.zip:g.rle@+4@+4", "-@+8"] {
            assert_eq!(cells(pattern), cells("later.rle"), "{words} {pattern}");
        }
    }
    assert_eq!(folder.json("info z.zip:g.rle@+8")["generation"], "8");
    assert_eq!(folder.json("analyze z.zip:row.rle@+1")["period"], "2");
    assert_eq!(folder.json("census z.zip:row.rle@+1")["census"][0]["apgcode"], "xp2_7");
    assert_eq!(folder.json("when 3o!@7,7 --enters 8,6,1,1 -g 9")["entered"], "1");
    assert_eq!(folder.json("bench 3o!@+1 -g 9 --engine naive")["agree"], true);
    folder.refuses("diff - -@+1", "only once");
}

#[test]
fn a_zip_is_read_in_order_and_a_bad_member_gets_its_line() {
    let folder = Folder::new();
    let text = |length| if length == 150 { "Dear Sam".into() } else { format!("{length}o!") };
    write_zip(&folder, "z.zip", (1..=300).rev().map(|n| (format!("{n:03}.rle"), text(n))));
    let done = folder.run("run z.zip@3,0 missing --json-errors");
    assert_eq!((done.status, done.lines().len()), (2, 301));
    for (line, length) in done.lines().iter().zip(1..=300) {
        assert_eq!(line["pattern"], format!("z.zip:{length:03}.rle@3,0"));
        if length == 150 {
            assert!(line["status"] == 2 && line["error"].as_str().unwrap().contains("Dear Sam"));
        } else {
            assert_eq!(line["bounding_box"]["max_x"], (length + 2).to_string());
        }
    }
    assert_eq!(folder.run("info z.zip --json").lines().len(), 299);
}

#[test]
fn each_takes_every_pattern_of_files_and_streams() {
    let folder = with_zip();
    folder.write("two.rle", "x = 1, y = 1\n?!\nx = 2, y = 1\n2o!");
    let done = folder.pipe("info two.rle - z.zip --each --json-errors", "xs4_33\nxq4_153\n");
    let names = ["two.rle#1", "two.rle#2", "-#1", "-#2", "z.zip:g.rle#1", "z.zip:row.rle#1"];
    assert_eq!(column(&done, "pattern"), json!(names));
    assert_eq!(column(&done, "population"), json!([null, "2", "4", "5", "5", "3"]));
    assert_eq!(done.status, 2);
}

#[cfg(unix)]
#[test]
fn an_endless_stream_ends_with_its_reader() {
    let done =
        finish(Folder::new().start_shell(r#"yes '3o!' | "$0" info - --each --json | head -3"#));
    assert_eq!(column(&done, "pattern"), json!(["-#1", "-#2", "-#3"]));
}

#[test]
fn a_command_of_one_pattern_gives_one_line_for_its_failure() {
    let folder = with_zip();
    for (words, pattern) in [
        ("census glider@spin", "glider@spin"),
        ("diff glider z.zip", "z.zip"),
        ("series glider@+9 --until 3", "glider@+9"),
    ] {
        let done = folder.run(&format!("{words} --json-errors"));
        assert_eq!(
            (column(&done, "pattern"), column(&done, "status")),
            (json!([pattern]), json!([2]))
        );
        assert!(done.stderr.contains(done.lines()[0]["error"].as_str().unwrap()));
    }
}

#[test]
fn a_refusal_writes_nothing_and_no_collection_is_replaced_by_its_part() {
    let folder = with_zip();
    let zip = std::fs::read(folder.path("z.zip")).unwrap();
    std::fs::write(folder.path("cut.zip"), &zip[..zip.len() / 2]).unwrap();
    folder.write("two.rle", "3o!\n4o!\n");
    for (words, cause) in [
        ("convert glider@spin out.rle", "no such move"),
        ("run cut.zip -o out.rle --checkpoint c.mc", "damaged or cut short"),
        ("convert cut.zip:g.rle out.rle", "damaged or cut short"),
        ("run z.zip -o out.rle", "take one pattern"),
        ("run two.rle --each --checkpoint c.mc", "take one pattern"),
        ("convert z.zip:g.rle z.zip --format rle", "only a part"),
        ("run z.zip:g.rle --checkpoint ./z.zip", "only a part"),
        ("run two.rle#2 -o two.rle", "only a part"),
        ("run z.zip:g.rle -g 1 -o z.zip:g.rle", "into a zip"),
    ] {
        folder.refuses(words, cause);
        assert_eq!(folder.names(), ["cut.zip", "two.rle", "z.zip"], "{words}");
    }
    assert_eq!(std::fs::read(folder.path("z.zip")).unwrap(), zip);
    assert_eq!(folder.read("two.rle"), "3o!\n4o!\n");
}

#[test]
fn a_move_stops_for_time_and_for_memory() {
    let folder = Folder::new();
    for (words, cause) in [
        ("run P -o out.rle --checkpoint c.mc --timeout 10ms --json", "time"),
        ("census P --timeout 10ms --json-errors", "time"),
        ("bench P -g 1 --timeout 10ms --json", "time"),
        ("info P --memory 1M --json", "memory"),
        ("convert P out.rle --memory 1M --json-errors", "memory"),
    ] {
        let done = folder.run(&words.replace('P', ENDLESS_MOVE));
        assert_eq!((done.status, column(&done, "stopped_by")), (3, json!([cause])), "{words}");
        assert!(folder.names().is_empty());
    }
}

#[test]
fn a_checkpoint_belongs_to_the_pattern_after_its_moves() {
    let folder = with_zip();
    folder.json("run z.zip:g.rle@+8@flip_x -g 100 --checkpoint c.mc");
    let resumed = folder.json("run z.zip:g.rle@+8@flip_x -g 200 --checkpoint c.mc");
    assert_eq!(resumed["digest"], folder.json("run glider@flip_x -g 208")["digest"]);
    folder.refuses("run z.zip:g.rle@+8 -g 300 --checkpoint c.mc", "another pattern");
    folder.refuses("run c.mc@flip_y -g 300 --checkpoint c.mc", "another pattern");
}
