//! Macrocell files with frames.

use super::*;
use farlife::ErrorKind;

/// Node 2 has one cell, and node 4 has two.
const NODES: &str = "*$\n4 0 0 0 1\n**$\n4 0 0 0 3\n";

#[test]
fn the_last_frame_is_read_at_its_own_generation() {
    for (heading, frames, population, generation) in [
        ("#G 0\n#FRAMES 3 100 2^4", "#FRAME 0 2\n#FRAME 1 4\n#FRAME 2 2", 1, 132u32),
        ("#FRAMES 2 5 10^3", "#FRAME 0 2\n#FRAME 1 4", 2, 1005),
        ("#FRAMES 2 0 7", "#FRAME 0 4\n#FRAME 1 0", 0, 7),
        ("#G 9", "#FRAME 0 2", 1, 9),
    ] {
        let universe = read(format!("[M2]\n{heading}\n{NODES}{frames}\n"));
        assert_eq!(cells(&universe).len(), population, "{heading}");
        assert_eq!(*universe.generation(), generation.into(), "{heading}");
        assert!(matches!(universe.warnings(), [only] if only.contains("timeline")), "{heading}");
    }
}

#[test]
fn a_damaged_timeline_is_not_taken_for_a_whole_one() {
    let cut = read(format!("[M2]\n#FRAMES 3 0 2^0\n{NODES}#FRAME 0 2\n"));
    assert!(cut.warnings()[0].contains("1 of the 3 frames"));
    assert!(refusal(format!("[M2]\n{NODES}#FRAME 0 5")).to_string().contains("node 5"));
    assert!(refusal("[M2]\n#FRAMES 3").to_string().contains("COUNT START"));
    for step in ["10^1001", "2^99999999999"] {
        let text = format!("[M2]\n#FRAMES 2 0 {step}\n{NODES}#FRAME 1 2");
        assert_eq!(refusal(text).kind(), ErrorKind::Limit);
    }
}
