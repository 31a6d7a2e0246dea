//! `combine` and `metafy`.

use crate::support::*;
use serde_json::json;

#[test]
fn patterns_are_folded_from_the_left_onto_standard_output() {
    let folder = Folder::new();
    for (name, cells) in [("a", "4o!"), ("b", "b4o!"), ("c", "2bo!")] {
        folder.write(name, &format!("#CXRLE Pos=0,0 Gen=5\n#N {name}\nx = 0, y = 0\n{cells}"));
    }
    for (op, header, cells) in [
        ("union", "x = 5", "5o!"),
        ("intersection", "#CXRLE Pos=2,0\nx = 1", "o!"),
        ("difference", "x = 1", "o!"),
        ("xor", "x = 5", "obobo!"),
    ] {
        let done = folder.run(&format!("combine a b c --op {op}"));
        assert_eq!(done.stdout, format!("{header}, y = 1, rule = B3/S23\n{cells}\n"));
    }
    let report = folder.json("combine a b -o both.mc");
    assert_eq!((&report["generation"], &report["population"]), (&json!("0"), &json!("5")));
    assert_eq!(folder.json("info both.mc")["digest"], report["digest"]);
}

#[test]
fn a_metafied_pattern_has_a_tile_for_each_cell_of_its_box() {
    let folder = Folder::new();
    folder.json("metafy glider --on beehive --off block --pitch 2^70 --margin 1 -o meta.mc");
    let census = folder.json("census meta.mc")["census"].clone();
    assert_eq!((&census[0]["name"], &census[0]["count"]), (&json!("block"), &json!("20")));
    assert_eq!((&census[1]["name"], &census[1]["count"]), (&json!("beehive"), &json!("5")));
}

#[test]
fn bad_input_and_stops_write_nothing() {
    let folder = Folder::new();
    folder.write("wire.rle", "x = 2, y = 1, rule = WireWorld\nAC!");
    folder.refuses("combine block wire.rle -o out.rle", "2 and 4 states");
    folder.refuses("combine block missing -o out.rle", "missing");
    folder.refuses("combine block block --op nand -o out.rle", "intersection");
    folder.refuses("combine - - -o out.rle", "only once");
    folder.refuses("metafy glider --on block --off block --pitch 0 -o out.rle", "at least 1");
    folder.refuses("metafy glider --on block --off wire.rle --pitch 9 -o out.rle", "off tile");
    folder.run("soup 1000 -o soup.mc");
    for (limit, cause) in [("--timeout 50ms", "time"), ("--memory 2M", "memory")] {
        let tiles = "--on pulsar --off acorn --pitch 1001";
        let done = folder.run(&format!("metafy soup.mc {tiles} {limit} -o out.mc --json"));
        assert_eq!((done.status, &done.lines()[0]["stopped_by"]), (3, &json!(cause)));
    }
    assert_eq!(folder.names(), ["soup.mc", "wire.rle"]);
}
