//! Where each field of a header ends, in every format that has one.

use super::*;

/// A glider under `rule`, in each place where a file can name one.
fn files_with_rule(rule: &str) -> [String; 7] {
    [
        format!("x = 3, y = 3, rule = {rule}\nbo$2bo$3o!"),
        format!("x = 3, y = 3, rule = {rule} bo$2bo$3o!"),
        format!("#r {rule}\nx = 3, y = 3\nbo$2bo$3o!"),
        format!("[M2]\n#R {rule}\n.*$..*$***$"),
        format!("#Life 1.05\n#R {rule}\n.*\n..*\n***"),
        format!("#r {rule}\n#P 0 0\n.*\n..*\n***"),
        format!("#MCell\n#RULE {rule}\n#L .A$2.A$3A"),
    ]
}

#[test]
fn a_rule_ends_at_the_same_place_in_every_format() {
    for (written, rule, passed_over) in [
        ("B36 / S23", "B36/S23", None),
        ("S23 B36", "B36/S23", None),
        ("B36/S 23", "B36/S23", None),
        ("B3/S2 -i34q", "B3/S2-i34q", None),
        ("B2 / S34H", "B2/S34H", None),
        ("B36/S23 : T40, 30", "B36/S23:T40,30", None),
        ("B36/S23.", "B36/S23", None),
        ("B36/S23 (as Golly has it)", "B36/S23", None),
        ("Day & Night", "B3678/S34678", None),
        ("Life without Death (no deaths)", "B3/S012345678", None),
        ("Pedestrian Life:T40,30", "B38/S23:T40,30", None),
        ("3-4 Life", "B34/S34", None),
        ("B36/S23 1970 A", "B36/S23", Some("1970 A")),
        ("B36/S23 c/2 ship by J.H.C.", "B36/S23", Some("c/2 ship by J.H.C.")),
        ("B36/S23 bob found it", "B36/S23", Some("bob found it")),
        ("B36/S23 4 gliders, wow!", "B36/S23", Some("4 gliders")),
        ("B36/S23 H to glider", "B36/S23", Some("H to glider")),
        ("B2/S 2024", "B2/S", Some("2024")),
        ("B36/S23:T40,30 1970", "B36/S23:T40,30", Some("1970")),
        ("HighLife, of course", "B36/S23", Some("of course")),
    ] {
        for text in files_with_rule(written) {
            let universe = read(&text);
            assert_eq!(universe.rule().to_string(), rule, "{text}");
            assert_eq!(universe.population(), 5u8.into(), "{text}");
            match (universe.warnings(), passed_over) {
                ([], None) => {}
                ([warning], Some(words)) if warning.contains(words) => {}
                (warnings, _) => panic!("{text}: {warnings:?}"),
            }
        }
    }
    assert_eq!(read("[M2]\n#R B3/S2 3").rule().to_string(), "B3/S23");
    assert_eq!(read("x = 1, y = 1, rule = B2/S34 H\no!").rule().to_string(), "B2/S34H");
}

#[test]
fn a_name_is_not_cut_down_to_one_that_is_known() {
    for name in ["Life on the Edge", "Conway--", "Conway ++"] {
        for text in files_with_rule(name) {
            assert!(refusal(&text).to_string().contains("unknown name"), "{text}");
        }
    }
}

#[test]
fn the_first_rule_stands() {
    for text in [
        "x = 1, y = 1, rule = B36/S23\n#r 23/3\no!",
        "#r 23/36\nx = 1, y = 1, rule = B3/S23\no!",
        "x = 1, y = 1, rule = B36/S23, rule = Mystery\no!",
        "[M2]\n#R B36/S23\n#R B3/S23\n*$",
        "#Life 1.05\n#N\n#R 23/36\n#R 23/3\n*",
        "#MCell\n#GOLLY HighLife\n#RULE 23/3\n#L A",
    ] {
        let universe = read(text);
        assert_eq!(universe.rule().to_string(), "B36/S23", "{text}");
        assert!(matches!(universe.warnings(), [only] if only.contains("second rule")), "{text}");
    }
    assert_reads("#r Life\nx = 1, y = 1, rule = B3/S23\no!", &[(0, 0)]);
}

