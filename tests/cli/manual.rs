//! The manual's commands work, and print what it shows.

use crate::support::Folder;
use std::path::Path;

/// How commands that run long, or for ever, are cut short where no output is shown.
const SHORTCUTS: [(&str, &str); 3] = [
    ("farlife play ", "farlife play --frames 2 "),
    ("farlife bench ", "farlife bench --timeout 200ms "),
    ("--soups 1e6", "--soups 10"),
];

/// A shell command, and the lines shown below it.
struct Example<'a> {
    command: String,
    shown: Vec<&'a str>,
}

/// The examples in the page's code blocks of these `languages`. A command follows `$ ` in
/// `console`, and is any line in `sh`.
fn examples<'a>(page: &'a str, languages: &[&str]) -> Vec<Example<'a>> {
    let mut examples = Vec::new();
    for block in page.split("```").skip(1).step_by(2) {
        let mut lines = block.lines();
        let Some(language) = lines.next().filter(|name| languages.contains(name)) else { continue };
        let prompt = if language == "console" { "$ " } else { "" };
        while let Some(line) = lines.next() {
            if let Some(command) = line.strip_prefix(prompt) {
                let mut command = command.to_owned();
                while command.contains("<<'END'") && !command.ends_with("\nEND") {
                    command = command + "\n" + lines.next().expect("a document has no END");
                }
                examples.push(Example { command, shown: Vec::new() });
            } else if is_exact(&line) {
                let example = examples.last_mut();
                example.unwrap_or_else(|| panic!("no command above {line}")).shown.push(line);
            }
        }
    }
    examples
}

/// The command as a test can run it, or nothing for one that builds or installs.
fn runnable(Example { command, shown }: &Example) -> Option<String> {
    let mut command = command.replace("cargo run --release -- ", "farlife ");
    if shown.is_empty() {
        for (slow, quick) in SHORTCUTS {
            command = command.replace(slow, quick);
        }
    }
    (!command.starts_with("cargo ") && !command.starts_with("pip ")).then_some(command)
}

/// Whether the line is other than a measured time or rate.
fn is_exact(line: &&str) -> bool {
    !line.starts_with("time ") && !line.ends_with(" a second")
}

/// A line `…` stands for any lines.
fn agree(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        [gap, rest @ ..] if gap.trim() == "…" => {
            (0..=printed.len()).any(|skipped| agree(rest, &printed[skipped..]))
        }
        [line, rest @ ..] => printed.first() == Some(line) && agree(rest, &printed[1..]),
    }
}

/// Runs the page's examples in order in one folder, and says how many there were.
fn check(page: &Path, languages: &[&str]) -> usize {
    let text = std::fs::read_to_string(page).unwrap();
    let examples = examples(&text, languages);
    let folder = Folder::new();
    for example @ Example { command, shown } in &examples {
        let Some(script) = runnable(example) else { continue };
        // A pipeline has only its last status, so a failure is noted on standard error.
        let program = r#"farlife() { "$0" "$@" 2>&1 || echo "farlife: status $?" >&2; }"#;
        let done = folder.shell(&format!("{program}\n{script}"));
        let context = format!("{}\n$ {command}\n{}", page.display(), done.stdout);
        assert_eq!((done.status, done.stderr.as_str()), (0, ""), "{context}");
        let printed: Vec<_> = done.stdout.lines().filter(is_exact).collect();
        let is_as_shown = shown.is_empty() || agree(shown, &printed);
        assert!(is_as_shown, "{context}\nbut the page shows\n{}", shown.join("\n"));
    }
    examples.len()
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn the_readme_is_true() {
    assert!(check(&root().join("README.md"), &["console", "sh"]) > 0);
}

/// The `sh` blocks of these pages may name files and programs that only the reader has.
#[test]
fn the_output_shown_in_docs_is_true() {
    let files = root().join("docs").read_dir().unwrap().map(|file| file.unwrap().path());
    let pages = files.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    assert!(pages.map(|page| check(&page, &["console"])).sum::<usize>() > 0);
}

#[test]
fn only_a_gap_may_differ() {
    let printed = ["kind  gun", "period  30", "since  0"];
    assert!(agree(&["kind  gun", "…", "since  0"], &printed));
    assert!(!agree(&["…", "period  60", "…"], &printed));
    assert!(!agree(&["kind  gun", "period  30"], &printed));
    assert!(!agree(&["…", "since  0", "more"], &printed));
}
