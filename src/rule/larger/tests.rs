//! Spellings, names, shapes and refusals.

use super::LargerThanLife;
use crate::rule::{Grid, Orientation};

const BOSCO: &str = "R5,C0,M1,S34..58,B34..45,NM";

fn parse(text: &str) -> LargerThanLife {
    LargerThanLife::parse(text).expect("it is of the family").expect("it is valid")
}

/// The weights of an even cell's neighbours, a row to a word.
fn picture(rule: &str) -> String {
    let rule = parse(rule);
    let reach = rule.reach() as i64;
    let row = |y| (-reach..=reach).map(|x| rule.weight(false, (x, y)).to_string()).collect();
    (-reach..=reach).map(row).collect::<Vec<String>>().join(" ")
}

#[test]
fn every_notation_has_its_canonical_name() {
    for (text, name) in [
        (BOSCO, BOSCO),
        ("r5,c2,m1,s034..58,b34..45,nm", BOSCO),
        ("5,34,45,34,58", BOSCO),
        ("r5b34t45s34t58", BOSCO),
        ("g4r5b34t45s35t58", "R5,C4,M1,S35..58,B34..45,NM"),
        ("R5,C1,S33-57,B34-45,NM", "R5,C0,S33-57,B34-45"),
        ("R2,C256,S6,2,4-5,5,B3,nn", "R2,C256,S2,4-6,B3,NN"),
        ("R2,C0,S,B", "R2,C0,S,B"),
        ("R2,C0,M1,S0-2,5,B3,NM", "R2,C0,S0-1,4,B3"),
        ("R1,C0,S2,B2,n@A5l", "R1,C0,S2,B2,N@a5L"),
        ("R1,C3,S2,B2,nw12A404321h,01F", "R1,C3,S2,B2,NW12a404321H,01f"),
        ("r2,c0,s2,b2,nb", "R2,C0,S2,B2,NB"),
    ] {
        assert_eq!(parse(text).to_string(), name);
        assert_eq!(parse(text), parse(name));
    }
}

#[test]
fn rules_are_equal_by_meaning() {
    for same in ["R5,C0,S33-57,B34-45", "R5,C0,M0,S33..57,B34..45,NM"] {
        assert_eq!(parse(same), parse(BOSCO));
    }
    for other in ["R5,C0,S34-58,B34-45", "R5,C3,S33-57,B34-45", "R5,C0,S33-57,B34-45,NC"] {
        assert_ne!(parse(other), parse(BOSCO));
    }
    for life in ["R1,C0,S2-3,B3,NC", "R1,C0,S2-3,B3,N@ffL", "R1,C0,S4-5,B3,NW111121111,01"] {
        assert_eq!(parse(life), parse("1,3,3,3,4"));
    }
}

#[test]
fn neighbourhoods_have_their_shapes() {
    for (shape, wanted) in [
        ("M", "11111 11111 11011 11111 11111"),
        ("N", "00100 01110 11011 01110 00100"),
        ("C", "01110 11111 11011 11111 01110"),
        ("2", "00100 01110 11011 01110 00100"),
        ("B", "01010 10101 01010 10101 01010"),
        ("D", "10101 01010 10001 01010 10101"),
        ("+", "00100 00100 11011 00100 00100"),
        ("X", "10001 01010 00000 01010 10001"),
        ("*", "10101 01110 11011 01110 10101"),
        ("#", "01010 11111 01010 11111 01010"),
        ("H", "11100 11110 11011 01111 00111"),
        ("A", "10100 01100 11011 00110 00101"),
        ("3", "00100 00100 11000 00010 00001"),
        ("G", "12321 24642 36063 24642 12321"),
        ("@c01802", "11000 00000 01010 00000 00010"),
    ] {
        assert_eq!(picture(&format!("R2,C0,S,B,N{shape}")), wanted, "N{shape}");
    }
    assert_eq!(picture("R1,C0,S,B,NL"), "00000 11111 11011 01110 00000");
    assert_eq!(picture("R1,C0,S,B,NW1234569af"), "123 406 -1-2-7");
    assert_eq!(picture("R1,C0,S,B,NW7f0000000000000090"), "12700 000 00-16");
    // Gauss's circle problem gives 29 points within a radius of 3.
    assert_eq!(parse("R3,C0,S,B,N2").sums(), 0..=28);
}

