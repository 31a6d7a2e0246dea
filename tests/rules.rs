//! Rule notations and grids: how they are spelt, and what they mean.

use farlife::{ErrorKind, Rule, Universe};

const LIFE_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

fn rule(text: &str) -> Rule {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// The cells after some generations, sorted.
fn after(generations: u32, name: &str, cells: &[(i64, i64)]) -> Vec<(i64, i64)> {
    let mut universe = Universe::from_cells(rule(name), cells.iter().copied()).unwrap();
    universe.advance(generations).unwrap();
    let square = (-9..9).flat_map(|x| (-9..9).map(move |y| (x, y)));
    square.filter(|&(x, y)| universe.get(x, y)).collect()
}

#[test]
fn spellings_have_one_canonical_name() {
    for (canonical, spellings) in [
        ("B3/S23", "b3s23 S23/B3 S23B3 B3/23 23/B3 S23/3 23/3 B33/S32 B3_S23 23/3/2 B3/S23/C2"),
        ("B3/S23", "Life LifeHistory B3/S23Super Conway’s-Game-of-Life B3/S23:T0,0"),
        ("B3/S23", "Life:T Life:p Life:K Life:C Life:S B3/S23: Life:T, Life-History"),
        ("B3/S23", "g2b3s23 G2/B3/S23 B3S23G2 B3/S23/G2 23_3_2"),
        ("B2/S34H", "34/2/2H B2/S34H/2 B2/S34/C2H g2b2s34h"),
        ("B13/S012V", "012/13/2V"),
        ("MAPAZHyvw", "MAPAZHyvw/2 MAPAZHyvw==/C2"),
        ("B2n3/S23-q", "LeapLife LeapLifeHistory"),
        ("B38/S23", "PedestrianLife pedestrian-life"),
        ("B3/S238", "EightLife"),
        ("B38/S238", "HoneyLife"),
        ("B34/S34", "3-4Life"),
        // These are the tables that Golly builds when a count comes twice.
        ("B3-ai/S", "B3-i3-a/S B3-a3-i3/S"),
        ("B3-a/S", "B33-a/S B3-a3/S B3-ai3i/S"),
        ("B3a/S", "B3a3-i/S B3a3/S B3ai3-i/S"),
        ("B3/S", "B3-a3a/S B33a/S"),
        ("B23/S3", "3/23"),
        ("B2/S", "B2/ B2 /2 Seeds"),
        ("B36/S23", "HighLife"),
        ("B3678/S34678", "DayAndNight day_and_night"),
        ("B2/S34H", "34/2h"),
        ("B13/S012V", "b13s012v"),
        ("B2-a/S1c2", "B2ceikn/S1-e2aceikn"),
        ("W110", "w110"),
        ("MAPAZHyvw", "mapAZHyvw=="),
        ("B3/S23:T30,30", "Life:t30 :T30,30 Life:T30+30,30 Life:T30,"),
        ("B3/S23:T0,20", "Life:T,20"),
        ("B3/S23:T30,20-2", "Life:T30,20-22"),
        ("B3/S23:K30,20*", "Life:K30,20"),
        ("B3/S23:K30*+1,20", "Life:K30*-3,20"),
        ("B3/S23:K31*,20", "Life:K31*+1,20"),
        ("B3/S23:C5,5", "Life:C5"),
        ("B3/S23:S9", "Life:s9"),
        ("345/2/4", "B2/S345/4 s345/b2/4 B2/345/4 345_2_4 B2/S345/C4 B2/S345/G4 543/2/04"),
        ("345/2/4", "g4b2s345 G4/B2/S345 B2S345G4 C4/B2/S345"),
        ("/2/3", "B2/S/3 g3b2s BriansBrain Brian's-Brain brians_brain"),
        ("//256", "B/S/256"),
        ("12/2-a/3", "B2-a/S12/3 12_2-a_3 g3b2-as12"),
        ("34/2/4H", "B2/S34/4h B2/S34H/4 g4b2s34h"),
        ("1/2/4V:T5,5", "B2/S1/C4V:t5"),
        ("MAPAAD//w/4", "MAPAAD//w==/4 mapAAD//w/C4"),
        ("MAPQAAAAAAAAAAAAAAAAAAAAA/3", "MAPQAAAAAAAAAAAAAAAAAAAAA==/3"),
        ("R5,C0,M1,S34..58,B34..45,NM", "5,34,45,34,58 r5b34t45s34t58"),
        ("R5,C0,S33-57,B34-45:T10,30", "R5,C2,S33-57,B34-45:T0,30"),
        ("LifeInvestigator", "b3s23investigator"),
        ("WireWorld", "wireworld Wire-World"),
        ("JvN29", "jvn29 JvN-29"),
        ("Nobili32", "NOBILI32 JvN-32"),
    ] {
        for spelling in spellings.split(' ') {
            assert_eq!(rule(spelling).to_string(), canonical, "{spelling}");
            assert_eq!(rule(spelling), rule(canonical), "{spelling}");
        }
    }
    assert_eq!(rule(LIFE_MAP), Rule::default());
    assert_eq!(rule("MAPAAAAAA/000000000000000").to_string(), "MAPAAAAAA/00000000000000w");
}

#[test]
fn malformed_rules_name_their_cause() {
    for (text, cause) in [
        ("23", "both a birth and a survival"),
        ("B9/S", "not 9"),
        ("B7/SH", "6 neighbours"),
        ("B5/SV", "4 neighbours"),
        ("B2z/S", "no arrangement `z`"),
        ("B2-/S", "letters must follow"),
        ("B2a/SH", "eight cells"),
        ("W111", "even number"),
        ("MAPAAA", "86, 22 or 6"),
        ("MAPAAA??A", "base64"),
        ("Life:Q5", "P, T, K, C or S"),
        ("Life:Tx", "whole number"),
        ("B9/S/2", "not 9"),
        ("B9/S/3", "not 9"),
        ("B3/239", "not 9"),
        ("R501,C0,S3,B3", "range"),
        ("23/3/257", "2 to 256"),
        ("g1b3s23", "2 to 256"),
        ("23/03/3", "B0"),
        ("Life:T2000000001", "2000000000"),
        ("Life:T5+1,5+1", "only one side"),
        ("Life:T5+1,0", "tube"),
        ("Life:P5+1,5", "can be shifted"),
        ("Life:T5*,5", "star"),
        ("Life:K5*,5*", "one side takes the star"),
        ("Life:K0,5", "finite"),
        ("Life:S5,5", "one size"),
    ] {
        let error = text.parse::<Rule>().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Invalid, "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn rules_that_cannot_run_are_refused_by_name() {
    for (text, family) in [
        ("R2,C0,S3,B3:K9,9", "not on :K"),
        ("R2,C3,S3,B0", "fills empty space"),
        ("Conway--", "unknown name"),
        ("Life-", "unknown name"),
        ("B2o/S2m34H", "isotropic hexagonal"),
        ("b2-ps34hHistory", "isotropic hexagonal"),
        ("3D5..7/6", "3D rule"),
        ("NoSuchRule", "rule table that is missing"),
    ] {
        let error = text.parse::<Rule>().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
        assert!(error.to_string().contains(family), "{error}");
    }
}

#[test]
fn neighbourhoods_face_the_right_way() {
    let cell = [(0, 0)];
    assert_eq!(after(1, "B1/SV", &cell), [(-1, 0), (0, -1), (0, 1), (1, 0)]);
    assert_eq!(after(1, "B1/SH", &cell), [(-1, -1), (-1, 0), (0, -1), (0, 1), (1, 0), (1, 1)]);
    assert_eq!(after(1, "B1c/S", &cell), [(-1, -1), (-1, 1), (1, -1), (1, 1)]);
    assert_eq!(after(1, "W110", &cell), [(-1, 1), (0, 0), (0, 1)]);
    // Only bit 1 is set, which is the neighbourhood of the last digit alone: SE, N and S.
    for (length, born) in [(86, (-1, -1)), (22, (0, 1)), (6, (0, -1))] {
        assert_eq!(after(1, &format!("MAP{:A<length$}", "Q"), &cell), [born]);
    }
}

#[test]
fn a_hexagonal_map_has_its_top_row_first_in_the_families_of_more_states() {
    // Bit 1 is then a live SE neighbour alone.
    for suffix in ["History", "Super", "/2", "==/2"] {
        let name = format!("MAP{:A<22}{suffix}", "Q");
        assert_eq!(after(1, &name, &[(0, 0)]), [(-1, -1)], "{name}");
        assert_eq!(rule(&rule(&name).to_string()), rule(&name), "{name}");
    }
}

#[test]
fn under_b0_the_cells_are_those_that_differ_from_the_background() {
    let blinker = [(-1, 0), (0, 0), (1, 0)];
    assert_eq!(after(1, "B0123478/S01234678", &blinker), [(0, -1), (0, 0), (0, 1)]);
    assert_eq!(after(1, "B0/S", &[(0, 0)]).len(), 9);
    assert_eq!(after(2, "B0/S", &[(0, 0)]), [(0, 0)]);
}

#[test]
fn edges_are_joined_as_the_grid_says() {
    // The grid covers -3 to 2 both ways. The cell is on its top edge, in the second column.
    for (grid, beyond_the_top) in [
        ("P6,6", None),
        ("T6,6", Some((-2, 2))),
        ("T6+2,6", Some((2, 2))),
        ("K6*,6", Some((1, 2))),
        ("K6*+1,6", Some((0, 2))),
        ("K6,6*", Some((-2, 2))),
        ("C6,6", Some((1, 2))),
        ("S6", Some((-3, -2))),
    ] {
        let mut expected = vec![(-3, -3), (-2, -2), (-1, -3)];
        expected.extend(beyond_the_top);
        expected.sort_unstable();
        assert_eq!(after(1, &format!("B1/SV:{grid}"), &[(-2, -3)]), expected, "{grid}");
    }
}
