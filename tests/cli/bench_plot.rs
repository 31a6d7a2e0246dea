//! `farlife bench --plot`

use crate::support::*;
use crate::usable_output::texts;

/// The x of each point on each curve, which are the first thick lines.
fn curves(svg: &str, count: usize) -> Vec<Vec<f64>> {
    let lines =
        svg.lines().filter(|line| line.starts_with("<polyline") && line.contains(r#"width="2""#));
    let points = |line: &str| {
        let points = line.split_once("points=\"").unwrap().1.split_whitespace();
        points.filter_map(|point| point.split_once(',')?.0.parse().ok()).collect()
    };
    lines.take(count).map(points).collect()
}

#[test]
fn each_engine_has_a_curve_on_logarithmic_axes() {
    let folder = Folder::new();
    let report =
        folder.json("bench glider -g 1000 --engine hashlife,naive --timeout 60 --plot p.svg");
    assert_eq!(report["agree"], true);
    let svg = folder.read("p.svg");
    for text in ["hashlife", "naive", "generations", "time", "1", "10", "100", "1,000"] {
        assert!(texts(&svg).contains(&text), "{text}");
    }
    for curve in curves(&svg, 2) {
        let lengths = [1.0f64, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0];
        assert_eq!(curve.len(), lengths.len());
        for (x, length) in curve.iter().zip(lengths) {
            let wanted = curve[0] + (curve[9] - curve[0]) * length.log10() / 3.0;
            assert!((x - wanted).abs() < 1.5, "{curve:?}");
        }
    }
}

#[test]
fn an_engine_that_runs_out_of_time_says_so_and_ends_early() {
    let folder = Folder::new();
    folder.json("bench glider -g 1e400 --engine naive --timeout 50ms --plot p.svg");
    let svg = folder.read("p.svg");
    assert!(texts(&svg).contains(&"out of time") && texts(&svg).contains(&"1e400"), "{svg}");
    // The plot runs from 110 to 760, and the legend is beyond it.
    assert!(curves(&svg, 2).concat().iter().all(|x| !(150.0..=760.0).contains(x)), "{svg}");
    folder.json("bench glider -g 1 --plot p.png");
    assert!(std::fs::read(folder.path("p.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_plot_that_cannot_be_saved_is_refused_before_the_work() {
    let folder = Folder::new();
    let endless = "bench gosper-gun -g 1e15 --engine naive --timeout 1000h";
    folder.refuses(&format!("{endless} --plot p.pdf"), ".svg or .png");
    folder.refuses(&format!("{endless} --plot no/p.svg"), "cannot write");
}
