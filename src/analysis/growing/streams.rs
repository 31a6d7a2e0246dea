//! Where the ships of a gun, puffer or rake fly.

use super::head::Head;
use super::trail::Trail;
use crate::analysis::analyser::Analyser;
use crate::analysis::orbit::Cluster;
use crate::analysis::stream::{Heading, Stream};
use crate::analysis::symmetry::symmetries;
use crate::error::Result;
use crate::geometry::Point;
use num_integer::Integer;
use num_traits::{Signed, Zero};

impl Analyser<'_, '_> {
    /// The streams of trails that fly, in order.
    pub(super) fn streams(&self, trails: &[&Trail], head: &Head) -> Result<Vec<Stream>> {
        let (symmetries, mut streams) = (symmetries(self.run.rule()), Vec::new());
        for trail in trails {
            let stream = |ship: &Cluster| {
                let heading = Heading::of(ship.orbit.shift);
                let cells = ship.orbit.phases.iter().flatten();
                let least = cells.map(|&(x, y)| heading.lane_of(&Point::new(x, y))).min();
                let mut lane = least.unwrap_or_default() + heading.lane_of(trail.anchor());
                let lane_step = heading.lane_of(&head.shift);
                if !lane_step.is_zero() {
                    lane = lane.mod_floor(&lane_step.abs());
                }
                let apgcode = ship.orbit.apgcode(&symmetries, self.run)?;
                Ok(Stream { apgcode, heading, lane, lane_step })
            };
            let mut ships = trail.objects.iter().map(stream).collect::<Result<Vec<_>>>()?;
            // A repeat of the trail has several ships of each stream, in different phases.
            ships.sort();
            streams.extend(ships.into_iter().step_by((trail.span / head.period) as usize));
        }
        streams.sort();
        Ok(streams)
    }
}
