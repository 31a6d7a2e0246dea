//! The names of Life's common objects.

pub(super) const NAMES: [(&str, &str); 36] = [
    ("xs4_33", "block"),
    ("xs4_252", "tub"),
    ("xs5_253", "boat"),
    ("xs6_696", "beehive"),
    ("xs6_356", "ship"),
    ("xs6_25a4", "barge"),
    ("xs6_39c", "aircraft carrier"),
    ("xs6_bd", "snake"),
    ("xs7_2596", "loaf"),
    ("xs7_25ac", "long boat"),
    ("xs7_178c", "eater 1"),
    ("xs8_6996", "pond"),
    ("xs8_69ic", "mango"),
    ("xs8_25ak8", "long barge"),
    ("xs8_35ac", "long ship"),
    ("xs8_3pm", "shillelagh"),
    ("xs9_31ego", "integral sign"),
    ("xs9_4aar", "hat"),
    ("xs10_g8o652z01", "boat-tie"),
    ("xs12_g8o653z11", "ship-tie"),
    ("xs14_g88m952z121", "half-bakery"),
    ("xs14_69bqic", "paperclip"),
    ("xs14_g88b96z123", "big S"),
    ("xs16_g88m996z1221", "bipond"),
    ("xp2_7", "blinker"),
    ("xp2_7e", "toad"),
    ("xp2_318c", "beacon"),
    ("xp2_2a54", "clock"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ("xp8_gk2gb3z11", "figure eight"),
    ("xp15_4r4z4r4", "pentadecathlon"),
    ("xq4_153", "glider"),
    ("xq4_6frc", "lightweight spaceship"),
    ("xq4_27dee6", "middleweight spaceship"),
    ("xq4_27deee6", "heavyweight spaceship"),
    ("xq10_o5995ozes88sezw33", "copperhead"),
];

#[cfg(test)]
mod tests {
    use crate::{Control, Universe};

    #[test]
    fn every_named_code_is_one_object_in_canonical_form() {
        for (code, name) in super::NAMES {
            let analysis = Universe::parse(code).unwrap().analyze(&mut Control::new()).unwrap();
            assert_eq!((analysis.apgcode.as_deref(), analysis.name), (Some(code), Some(name)));
            assert_eq!(analysis.census, [], "{name}");
        }
    }
}