#[test]
fn words_after_a_size_or_a_place_are_not_cells() {
    for text in [
        "x = 3, y = 3 1970 A\nbo$2bo$3o!",
        "x = 3, y = 3 12\nbo$2bo$3o!",
        "x = 3 cells, y = 3 cells\nbo$2bo$3o!",
        "x = 3, y = 3 by bob\nbo$2bo$3o!",
        "x = 3, y = 3 bob\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23 boo!\n#C A glider\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23 !found in 1970\nbo$2bo$3o!",
        "x = 3, y = 3 WOW!\nbo$2bo$3o!",
        "x = 3, y = 3 since 1970 bo$2bo$3o!",
        "#Life 1.05\n#P 0 0 the corner\n.*\n..*\n***",
    ] {
        let universe = read(text);
        assert_eq!(cells(&universe), GLIDER, "{text}");
        assert!(matches!(universe.warnings(), [only] if only.contains("as a comment")), "{text}");
    }
    let board = read("#MCell\n#BOARD 20 x 11 cells\n#WRAP 0 no\n#L A");
    assert_eq!(board.rule().to_string(), "B3/S23:P20,11");
}

#[test]
fn a_generation_is_its_first_word() {
    for text in [
        "[M2]\n#G 1,200 gens\n*$",
        "#CXRLE Gen=1200 generations\nx = 1, y = 1\no!",
        "#CXRLE Gen=1200,Pos=1,2\nx = 1, y = 1\no!",
        "#CXRLE Gen=1,200; Pos=1,2\nx = 1, y = 1\no!",
        "[M2]\n#G 1200.\n*$",
        "#CXRLE Zoom=2 Gen = 1200\nx = 1, y = 1\no!",
    ] {
        assert_eq!(*read(text).generation(), 1200u32.into(), "{text}");
    }
    for keys in ["Pos=5,-5 Zoom=2", "Pos = 5, -5", "Zoom=2 Pos=5,-5, Gen=0"] {
        assert_reads(format!("#CXRLE {keys}\nx = 3, y = 3\nbo$2bo$3o!"), &glider_at(5, -5));
    }
}

#[test]
fn the_body_may_start_on_the_line_of_the_header_and_break_anywhere() {
    for header in ["x = 3, y = 3", "x=3,y=3,rule=B3/S23", "x = 3, y = 3, rule = Conway's Life"] {
        for body in ["bo$2bo$3o!", ".A$2.A$3A!"] {
            for at in 2..body.len() {
                assert_reads(format!("{header} {}\n{}", &body[..at], &body[at..]), &GLIDER);
                assert_reads(format!("{header} {} {}", &body[..at], &body[at..]), &GLIDER);
            }
        }
    }
    assert_reads("x = 3, y = 3bo$2bo$3o!", &GLIDER);
    assert_reads("x = 0, y = 0, rule = Life !", &[]);
    let long = read(format!("x = 200000, y = 1, rule = Life {}!", "bo".repeat(100_000)));
    assert_eq!(long.population(), 100_000u32.into());
}

#[test]
fn a_header_may_be_wrapped_at_any_blank_after_its_width() {
    for rule in ["B36/S23", "23/36", "HighLife"] {
        let line = format!("x = 3, y = 3, rule = {rule} bo$2bo$3o!");
        for (at, _) in line.match_indices(' ').skip(2) {
            let text = format!("{}\n{}", &line[..at], &line[at + 1..]);
            let universe = read(&text);
            assert_eq!(cells(&universe), GLIDER, "{text}");
            assert_eq!(universe.rule().to_string(), "B36/S23", "{text}");
            assert_eq!(refusal(text.replace('!', "\n?")).line(), Some(3), "{text}");
        }
    }
    assert_reads("x = 2, y = 1, rule = MAPAZHyvw==\nxy!", &[(0, 0), (1, 0)]);
    assert_reads("x = 3, y = 3, rule =\nbo$2bo$3o!", &GLIDER);
}

#[test]
fn a_header_may_be_typed_loosely() {
    for header in [
        "x = 3,\ny = 3,\nrule = B36/S23",
        "#r23/36\nx = 3, y = 3",
        "#replicator\nx = 3, y = 3, rule = B36/S23",
        "x = 3, y = 3, rule: B36/S23",
        "x=3;y=3;rule=\"B36/S23\",color=red",
        "x = 3, y = 3, rule = HighLife, color = red # a remark",
    ] {
        let text = format!("{header}\nbo$2bo$3o!");
        assert_reads(&text, &GLIDER);
        assert_eq!(read(&text).rule().to_string(), "B36/S23", "{text}");
    }
}
