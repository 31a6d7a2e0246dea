//! Every way of writing a pattern gives the clean file's cells, without a warning.

use super::*;

#[test]
fn every_format_survives_saving_and_pasting() {
    for text in ONE_OF_EACH {
        let expected = if text.starts_with("[M2]") { glider_at(0, 2) } else { GLIDER.into() };
        let utf16 = |bytes: fn(u16) -> [u8; 2]| {
            format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
        };
        let variants: [Vec<u8>; 20] = [
            text.into(),
            text.trim_end().into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.replace('\n', "\n\r").into(),
            text.replace('\n', " \t\n").into(),
            format!("\u{feff}{text}").into(),
            format!("\n \n{text}\n\x1a").into(),
            format!("```\n{text}```\n").into(),
            format!("[code]\n{text}[/code]\n").into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            format!("\u{feff}\u{feff}{text}").into(),
            text.replace('\n', "\r\r\n").into(),
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            [gzipped(text), vec![0; 70_000]].concat(),
            [gzipped(text), b"\r\n\x1a".into()].concat(),
            [gzipped(&text[..5]), vec![0; 3], gzipped(""), gzipped(&text[5..])].concat(),
            gzipped(text),
            gzipped(gzipped(utf16(u16::to_le_bytes))),
        ];
        variants.iter().for_each(|bytes| assert_reads(bytes, &expected));
        // As in Golly, the blanks before a picture are dead cells.
        let indented: String = text.lines().flat_map(|line| ["    ", line, "\n"]).collect();
        assert_reads(
            indented,
            &if text.starts_with(['!', '.']) { glider_at(4, 0) } else { expected },
        );
    }
}

#[test]
fn rle_in_all_its_spellings() {
    for text in [
        "bo$2bo$3o!",
        "#Life 1.05\n#D once another format\nx = 3, y = 3\nbo$2bo$3o!",
        "x=3,y=3\nbo$2bo$3o",
        "X = 3, Y = 3, Rule = b3 / s23\nBO$2BO$3O!",
        "x = 3, y = 3, color = red, rule = B3/S23 bo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23 (Conway's Life)\nbo$2bo$3o!",
        "My glider:\n[code]x = 3, y = 3\nbo$2bo$3o![/code]\nEnjoy.",
        "x = 3, y = 3\n.A$2.A$3A!",
        "x = 3, y = 3\nbx$2by$\n#C between rows\n3z!",
        "x = 3, y = 3\nbo $2\nbo$ 3o!",
        "#P 5 5\nx\u{a0}=\u{a0}3, y = 3\nbo$2bo$3o!",
    ] {
        assert_reads(text, &GLIDER);
    }
    assert_eq!(cells(&read("3o")), [(0, 0), (1, 0), (2, 0)]);
    assert_reads("x = 0, y = 0\n!", &[]);
    assert_eq!(read("#r 23/36\nx = 1, y = 1\no!").rule().to_string(), "B36/S23");
    assert_eq!(read(b"#O Andr\xe9\nx = 1, y = 1\no!").author(), Some("André"));
}

#[test]
fn pictures_in_all_their_symbols() {
    for text in [
        ".*\n..*\n***",
        ".#.\n..#\n###",
        " O\n  O\nOOO",
        ",O,\n,,O\nOOO",
        "010\n001\n111",
        " 1\n  1\n111",
        "0 1 0\n0 0 1\n1 1 1",
        "0, 1, 0\n0, 0, 1\n1, 1, 1",
        ",1,\n,,1\n1,1,1",
        ",x,\n,,x\nx,x,x",
        "\tx\t\n\t\tx\nx\tx\tx",
        ".\tO\t.\n.\t.\tO\nO\tO\tO",
        ". O .\n. . O\nO O O",
        "- X -\n- - X\nX X X",
        "!\n.o\n..*\nOOO",
        "!\n-O-\n--O\nOOO",
        "!dblife\n.O\n2.O\n3O5k10h@",
        "!dblife\n.O\n2.O\n3O\n5k10h",
    ] {
        assert_reads(text, &GLIDER);
    }
    assert_reads("!So is a cursor command\n2k3h@!\n.O\n..O\nOOO", &glider_at(0, 1));
    assert_reads("!A blank line is a row\n\n.O\n..O\nOOO", &glider_at(0, 1));
}

#[test]
fn rows_longer_than_the_sample_are_read_whole() {
    let row = "12.3O".repeat(300_000);
    assert_eq!(read(format!("!\n{row}\n{row}\n")).population(), 1_800_000u32.into());
}

#[test]
fn other_formats_have_their_own_coordinates() {
    assert_reads("xq4_153", &[(0, 0), (1, 0), (1, 2), (2, 0), (2, 1)]);
    assert_reads("xp2_1y01zz1", &[(0, 0), (0, 10), (5, 0)]);
    assert_reads("[M2]\n.*$..*$***$", &glider_at(-4, -3));
    assert_reads("[M2]\n1 0 1 0 0\n2 0 0 0 1", &[(1, 1)]);
    assert_reads("[M2]\n", &[]);
    assert_reads("#Life 1.05\n#P -1 -1\n*\n.\n*\n#P 5 6\n.*", &[(-1, -1), (-1, 1), (6, 6)]);
    assert_reads("#Life 1.06\n 3 -4\n3 -4\n-1\t0", &[(-1, 0), (3, -4)]);
    assert_eq!(read("#R 23/36\n.*\n***").rule().to_string(), "B36/S23");
}

#[test]
fn placement_follows_golly() {
    assert_reads("#CXRLE Pos=-1,4\nx = 3, y = 3\nbo$2bo$3o!", &glider_at(-1, 4));
    assert_reads("x = 3, y = 3, rule = B3/S23:T10,8\nbo$2bo$3o!", &glider_at(-1, -1));
    assert_reads("x = 0, y = 0, rule = B3/S23:T10,8\nbo$2bo$3o!", &glider_at(-5, -4));
    let board = "#MCell\n#BOARD 20x11\n#WRAP 1\n#L .A$2.A$3A";
    assert_reads(board, &glider_at(-1, -1));
    assert_eq!(read(board).rule().to_string(), "B3/S23:T20,11");
}

#[test]
fn wrapping_makes_a_torus_of_the_whole_board() {
    for text in [
        ".x...\n..x..\nxxx..\n.....\n",
        "x = 5, y = 4\nbo$2bo$3o!",
        "#CXRLE Pos=-2,-2\nx = 3, y = 3, rule = B3/S23:T5,4\nbo$2bo$3o!",
        "#CXRLE Pos=-2,-2\nx = 3, y = 3, rule = B3/S23:P5,4\nbo$2bo$3o!",
    ] {
        let board = Loader::new().wrap(true).read(text.as_bytes()).unwrap();
        assert_eq!(board.rule().to_string(), "B3/S23:T5,4");
        assert_eq!(cells(&board), glider_at(-2, -2));
    }
}

#[test]
fn a_given_rule_replaces_even_an_unknown_one() {
    let loader = Loader::new().rule("HighLife".parse().unwrap());
    let universe = loader.read("x = 3, y = 3, rule = Mystery\nbo$2bo$3o!".as_bytes()).unwrap();
    assert_eq!((cells(&universe), universe.rule().to_string()), (GLIDER.into(), "B36/S23".into()));
}
