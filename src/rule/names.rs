//! The names that rules commonly go by.

const NAMES: &[(&str, &str)] = &[
    ("life", "B3/S23"),
    ("conway", "B3/S23"),
    ("conwayslife", "B3/S23"),
    ("gameoflife", "B3/S23"),
    ("conwaysgameoflife", "B3/S23"),
    ("highlife", "B36/S23"),
    ("seeds", "B2/S"),
    ("dayandnight", "B3678/S34678"),
    ("day&night", "B3678/S34678"),
    ("lifewithoutdeath", "B3/S012345678"),
    ("replicator", "B1357/S1357"),
    ("diamoeba", "B35678/S5678"),
    ("2x2", "B36/S125"),
    ("morley", "B368/S245"),
    ("anneal", "B4678/S35678"),
    ("maze", "B3/S12345"),
    ("34life", "B34/S34"),
    ("drylife", "B37/S23"),
    ("tlife", "B3/S2-i34q"),
    ("conwaylife", "B3/S23"),
    ("leaplife", "B2n3/S23-q"),
    ("pedestrianlife", "B38/S23"),
    ("eightlife", "B3/S238"),
    ("honeylife", "B38/S238"),
    ("lowdeath", "B368/S238"),
    ("pseudolife", "B357/S238"),
    ("dotlife", "B3/S023"),
    ("longlife", "B345/S5"),
    ("move", "B368/S245"),
    ("mazectric", "B3/S1234"),
    ("coral", "B3/S45678"),
    ("flock", "B3/S12"),
    ("gnarl", "B1/S1"),
    ("serviettes", "B234/S"),
    ("amoeba", "B357/S1358"),
    ("fredkin", "B1357/S02468"),
    ("livefreeordie", "B2/S0"),
    ("justfriends", "B2-a/S12"),
];

/// A name written without blanks, in lower case and with its words run together.
///
/// One `-` or `_` may join two words. Any other sign is part of the name: `Conway--` is not Life.
pub(super) fn plain(name: &str) -> Option<String> {
    let name = name.to_ascii_lowercase().replace(['\'', '’'], "");
    let words: Vec<&str> = name.split(['-', '_']).collect();
    (!words.contains(&"")).then(|| words.concat())
}

/// The notation for the name of a two-state rule.
pub(super) fn spelling(name: &str) -> Option<&'static str> {
    let name = plain(name)?;
    NAMES.iter().find(|(known, _)| *known == name).map(|&(_, spelling)| spelling)
}