#[test]
fn states_and_parity_count_as_defined() {
    let north_is = |state, own| {
        move |at| {
            [(at == (0, -1), state), (at == (0, 0), own)]
                .iter()
                .find(|case| case.0)
                .map_or(0, |case| case.1)
        }
    };
    let plain = parse("R1,C4,S1,B1");
    let next = |north, own| plain.next_state(false, north_is(north, own));
    assert_eq!(
        [next(1, 0), next(2, 0), next(1, 1), next(0, 1), next(1, 2), next(1, 3)],
        [1, 0, 1, 2, 3, 0]
    );

    let valued = parse("R1,C3,S,B6,NW020000000,013");
    assert_eq!([1, 2].map(|north| valued.next_state(false, north_is(north, 0))), [0, 1]);
    let negative = parse("R1,C0,S,B0,NW090000010");
    assert_eq!([0, 1].map(|north| negative.next_state(false, north_is(north, 0))), [1, 0]);
    let gaussian = parse("R1,C0,M1,S7..7,B1..1,NG");
    assert_eq!(gaussian.next_state(false, north_is(1, 1)), 1);
    let triangular = parse("R1,C0,S,B1,N@40L");
    assert_eq!([false, true].map(|is_odd| triangular.next_state(is_odd, north_is(1, 0))), [1, 0]);
}

#[test]
fn symmetries_follow_the_shape() {
    for (shape, count) in [("M", 8), ("C", 8), ("H", 4), ("3", 2), ("L", 1), ("@c01802", 1)] {
        let rule = parse(&format!("R2,C0,S2,B3,N{shape}"));
        assert_eq!(
            Orientation::all().filter(|&turn| rule.respects(turn)).count(),
            count,
            "N{shape}"
        );
    }
}

#[test]
fn grids_are_planes_and_tori_of_twice_the_range() {
    let on = |grid| parse(BOSCO).on_grid(Grid::parse(grid).unwrap()).map(|(_, grid)| grid);
    for (asked, given) in [("T30,20", "T30,20"), ("P9,0", "P10,10"), ("T0,11", "T10,11"), ("", "")]
    {
        assert_eq!(on(asked).unwrap(), Grid::parse(given).unwrap());
    }
    for grid in ["K30*,30", "S30", "C30,30", "T30+1,30"] {
        assert!(on(grid).unwrap_err().to_string().contains(grid));
    }
}

#[test]
fn other_names_are_left_alone() {
    for text in ["", "Rock", "R2D2", "r5b3test", "B3/S23", "23,3", "g4b2s", "Rock,Paper", "é,R"] {
        assert!(LargerThanLife::parse(text).is_none(), "{text}");
    }
}

#[test]
fn refusals_name_the_cause() {
    for (text, cause) in [
        ("R0,C0,S2,B3", "range is a whole number from 1 to 500"),
        ("R501,C0,S2,B3", "not `501`"),
        ("r99999999999999999999b1t2s3t4", "the range"),
        ("R1,C257,S2,B3", "number of states"),
        ("R1,S2,B3", "C is missing"),
        ("R1,C0,B3,S2", "B is missing or out of place"),
        ("R1,C0,S2..3,B3..3,NM", "M is missing"),
        ("R1,C0,M1,S2..3,B3..3", "N is missing"),
        ("R1,C0,M2,S2..3,B3..3,NM", "M is a whole number from 0 to 1"),
        ("R1,C0,M0,S2..9,B3..3,NM", "9 is more than the largest, 8"),
        ("R1,C0,M1,S2..3,B3..6,NN", "6 is more than the largest, 5"),
        ("R1,C0,S3-2,B3", "reversed"),
        ("R1,C0,S2,,3,B3", "a count"),
        ("R1,C0,S+2,B3", "a count"),
        ("5,34,45,34", "five numbers"),
        ("R1,C0,S2,B3,Né", "`Né` is not a neighbourhood"),
        ("R51,C0,S2,B3,NG", "at most 50"),
        ("R251,C0,S2,B3,NL", "at most 250"),
        ("R2,C0,S2,B3,N@ff", "6 hex digits"),
        ("R1,C0,S2,B3,N@fg", "`G` is not a hex digit"),
        ("R1,C0,S2,B3,NW", "9 or 18 hex digits"),
        ("R1,C3,S2,B3,NW111101111,01", "3 weights, not 2"),
    ] {
        let message = LargerThanLife::parse(text).expect(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
