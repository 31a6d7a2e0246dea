//! Plots that can be read, users' text that stays text, and notes that explain.

use crate::support::*;

/// The labels and titles of an SVG plot.
pub fn texts(svg: &str) -> Vec<&str> {
    let texts = svg.split("<text").skip(1);
    texts.map(|text| text.split(['>', '<']).nth(1).unwrap().trim()).collect()
}

fn curve(svg: &str) -> &str {
    svg.lines().rfind(|line| line.starts_with("<polyline")).unwrap()
}

#[test]
fn a_plot_is_the_same_curve_from_any_first_generation() {
    let folder = Folder::new();
    for scale in ["", "--log"] {
        let plot = |first: &str| {
            let pattern = format!("#CXRLE Gen={first}\nx = 3, y = 3\nb2o$2o$bo!");
            let done = folder.pipe(&format!("series - -g 1000 {scale} --plot p.svg"), &pattern);
            assert_eq!(done.status, 0, "{}", done.stderr);
            folder.read("p.svg")
        };
        let from_zero = plot("0");
        for zeros in [12, 18, 400] {
            let later = plot(&format!("1{}", "0".repeat(zeros)));
            assert_eq!(curve(&later), curve(&from_zero));
            let is_title = |text: &&str| text.starts_with("generation");
            let (titles, labels): (Vec<_>, Vec<_>) = texts(&later).into_iter().partition(is_title);
            assert!(titles[0].starts_with("generations after "), "{titles:?}");
            assert!(labels.contains(&"1,000"), "{labels:?}");
            assert!(texts(&from_zero).iter().filter(|text| !is_title(text)).eq(&labels));
        }
    }
}

#[test]
fn a_name_stays_text_wherever_it_is_shown() {
    let folder = Folder::new();
    let unsafe_characters = ['\u{1b}', '\u{9b}', '\u{202e}', '\u{2066}', '\u{ffff}'];
    let name = format!("<é&{}z", String::from_iter(unsafe_characters));
    folder.write("named.rle", &format!("#N {name}\n#C {name}\nx = 3, y = 1\n3o!"));
    folder.write("list", &name);
    for words in [
        "info named.rle",
        "info named.rle --json",
        "info --files-from list",
        &format!("info {name}"),
        &format!("info block --threads {name}"),
    ] {
        let done = folder.run(words);
        let shown = done.stdout + &done.stderr;
        assert!(shown.contains("<é&") && !shown.contains(unsafe_characters), "{words}: {shown:?}");
    }
    folder.run("series named.rle -g 4 --plot p.svg");
    let plot = folder.read("p.svg");
    assert!(plot.contains("&lt;é&amp;") && !plot.contains(unsafe_characters));
}

#[test]
fn a_gun_is_told_why_it_does_not_repeat() {
    let done = Folder::new().run("analyze gosper-gun --period 30");
    assert_eq!(done.status, 1);
    assert!(done.stdout.contains("does not repeat") && done.stdout.contains("stream grows"));
}

#[test]
fn a_rule_with_marks_gets_the_warning_that_a_file_gets() {
    let folder = Folder::new();
    let warning = |words: &str, rule: &str| {
        folder.pipe(words, &format!("x = 3, y = 1, rule = {rule}\n3o!")).stderr
    };
    for rule in ["LifeHistory", "B36/S23Super", "LifeHistory:T20,20"] {
        let of_file = warning("info -", rule);
        assert!(of_file.starts_with("warning: "), "{of_file}");
        assert_eq!(warning(&format!("info - --rule {rule}"), "B3/S23"), of_file);
        let of_soup = folder.run(&format!("soup 4 --rule {rule}")).stderr;
        assert_eq!(of_soup, of_file.replace("standard input", "soup"));
    }
    assert_eq!(warning("info - --rule LifeHistory", "LifeHistory").lines().count(), 1);
    assert_eq!(warning("info - --rule HighLife", "B3/S23"), "");
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_files_formats_and_flags() {
    let folder = Folder::new();
    folder.write("my gun.rle", "");
    let complete = |line: &str| {
        let done = folder.shell(&format!(
            r#"bash -c 'source <("$0" completions bash); COMP_WORDS=(farlife {line})
            COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _farlife farlife "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
            printf "%s\n" "${{COMPREPLY[@]}}"' "$0""#
        ));
        done.stdout.lines().map(String::from).collect::<Vec<_>>()
    };
    for line in [r#"run """#, "run my", "diff glider m", "run glider -o m", "run --json m"] {
        assert_eq!(complete(line), ["my gun.rle"], "{line}");
    }
    assert_eq!(complete(r#"run glider --format """#), ["rle", "macrocell", "plaintext", "life106"]);
    assert_eq!(complete("render glider --format p"), ["png"]);
    assert_eq!(complete("run --checkpoint-e"), ["--checkpoint-every"]);
    assert_eq!(complete("ana"), ["analyze"]);
}
