//! What is timed.

#[derive(Clone, Copy)]
pub enum Source {
    Builtin(&'static str),
    Golly(&'static str),
    /// In the folder that `FARLIFE_PATTERNS` names.
    Large(&'static str),
    LargeAsRle(&'static str),
    Soup(&'static str, &'static str),
}

/// Which mode of each peer suits a pattern.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Tree,
    Stream,
    Chaos,
    /// Of the peers, only Golly runs its rule or grid as given.
    OtherRule,
    /// Golly's algorithm and lifelib's name for the rule, for each peer that can run it.
    States(Option<&'static str>, Option<&'static str>),
}

/// A name, a pattern, the generations, and how the peers run it.
pub type Row = (&'static str, Source, &'static str, Class);

pub const TWO_STATE_ROWS: [Row; 16] = {
    use {Class::*, Source::*};
    [
        ("metacatacryst", Golly("HashLife/metacatacryst.mc"), "2^32", Tree),
        ("gotts-dots", Golly("HashLife/gotts-dots.mc"), "2^45", Tree),
        ("unlimited-novelty", Golly("HashLife/unlimited-novelty.mc"), "2^18", Tree),
        ("metapixel-parity64", Golly("HashLife/metapixel-parity64.mc.gz"), "2^22", Tree),
        ("pi calculator", Large("pi.mc.gz"), "2^30", Tree),
        ("Caterpillar", Large("caterpillar.mc.gz"), "2^6", Tree),
        ("catacryst", Golly("HashLife/catacryst.mc"), "10^9", Tree),
        ("twin primes", Golly("Life/Miscellaneous/twinprimes.rle"), "10^6", Tree),
        ("Caterpillar as RLE", LargeAsRle("caterpillar.mc.gz"), "0", Chaos),
        ("0hd Demonoid", Large("0hd-demonoid-p438852.mc.gz"), "2^18", Stream),
        ("Gemini", Large("gemini.mc.gz"), "2^17", Stream),
        ("linear propagator", Golly("HashLife/linear-propagator-p237228340.mc.gz"), "2^25", Stream),
        ("1024² soup", Soup("1024", "B3/S23"), "2^13", Chaos),
        ("4096² soup", Soup("4096", "B3/S23"), "2^10", Chaos),
        ("1024² isotropic soup", Soup("1024", "B3/S2-i34q"), "2^11", OtherRule),
        ("1000² torus soup", Soup("1000", "B3/S23:T1000,1000"), "2^11", OtherRule),
    ]
};

pub const STATE_ROWS: [Row; 10] = {
    use {Class::States, Source::*};
    const TABLE: Class = States(Some("RuleLoader"), None);
    const GENERATIONS: Option<&str> = Some("Generations");
    const BOSCO: &str = "R5,C0,M1,S34..58,B34..45,NM";
    const BOSCO_TORUS: &str = "R5,C0,M1,S34..58,B34..45,NM:T1024,1024";
    [
        ("WireWorld primes", Golly("WireWorld/primes.mc"), "2^23", TABLE),
        ("Langton's loops", Golly("Loops/Langtons-Loops.rle"), "2^48", TABLE),
        ("Evoloop", Golly("Loops/Evoloop.rle"), "12288", TABLE),
        ("LLRR ant", Golly("Turmites/LangtonsAnt_LLRR.rle"), "2^20", TABLE),
        ("JvN sphinx", Golly("Self-Rep/JvN/sphinx.mc.gz"), "2^25", States(Some("JvN"), None)),
        (
            "Sawfish",
            Golly("Generations/Sawfish.rle"),
            "3584",
            States(GENERATIONS, Some("g4b37s3458")),
        ),
        (
            "256² Star Wars soup",
            Soup("256", "345/2/4"),
            "1536",
            States(GENERATIONS, Some("g4b2s345")),
        ),
        (
            "512² History soup",
            Soup("512", "LifeHistory"),
            "2^11",
            States(Some("RuleLoader"), Some("b3s23History")),
        ),
        ("2048² Bosco soup", Soup("2048", BOSCO), "2^10", States(None, Some("r5b34t45s34t58"))),
        (
            "1024² Bosco torus",
            Soup("1024", BOSCO_TORUS),
            "2^11",
            States(Some("Larger than Life"), None),
        ),
    ]
};

/// Jobs that only Golly can do beside us: a name, a pattern, our arguments and bgolly's.
pub const JOBS: [(&str, Source, &str, &str); 3] = [
    (
        "tight ceiling: jagged, 2^22 in 48 MiB",
        Source::Golly("HashLife/jagged.mc"),
        "run -g 2^22 --memory 48M",
        "-h -M 48 -m 4194304",
    ),
    (
        "single steps: acorn, 20,000",
        Source::Builtin("acorn"),
        "series -g 20000 --every 1",
        "-i 1 -m 20000",
    ),
    (
        "single steps: 1000² soup, 20,000",
        Source::Soup("1000", "B3/S23"),
        "series -g 20000 --every 1",
        "-i 1 -m 20000",
    ),
];
