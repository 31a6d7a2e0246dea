use crate::support::cells_of;
use farlife::{ErrorKind, Rect, Rule, SoupSymmetry, Universe};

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

#[test]
fn a_soup_with_an_id_is_catagolues() {
    // These are of lifelib's `hashsoup`, mirrored: the population, and a sum over the cells from the box's corner.
    let known = [
        ("C1", 141, 783_849_716),
        ("C2_1", 282, 5_791_185_232),
        ("C2_2", 282, 5_655_966_681),
        ("C2_4", 282, 6_231_070_588),
        ("C4_1", 548, 11_135_205_600),
        ("C4_4", 564, 12_296_691_414),
        ("D2_+1", 271, 5_602_069_993),
        ("D2_+2", 282, 6_203_215_885),
        ("D2_x", 136, 711_060_570),
        ("D4_+1", 530, 10_967_466_118),
        ("D4_+2", 542, 11_237_928_523),
        ("D4_+4", 564, 12_442_789_590),
        ("D4_x1", 548, 11_134_664_872),
        ("D4_x4", 564, 12_296_035_036),
        ("D8_1", 500, 10_211_823_600),
        ("D8_4", 544, 11_808_225_744),
        ("8x32", 141, 180_217_911),
        ("4x64", 141, 39_298_194),
        ("2x128", 141, 8_377_860),
        ("1x256", 141, 3_259_946),
    ];
    assert_eq!(known.len(), SoupSymmetry::ALL.len());
    for (name, population, sum) in known {
        let soup = Universe::soup_with_id(Rule::default(), name.parse().unwrap(), "farlife1");
        let cells = cells_of(&soup.unwrap());
        let (left, top) =
            cells.iter().fold((99, 99), |(left, top), &(x, y)| (x.min(left), y.min(top)));
        let squares: i64 = cells.iter().map(|(x, y)| (x - left + 257 * (y - top)).pow(2)).sum();
        assert_eq!((cells.len(), squares), (population, sum), "{name}");
    }
}
