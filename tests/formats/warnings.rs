//! What is read or written with a doubt, or a loss, says so.

use super::*;

#[test]
fn doubtful_files_are_read_with_one_warning() {
    for (text, population, warning) in [
        ("x = 3, y = 3\nbo$2bo$", 2, "2 of the 3 rows"),
        ("x = 5, y = 1\n2o", 2, "cut short"),
        ("x = 1, y = 2\no$o3", 2, "cut short"),
        ("x = 3, y = 1\n3o\nsorry", 8, "larger than its header"),
        ("x = 3, y = 1\n3o\nsorry!", 8, "larger than its header"),
        ("x = 1, y = 1\n.A$2.A$3A!", 5, "larger than its header"),
        ("#R B36/S23\n[M2]\n*$", 1, "names the rule B36/S23"),
        ("bo$2bo$3o", 5, "cut short"),
        ("!Name: Glider\n", 0, "no rows"),
        ("[M2]\n*$\n**$\n4 0 0 0 2", 2, "never reaches 1"),
        ("[M2]\n#FRAMES 1 0 2^0\n*$\n4 0 0 0 1\n#FRAME 0 2", 1, "timeline"),
        ("x = 1, y = 1\no!\nx = 2, y = 1\n2o!", 1, "second pattern starts on line 3"),
        ("[M2]\n*$\n4 0 0 0 1\n[M2]\n**$", 1, "second pattern starts on line 4"),
        ("#Life 1.06\n0 0\n#Life 1.06\n1 1", 1, "second pattern starts on line 3"),
        ("!Name: A\nO\n!Name: B\nOO", 1, "second pattern starts on line 3"),
        ("!A\nO\n!B\nOO", 3, "comment on line 3"),
        (".O.\n\n..O\n\nOOO\n\n", 5, "every second line"),
        ("#U 23/36\n#P\n***", 3, "names the rule B36/S23"),
        ("xs4_33\nxp2_7", 4, "only the first"),
        ("o$o!\n2o$2o!", 2, "after the `!`"),
        (".O.\n  ..O\n  OOO", 5, "blanks among the cells, first on line 2"),
        ("!Rule: B36/S23\nOOO", 3, "names the rule B36/S23"),
        ("#R 23/36\nx = 3, y = 1\n3o!", 3, "names the rule B36/S23"),
        ("#C x = 3, y = 1, rule = B36/S23\n3o!", 3, "names the rule B36/S23"),
        ("#C [[ ZOOM 4\n#C PASTE 3o! 5 5 ]]\nx = 1, y = 1\no!", 1, "with PASTE"),
        ("x = 1, y = 1\no!\n[[ RANDOMIZE ]]", 1, "with RANDOMIZE"),
        ("0 1\n1 1\n", 3, "put `#Life 1.06` above"),
        ("#C\n#CXRLE Pos=5,5\nx = 1, y = 1\no!", 1, "#CXRLE"),
        ("x = 5, y = 1, rule = LifeHistory\nABCDE!", 3, "odd states"),
        ("x = 2, y = 1, rule = LifeSuper\nXpA!", 1, "odd states"),
    ] {
        let universe = read(text);
        assert_eq!(cells(&universe).len(), population, "{text}");
        let warnings = universe.warnings();
        assert!(matches!(warnings, [only] if only.contains(warning)), "{text}: {warnings:?}");
    }
}

#[test]
fn writers_say_what_they_lose_and_what_golly_cannot_read() {
    let full = "#CXRLE Pos=1,2 Gen=3\nx = 1, y = 1, rule = B36/S23\no!";
    let far = "#CXRLE Pos=2147483648,0\nx = 1, y = 1\no!";
    for (text, format, warning) in [
        (full, Format::Plaintext, "the rule B36/S23 or the position or the generation"),
        (full, Format::Life106, "cannot hold the generation"),
        (far, Format::Rle, "save it as macrocell"),
        (far, Format::Life106, "32 bits"),
        ("20000o!", Format::Plaintext, "Golly breaks"),
        ("x = 1, y = 1, rule = B03/S23\no!", Format::Macrocell, "B0"),
    ] {
        let (_, warnings) = written(&read(text), format);
        assert!(matches!(&warnings[..], [only] if only.contains(warning)), "{warnings:?}");
    }
}

#[test]
fn comments_cannot_break_out_of_their_line() {
    let mut universe = read("#N \x1b[2Jname\nx = 3, y = 3\nbo$2bo$3o!");
    assert_eq!(universe.name(), Some(" [2Jname"));
    let comments = ["a\nx = 1, y = 1\no!", "b\rOOO\u{85}\u{2028}9 9\x1b[31m", &"é𝄞".repeat(30_000)];
    universe.set_comments(comments.map(String::from).into());
    for format in FORMATS {
        let (text, _) = written(&universe, format);
        assert!(!text.contains(|c: char| c.is_control() && c != '\n' || c == '\u{2028}'));
        assert!(text.lines().all(|line| line.len() < 10_000));
        assert_eq!(cells(&read(&text)), GLIDER, "{format:?}");
    }
    assert!(!refusal("x = 1, y = 1\n\x1b[2J").to_string().contains('\x1b'));
}
