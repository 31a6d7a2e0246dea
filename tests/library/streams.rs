//! StreamLife against Hashlife, on streams that pass, graze and collide.

use crate::support::*;
use farlife::Engine;
use proptest::prelude::*;

/// Ships in a line, each with its gap to the last, its phase, and how far it is off the lane.
type Stream = Vec<(i64, u32, i64)>;

fn stream() -> impl Strategy<Value = Stream> {
    prop::collection::vec((14..60i64, 0..4u32, -1..=1i64), 1..14)
}

/// A stream that heads for the origin, `lane` cells to one side.
fn inbound(ship: &str, stream: &Stream, lane: i64) -> Cells {
    let mut distance = 40;
    let ships = stream.iter().flat_map(|&(gap, phase, jitter)| {
        distance += gap;
        let (back, aside) = (distance, lane + jitter);
        // Gliders fly south-east, and the other ships west.
        placed(ship, phase, move |(x, y)| {
            if ship == "glider" { (x - back + aside, y - back) } else { (x + back, y + aside) }
        })
    });
    ships.collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn opposing_streams(
        ship in prop::sample::select(vec!["glider", "glider", "lwss", "mwss", "hwss"]),
        (first, second) in (stream(), stream()),
        lane in prop_oneof![-26..26i64, -250..250i64],
        (dx, dy, transpose, mirror) in (0..64i64, 0..64i64, any::<bool>(), any::<bool>()),
        steps in prop::collection::vec(prop_oneof![1..1500u32, Just(1024)], 1..4),
    ) {
        let opposite = inbound(ship, &second, lane).into_iter().map(|(x, y)| (-x, -y));
        let turn = |(x, y): Cell| if transpose { (y + dx, x + dy) } else { (if mirror { -x } else { x } + dx, y + dy) };
        let cells: Cells = inbound(ship, &first, 0).into_iter().chain(opposite).map(turn).collect();
        let [mut layered, mut plain] = [Engine::Streamlife, Engine::Hashlife].map(|engine| universe("B3/S23", &cells, engine));
        for step in steps {
            layered.advance(step).unwrap();
            plain.advance(step).unwrap();
            prop_assert_eq!(cells_of(&layered), cells_of(&plain));
        }
    }
}
