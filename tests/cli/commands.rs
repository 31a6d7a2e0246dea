//! What each command prints.

use crate::support::*;
use serde_json::json;
use std::process::Stdio;

#[test]
fn run_reports_for_programs_and_for_people() {
    let folder = Folder::new();
    let report = folder.json("run r-pentomino -g 1e9");
    assert_eq!(
        [&report["rule"], &report["generation"], &report["population"]],
        ["B3/S23", "1000000000", "116"]
    );
    let corners = json!({"min_x": "-249999964", "min_y": "-249999982", "max_x": "249999984", "max_y": "249999990", "width": "499999949", "height": "499999973"});
    assert_eq!((&report["bounding_box"], &report["complete"]), (&corners, &json!(true)));
    assert_eq!(folder.json("run diehard -g 130")["bounding_box"], json!(null));
    assert!(folder.run("run gosper-gun -g 1e100").stdout.contains("666,713 ≈ 1.67e99"));
    assert!(folder.run("run acorn -g 1e6 -v --engine hashlife").stderr.contains("hit rate"));
}

#[test]
fn results_pass_through_pipes_and_files() {
    let folder = Folder::new();
    let first = folder.run("run acorn -g 600 -o - --json");
    assert!(first.stdout.starts_with("#CXRLE") && first.stderr.starts_with('{'));
    assert_eq!(folder.pipe("run - --until 1000 -o later.mc.gz", &first.stdout).status, 0);
    let saved = folder.json("info later.mc.gz");
    assert_eq!(
        (&saved["digest"], &saved["name"]),
        (&folder.json("run acorn -g 1000")["digest"], &json!("Acorn"))
    );
}

#[test]
fn a_far_glider_crops_to_a_tiny_file() {
    let done = Folder::new().run("run glider -g 1e30 --crop 25e28-5,25e28-5,10,10 -o -");
    assert!(
        done.stdout.ends_with("x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n")
            && done.stderr.contains("macrocell")
    );
    assert_eq!(Folder::new().json("info glider --crop -2^70+2,-1,2^70,9")["population"], "3");
}

