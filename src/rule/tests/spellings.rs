//! The names of History and Super, which keep their states only through `Rule::find`.

use super::find;
use crate::rule::{Rule, Search};

#[test]
fn marked_rules_have_a_canonical_name_and_a_base() {
    for (text, canonical, states) in [
        ("b3s23history", "LifeHistory", 7),
        ("Life-Super:t30,20", "LifeSuper:T30,20", 26),
        ("HighLifeHistory", "B36/S23History", 7),
        ("34/2hSUPER", "B2/S34HSuper", 26),
        ("B0123478/S01234678History", "B0123478/S01234678History", 7),
        ("MAPQAAAAAAAAAAAAAAAAAAAAA==History", "MAPQAAAAAAAAAAAAAAAAAAAAAHistory", 7),
    ] {
        let (rule, base) = (find(text), text.parse::<Rule>().unwrap());
        assert_eq!((&*rule.to_string(), rule.states()), (canonical, states));
        assert_eq!(find(canonical), rule);
        assert_eq!(rule.without_marks().unwrap().to_string(), base.to_string());
        assert_eq!(rule.without_marks(), Some(base));
    }
    assert_eq!(find("LifeInvestigator").without_marks(), None);
}

#[test]
fn a_blinking_background_has_no_marks() {
    let error = Rule::find("B0/S2Investigator", &Search::default()).unwrap_err();
    assert!(error.to_string().contains("B0 needs S8"), "{error}");
    assert_eq!(find("B0/S2History"), find("B0/S2"));
    assert_eq!(find("B0/S2Super").without_marks(), Some(find("B0/S2")));
}
