//! Files as release 0.1 writes them. Every later release must open them whole: add, never edit.

use super::*;

const RLE: &str = "\
#CXRLE Pos=-1,4 Gen=100000000000000000000
#N Glider
#O Richard Guy
#C The smallest ship.
x = 3, y = 3, rule = B36/S23:T30,20
bo$2bo$3o!
";

const MACROCELL: &str = "\
[M2] (farlife)
#R B36/S23:T30,20
#G 100000000000000000000
#N Glider
#O Richard Guy
#C The smallest ship.
$$$$$.......*$
4 0 1 0 0
$$$*$.*$**$
4 3 0 0 0
5 0 0 2 4
";

const PLAINTEXT: &str = "\
!Name: Glider
!Author: Richard Guy
! The smallest ship.
.O.
..O
OOO
";

const LIFE_106: &str = "\
#Life 1.06
#D Name: Glider
#D Author: Richard Guy
#D The smallest ship.
#R B36/S23:T30,20
0 4
1 5
-1 6
0 6
1 6
";

#[test]
fn files_of_release_0_1_open_whole() {
    for (text, (left, top), rule, generation) in [
        (RLE, (-1, 4), "B36/S23:T30,20", 10u128.pow(20)),
        (MACROCELL, (-1, 4), "B36/S23:T30,20", 10u128.pow(20)),
        (PLAINTEXT, (0, 0), "B3/S23", 0),
        (LIFE_106, (-1, 4), "B36/S23:T30,20", 0),
    ] {
        let universe = read(text);
        assert_eq!(cells(&universe), glider_at(left, top));
        assert_eq!(universe.rule().to_string(), rule);
        assert_eq!(*universe.generation(), generation.into());
        assert_eq!((universe.name(), universe.author()), (Some("Glider"), Some("Richard Guy")));
        assert_eq!(universe.comments(), ["The smallest ship."]);
        assert_eq!(universe.warnings(), [""; 0]);
    }
}

#[test]
fn the_writers_still_write_them() {
    for (format, text) in FORMATS.into_iter().zip([RLE, MACROCELL, PLAINTEXT, LIFE_106]) {
        assert_eq!(written(&read(RLE), format).0, text);
    }
}
