//! What cannot be read for certain is refused, with its line and its cause.

use super::*;

#[test]
fn malformed_text_names_its_line_and_cause() {
    for (text, line, cause) in [
        ("<!DOCTYPE html>\n<p>Not found</p>", 1, "web page"),
        ("\n\nDear reader,\nhello", 3, "any known format"),
        ("#N Glider\n#C and then nothing\n", 1, "no pattern"),
        ("x = 3, y = 3\r\nbo$\r\n2b?o!", 3, "is not RLE"),
        ("x = 3, y = 3\n0o!", 2, "count 0"),
        ("x = 3, y = 3\n\n2C!", 3, "state 3"),
        ("x = 1, y = 1, rule = LifeHistory\nG!", 2, "state 7"),
        ("#C\nx = 3, y = 3, rule = B39/S23\no!", 2, "not 9"),
        ("x = 3, y = 3, rule = 345/2/4\nC$\nD!", 3, "state 4"),
        ("x = 3, y = 3, rule = WireWorld\nC$\nC$\nE$\nD!", 4, "state 5"),
        ("x = 1, y = 1, rule = WireWorld\nyX!", 2, "state 264"),
        ("#C\nx = 1, y = 1, rule = NoSuchRule\nA!", 2, "--rules"),
        ("[M2]\n#R WireWorld\n1 0 1 2 3\n1 0 0 4 0", 4, "state 4"),
        ("[M2]\n#R NoSuchRule\n1 0 1 2 3", 2, "NoSuchRule.rule"),
        ("#MCell\n#RULE /2/3\n#L AB\n#L C", 4, "state 3"),
        ("x = 3, y = 3, rule = B3/S2 3\nbo$2bo$3o!", 1, "in the header"),
        ("x = 3, y = 3, rul = B36/S23\no!", 1, "`rul`"),
        ("x = 1, y = 1, rule = B3/#S23\no!", 1, "`B3/#S23`"),
        ("x = 1, y = 1, rule = B3/S(23)\no!", 1, "`B3/S(23)`"),
        ("x = -3, y = 3\no!", 1, "negative"),
        ("#CXRLE Pos=1\nx = 1, y = 1\no!", 1, "Pos=X,Y"),
        ("[M2]\n*$\n4 0 0 0 2", 3, "does not come before"),
        ("[M2]\n*$\n5 0 0 0 1", 3, "of level 3"),
        ("[M2]\n........*$", 2, "outside its 8 by 8"),
        ("[M2]\n*$\n4 0 0", 3, "a level and four numbers"),
        ("[M2]\n#G -1", 2, "negative"),
        ("#Life 1.06\n0 0\n7", 3, "two numbers"),
        ("#Life 1.05\n.*\n.O", 3, "neither"),
        ("#MCell\n#BOARD wide", 2, "board size"),
        ("#MCell\n#L A?", 2, "MCell cells"),
        ("xs5_33", 1, "cut short"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", 1, "not its cells"),
        (".x.\n..O\nxxx", 1, "any known format"),
        ("!A zero for an O\n.O.\n..0\nOOO", 3, "any known format"),
        ("!Which is dead?\noxo\noox\nxxx", 2, "any known format"),
        ("10 11\n11 10 1\n", 2, "two numbers"),
        ("3D version=1 size=30\nx=2 y=1 z=2 rule=3D5..7/6\n2o/2o!", 2, "3D pattern"),
        ("x = 3, y = 3, B36/S23\no!", 1, "`rule =`"),
        ("x = 3, y = 1, rule = B3/S233o!", 1, "runs into the cells"),
        ("#CXRLE Pos 1,2\nx = 1, y = 1\no!", 1, "Pos=X,Y"),
        ("#CXRLE Pos=1,2.5\nx = 1, y = 1\no!", 1, "Pos=X,Y"),
        ("x =3D 3, y =3D 1, rule =3D B3/S23\n3o!", 1, "quoted-printable"),
        ("[M2]\n#G 1.5e3", 2, "not a whole number"),
        ("[M2]\n#G 1 000 000", 2, "without blanks"),
    ] {
        let error = refusal(text);
        assert!(error.to_string().contains(cause), "{text}: {error}");
        assert_eq!(error.line(), Some(line), "{text}: {error}");
    }
}

#[test]
fn faults_of_a_whole_file_name_their_cause() {
    for (bytes, cause) in [
        (&b""[..], "nothing in it"),
        (b"\x89PNG\r\n\x1a\n", "PNG image"),
        (b"PK\x03\x04", "zip archive"),
        (b"{\\rtf1 bo$2bo$3o!}", "rich text"),
        (b"\0\0\0\0\0\0", "binary data"),
        (b"Let\nx = 5\n", "half an RLE header"),
        (b"x = 5, y = 3 is the answer\n", "half an RLE header"),
        (b"x = 2, y = 22o$2o!", "runs into the cells"),
        (b"x = 5, y = 1, rule = B36/S23:T4,4\n5o!", "or with none: `--rule B36/S23`"),
        (b"#CXRLE Pos=9,9\nx = 1, y = 1, rule = Life:T4\no!", "its rule: `--rule B3/S23:T4,4`"),
        (b"#MCell\n#BOARD 3000000000x5", "up to 2000000000"),
        (b"#MCell\n#GAME Margolus\n#RULE MS,D0\n#L A", "Margolus"),
        (b"#MCell\n#L AB\n#GOLLY WireWorld", "move it above"),
    ] {
        let error = refusal(bytes);
        assert!(error.to_string().contains(cause), "{cause}: {error}");
    }
}

#[test]
fn gzip_is_checked_to_its_last_byte() {
    let mut bytes = gzipped("x = 3, y = 3\nbo$2bo$3o!\n");
    for length in 2..bytes.len() {
        assert!(refusal(&bytes[..length]).to_string().contains("cut short"), "{length}");
    }
    let with_junk = [&bytes[..], b"\0\0neither padding nor a member"].concat();
    assert!(refusal(with_junk).to_string().contains("damaged"));
    *bytes.iter_mut().nth_back(5).unwrap() ^= 1;
    assert!(refusal(bytes).to_string().contains("damaged"));
}

#[test]
fn lines_are_counted_across_reads() {
    let text = format!("x = 1, y = 1\r\n{}?", "o$\r\n".repeat(100_000));
    assert_eq!(refusal(text).line(), Some(100_002));
}
