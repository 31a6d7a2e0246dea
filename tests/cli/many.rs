//! Many patterns in one call.

use crate::support::*;

#[test]
fn results_keep_their_order_and_a_bad_file_does_not_stop_the_rest() {
    let folder = Folder::new();
    let names: Vec<String> = (1..=300).map(|length| format!("row {length}.rle")).collect();
    names
        .iter()
        .zip(1..)
        .for_each(|(name, length)| folder.write(name, &format!("x = {length}, y = 1\n{length}o!")));
    folder.write("row 150.rle", "Dear Sam");
    for command in ["info", "run -g 0"] {
        let done = folder.pipe(&format!("{command} --files-from - --json"), &names.join("\r\n"));
        let populations: Vec<_> = done
            .lines()
            .iter()
            .map(|line| line["population"].as_str().unwrap().parse::<u32>().unwrap())
            .collect();
        assert_eq!(populations, (1..=300).filter(|&length| length != 150).collect::<Vec<_>>());
        assert!(done.status == 2 && done.stderr.contains("row 150.rle"));
    }
    let kinds: Vec<_> = folder
        .run("analyze acorn block glider diehard --json")
        .lines()
        .iter()
        .map(|line| line["kind"].clone())
        .collect();
    assert_eq!(kinds, ["settles", "still_life", "spaceship", "dies"]);
}

#[test]
fn the_status_is_the_worst() {
    let done =
        Folder::new().run("run block missing acorn -g 1e18 --engine naive --timeout 50ms --json");
    assert_eq!((done.status, done.lines().len()), (3, 2));
}

#[test]
fn a_pattern_too_large_for_its_part_gets_the_whole_ceiling() {
    let folder = Folder::new();
    folder.run("soup 1600x1600 -o large.mc");
    folder.refuses("info large.mc --memory 1M", "--memory");
    assert_eq!(folder.run("info large.mc large.mc --memory 2M --json").lines().len(), 2);
}
