use farlife::{ErrorKind, Rect, Rule, Universe};

#[test]
fn a_soup_follows_the_published_words_of_splitmix64() {
    // From the seed 0, the words start with e220…, 6e78…, 06c4… and f88b….
    for (density, cells) in
        [(0.02, [0, 0, 0, 0]), (0.03, [0, 0, 1, 0]), (0.5, [0, 1, 1, 0]), (0.9, [1, 1, 1, 0])]
    {
        let soup = Universe::soup(Rule::default(), (2, 2), density, 0).unwrap();
        assert_eq!([(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| u8::from(soup.get(x, y))), cells);
    }
}

#[test]
fn a_soup_is_centred_on_any_grid() {
    for rule in ["B3/S23:T5,4", "B3/S23:T0,4"] {
        let soup = Universe::soup(rule.parse().unwrap(), (5, 4), 1.0, 0).unwrap();
        assert_eq!(soup.bounding_box(), Rect::new(-2, -2, 5, 4));
    }
}

#[test]
fn an_impossible_soup_is_refused() {
    for (rule, size, density, kind) in [
        ("B3/S23", (4, 4), f64::NAN, ErrorKind::Invalid),
        ("B3/S23", (4, 4), 1.5, ErrorKind::Invalid),
        ("B3/S23:T3,9", (4, 4), 0.0, ErrorKind::Invalid),
        ("B3/S23", (u32::MAX, u32::MAX), 0.5, ErrorKind::Memory),
    ] {
        let error = Universe::soup(rule.parse().unwrap(), size, density, 0).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
    }
}