#[cfg(unix)]
#[test]
fn statistics_name_the_kernel() {
    let done = Folder::new().shell(r#"FARLIFE_KERNEL=portable "$0" run acorn -g 9 -v"#);
    let line = done.stderr.lines().next().unwrap();
    assert_eq!(line.split_whitespace().collect::<Vec<_>>(), ["kernel", "portable"]);
}

#[test]
fn bad_arguments_name_their_cause() {
    let folder = Folder::new();
    folder.write("bad.rle", "x = 3, y = 3\nbo$\n2b?o!");
    folder.run("run gosper-gun -g 1e30 -o wide.mc");
    folder.write("later.rle", "#CXRLE Gen=50\nx = 1, y = 1\no!");
    for (words, cause) in [
        ("run bad.rle", "bad.rle: line 3"),
        ("run nothing", "no such file"),
        ("run acorn -g 1.5", "not a count"),
        ("run acorn -g -1", "negative"),
        ("run acorn -g 1e1001", "10^1000"),
        ("run later.rle -g 1e1000", "10^1000"),
        ("run later.rle --until 9", "already past"),
        ("run acorn --memory lots", "512M"),
        ("run acorn --crop 1,2,3", "four numbers"),
        ("run acorn -g 1 --engine streamlife --rule B2/S", "B3/S23"),
        ("run acorn -g 1 --engine streamlife --rule B2/S", "; use auto"),
        ("run wide.mc -g 1 --engine dense", "; use hashlife"),
        ("render acorn --format png --size 20000", "; lower --size"),
        ("render acorn --format gif --size 70000x1", "; lower --size"),
        ("render acorn -g 1e6 -o acorn.svg", "error: SVG is for small"),
        ("render acorn -g 1e6 -o acorn.svg", "; draw a PNG"),
        ("run acorn -g 1e18 --engine naive -o missing/out.rle", "cannot write"),
        ("run acorn glider -o out.rle", "one pattern"),
        ("run block --checkpoint z.mc -o ./z.mc", "different files"),
        ("bench acorn", "--generations"),
        ("series acorn -g 9 --every 0", "at least 1"),
        ("soup 4000000000x4000000000", "memory"),
    ] {
        folder.refuses(words, cause);
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = Folder::new()
        .command("series gosper-gun -g 1e15 --every 1")
        .current_dir(".")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let done = Done::from(child.wait_with_output().unwrap());
    assert_eq!((done.status, done.stderr.as_str()), (0, ""));
}

#[test]
fn a_closed_pipe_does_not_lose_the_plot() {
    let folder = Folder::new();
    let mut command = folder.command("series glider -g 5000 --every 1 --plot p.svg");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    assert!(folder.read("p.svg").contains("</svg>"));
}

#[test]
fn soups_follow_splitmix64() {
    // The published first words for the seed 1234567 are 6457827717110365317, 3203168211198807973,
    // 9817491932198370423, 4593380528125082431 and 16408922859458223821; those below 2^63 live.
    assert!(Folder::new().run("soup 5x1 --seed 1234567").stdout.ends_with("\n2obo!\n"));
}

#[test]
fn bench_compares_where_naive_stopped_and_labels_the_extrapolation() {
    let folder = Folder::new();
    let report = folder.json("bench gosper-gun -g 1e12 --timeout 1s --engine hashlife,naive");
    let (hashlife, naive) = (&report["engines"][0], &report["engines"][1]);
    assert_eq!(
        [&hashlife["complete"], &hashlife["extrapolated"], &naive["complete"], &naive["agrees"]],
        [true, true, false, true]
    );
    assert_eq!(naive["compared_at"], naive["generation"]);
    assert_eq!(folder.json("bench acorn -g 100")["engines"].as_array().unwrap().len(), 5);
    assert_eq!(
        folder.json("bench acorn -g 100 --rule B2/S")["engines"].as_array().unwrap().len(),
        4
    );
}

#[test]
fn analyze_prints_what_applies() {
    let folder = Folder::new();
    let glider = folder.json("analyze xq4_153");
    assert_eq!(
        [&glider["kind"], &glider["period"], &glider["speed"], &glider["name"]],
        ["spaceship", "4", "c/4 diagonal", "glider"]
    );
    assert_eq!(
        folder.json("analyze r-pentomino")["census"][0],
        json!({"apgcode": "xs4_33", "name": "block", "count": "8"})
    );
    assert_eq!(folder.json("analyze acorn --rule B2/S --timeout 200ms")["kind"], "undecided");
    assert_eq!(
        (
            folder.run("analyze pulsar --period 3").status,
            folder.run("analyze pulsar --period 4").status
        ),
        (0, 1)
    );
}

#[test]
fn series_streams_rows_and_plots_values_past_any_float() {
    let folder = Folder::new();
    let rows = "generation,population,min_x,min_y,max_x,max_y,width,height\n0,5,0,0,2,2,3,3\n8,5,2,2,4,4,3,3\n12,5,3,3,5,5,3,3\n";
    assert_eq!(folder.run("series glider -g 12 --every 8").stdout, rows);
    let generations: Vec<_> = folder
        .run("series glider -g 10 --log --json")
        .lines()
        .iter()
        .map(|row| row["generation"].clone())
        .collect();
    assert_eq!(generations, ["0", "1", "2", "4", "8", "10"]);

    assert_eq!(folder.run("series max -g 2^1100 --every 2^1099 --plot linear.svg").status, 0);
    assert!(
        ["1e331", "4e661", "generation", "population"]
            .iter()
            .all(|label| folder.read("linear.svg").contains(label))
    );
    assert_eq!(folder.run("series max -g 1e160 --log --plot log.svg").status, 0);
    assert!(["1e160", "1e300"].iter().all(|label| folder.read("log.svg").contains(label)));
    assert_eq!(folder.run("series acorn -g 99 --plot plot.png").status, 0);
    assert!(std::fs::read(folder.path("plot.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn diff_allows_only_what_it_is_told_to() {
    let folder = Folder::new();
    folder.run("run glider -g 40 -o shifted.rle");
    folder.run("run glider -g 2 -o turned.rle");
    for (other, relation, statuses) in [
        ("glider", "same", [0, 0, 0]),
        ("shifted.rle", "shift", [1, 0, 0]),
        ("turned.rle", "symmetry", [1, 1, 0]),
        ("acorn", "different", [1, 1, 1]),
    ] {
        assert_eq!(
            ["", "--up-to shift", "--up-to symmetry"]
                .map(|flag| folder.run(&format!("diff glider {other} {flag}")).status),
            statuses
        );
        assert_eq!(
            folder.run(&format!("diff glider {other} --json")).lines()[0]["relation"],
            relation
        );
    }
    assert_eq!(
        folder.json("diff glider shifted.rle --up-to shift")["shift"],
        json!({"x": "10", "y": "10"})
    );
}

#[test]
fn analyze_says_what_grows_and_whether_that_is_proved() {
    let folder = Folder::new();
    let gun = folder.json("analyze gosper-gun");
    assert_eq!(
        gun["emits"][0]["streams"],
        json!([{"heading": "SE", "lane": "12", "lane_step": "0"}])
    );
    assert_eq!((&gun["since"], &gun["debris"]), (&json!("0"), &json!([])));
    for (name, kind, rate, is_estimate) in
        [("switch-engine", "puffer", "1/9", false), ("max", "undecided", "1/4", true)]
    {
        let found = folder.json(&format!("analyze {name}"));
        let keys = ["kind", "growth_rate", "growth_is_estimate"].map(|key| found[key].clone());
        assert_eq!(keys, [json!(kind), json!(rate), json!(is_estimate)]);
    }
}

#[test]
fn patterns_and_completions_list_what_there_is() {
    let folder = Folder::new();
    assert_eq!(folder.run("patterns --json").lines().len(), farlife::builtin_patterns().count());
    assert!(folder.run("completions bash").stdout.contains("--checkpoint-every"));
}
