//! Patterns that were quoted in a reply, or lost their line ends.

use super::*;

fn quoted(text: &str, mark: &str) -> String {
    text.lines().flat_map(|line| [mark, line, "\n"]).collect()
}

#[test]
fn every_format_can_be_quoted() {
    let others = ["bo$2bo$\n3o!\n", "xq4_153\n", " O\n  O\nOOO\n", "#R\n5 5\n6 7\n", "!\nO\n\nO\n"];
    for text in ONE_OF_EACH.into_iter().chain(others) {
        let expected = cells(&read(text));
        for mark in ["> ", ">> ", "> > ", "  > "] {
            let quotation = quoted(text, mark);
            assert_reads(&quotation, &expected);
            let mail = format!("On Monday, you wrote:\n\n{quotation}\nThanks, it works.\n");
            assert_reads(mail.replace('\n', "\r\n"), &expected);
        }
    }
}

#[test]
fn every_format_can_have_tags_written_against_it_or_no_break_spaces() {
    for text in ONE_OF_EACH.into_iter().chain(["xq4_153", "bo$2bo$3o!", "\"0\",\"1\"\n\"1\",\"1\""])
    {
        let expected = cells(&read(text));
        assert!(expected.len() >= 3, "{text}");
        assert_reads(format!("[code]{}[/code]\n", text.trim_end()), &expected);
        assert_reads(text.replace(' ', "\u{a0}"), &expected);
    }
}

#[test]
fn a_header_may_have_a_title_written_against_it() {
    for title in ["Code: Select all", "[quote=\"A\"][code]", "Here it is: "] {
        let universe = read(format!("{title}x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!"));
        assert_eq!(cells(&universe), GLIDER, "{title}");
        assert_eq!(universe.rule().to_string(), "B36/S23", "{title}");
    }
}

#[test]
fn lines_that_lost_their_mark_still_count() {
    assert_reads("x = 3, y = 3\n> bo$2bo$\n> 3o!", &GLIDER);
    assert_reads("#CXRLE Pos=4,4\n>x = 3, y = 3\n>bo$2bo$\n3o!", &glider_at(4, 4));
    assert_reads(".O.\n> ..O\n> OOO", &GLIDER);
    let long = quoted(&format!("x = 200000, y = 1\n{}!", "bo".repeat(100_000)), "> ");
    assert_eq!(read(long).population(), 100_000u32.into());
    assert_eq!(refusal("Look:\n> x = 3, y = 3\n> bo$?").line(), Some(3));
}

#[test]
fn a_pattern_outside_the_quotation_comes_first() {
    assert_reads("> x = 1, y = 1\n> o!\nTry this:\nx = 3, y = 3\nbo$2bo$3o!", &GLIDER);
    assert_reads("bo$2bo$3o!\n> x = 1, y = 1\n> o!", &GLIDER);
}

#[test]
fn rle_on_one_line_keeps_all_that_it_had() {
    let text = "#CXRLE Pos=4,-4 Gen=9\n#N Glider\n#C Moves x = 1, y = 1 at a time.\n\
                x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n";
    let joined = text.replace('\n', " ");
    for paste in [joined.clone(), joined.replace("$3o", "$\n3o"), quoted(&joined, "> ")] {
        assert_eq!(written(&read(&paste), Format::Rle).0, text, "{paste}");
    }
    assert_reads("My glider: x = 3, y = 3 bo$2bo$3o!", &GLIDER);
    assert_reads("#C Unlike x = 1, y = 1 o!\nbo$2bo$3o!", &GLIDER);
}

#[test]
fn other_formats_on_one_line_are_read_with_a_warning() {
    let with_rules = [
        "[M2] (golly 4)\n#R B36/S23\n#G 7\n#C made in 1970\n*$\n4 0 0 0 1\n**$\n4 0 0 0 3\n5 2 0 0 4",
        "[M2]\n#R B36/S23\n1 0 1 0 0\n2 0 0 0 1",
        "#Life 1.05\n#D Two parts\n#R 23/36\n#P -1 -1\n**\n#P 5 5\n.*\n*",
        "#Life 1.06\n#R 23/36\n-1 0\n5 5",
    ];
    for text in ONE_OF_EACH[1..].iter().chain(&with_rules).filter(|text| !text.starts_with('.')) {
        let joined = read(text.replace('\n', " "));
        assert_eq!(written(&joined, Format::Rle), written(&read(text), Format::Rle), "{text}");
        assert!(matches!(joined.warnings(), [only] if only.contains("line ends")), "{text}");
    }
}

#[test]
fn one_line_whose_cells_cannot_be_found_is_refused() {
    for text in ["#Life 1.06 #D Made in 1970 0 0 1 1", "#Life 1.06 0 0 1", "[M2].*$**$4 0 0 0 1"] {
        assert!(refusal(text).to_string().contains("lost its line ends"), "{text}");
    }
    assert_reads("[M2] (golly 2.0)", &[]);
    assert_reads("#Life 1.06 of 1970\n0 0", &[(0, 0)]);
}
