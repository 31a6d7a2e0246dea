//! Comments that other programs read.

use super::*;

const TAGGED: &str = "\
#CSYNTH xs4_33 costs 2 gliders (true).
#CLL state-numbering golly
#C LL is only a comment here
x = 3, y = 1, rule = B3/S23
3o!
";

#[test]
fn tags_are_saved_as_they_were() {
    let through_macrocell = read(written(&read(TAGGED), Format::Macrocell).0);
    assert_eq!(written(&through_macrocell, Format::Rle).0, TAGGED);
}

#[test]
fn a_tag_that_has_become_untrue_is_saved_as_a_plain_comment() {
    let mut advanced = read(TAGGED);
    advanced.advance(2u8).unwrap();
    let loader = Loader::new().rule("HighLife".parse().unwrap());
    for universe in [advanced, loader.read(TAGGED.as_bytes()).unwrap()] {
        let (text, _) = written(&universe, Format::Rle);
        assert!(text.contains("#C SYNTH xs4_33") && text.contains("#CLL state"), "{text}");
    }
    let renumbered = read("[M2]\n#CLL state-numbering lifelib\n#CXRLE Pos=5,5\n*$");
    let (text, _) = written(&renumbered, Format::Rle);
    assert!(text.contains("#C LL state-numbering lifelib\n#C XRLE"), "{text}");
}

#[test]
fn only_a_script_that_adds_cells_gets_a_warning() {
    assert_reads("#C PASTE this [[ ZOOM 4 ]] or RANDOMIZE it\nx = 1, y = 1\no!", &[(0, 0)]);
}
