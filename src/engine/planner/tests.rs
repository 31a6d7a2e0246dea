//! The planner on recorded costs.

use super::*;
use crate::engine::hashlife::Reach;
use crate::engine::names::Engine::{self, Auto, Dense, Hashlife, Streamlife};

/// Exponents of generations, each with the seconds that one engine took to get there.
type Curve = &'static [(f64, f64)];

/// What the fixed engines took, on two cores, and what the surveys found.
struct Recording {
    hashlife: Curve,
    streamlife: Curve,
    dense: Curve,
    shape: Shape,
    streams: Streams,
    /// Whether its tiles fit in memory.
    fits: bool,
}

const NO_STREAMS: Streams = Streams { passing: 0.0, ships: 0.0 };

const JAGGED: Recording = Recording {
    hashlife: &[(10.0, 0.0041), (13.0, 0.0229), (16.0, 0.0725), (19.0, 0.174), (22.0, 0.83)],
    streamlife: &[(10.0, 0.0023), (13.0, 0.0202), (16.0, 0.0736), (19.0, 0.365), (22.0, 1.95)],
    dense: &[(10.0, 0.0032), (13.0, 0.0748), (15.7, 2.51)],
    shape: Shape { squares: 2210.0, leaves: 149, crowded_leaves: 0, suited: None },
    streams: Streams { passing: 0.14, ships: 0.97 },
    fits: true,
};

const DEMONOID: Recording = Recording {
    hashlife: &[(6.0, 0.0267), (9.0, 0.0538), (12.0, 0.138), (15.0, 0.886), (16.8, 2.51)],
    streamlife: &[(6.0, 0.011), (9.0, 0.0251), (12.0, 0.0504), (15.0, 0.116), (18.0, 0.549)],
    dense: &[(6.0, 0.0342), (9.0, 0.0981), (12.0, 0.788), (13.5, 2.51)],
    shape: Shape { squares: 7671.0, leaves: 172, crowded_leaves: 0, suited: None },
    streams: Streams { passing: 0.5, ships: 0.94 },
    fits: true,
};

const SOUP: Recording = Recording {
    hashlife: &[(6.0, 0.0166), (10.0, 0.0512), (14.0, 0.111), (30.0, 0.151)],
    streamlife: &[(6.0, 0.0149), (10.0, 0.114), (14.0, 0.174), (30.0, 0.188)],
    dense: &[(6.0, 0.0089), (10.0, 0.0271), (14.0, 0.108), (18.0, 1.4)],
    shape: Shape { squares: 272.0, leaves: 155, crowded_leaves: 152, suited: None },
    streams: NO_STREAMS,
    fits: true,
};

/// The seconds to reach a generation, by the power law through the nearest two points.
fn seconds_to(curve: Curve, generation: f64) -> f64 {
    if generation <= curve[0].0.exp2() {
        return curve[0].1 * generation / curve[0].0.exp2();
    }
    let at = curve.partition_point(|point| point.0 < generation.log2()).min(curve.len() - 1);
    let ((from, low), (to, high)) = (curve[at - 1], curve[at]);
    low * (high / low).powf((generation.log2() - from) / (to - from))
}

/// How many generations, up to `most`, an engine covers in this time, and the time that they take.
fn cover(curve: Curve, start: f64, most: f64, seconds: f64) -> (f64, f64) {
    let cost = |generations| seconds_to(curve, start + generations) - seconds_to(curve, start);
    let (mut low, mut high) = (0.0, most);
    for _ in 0..80 {
        let middle = (low + high) / 2.0;
        if cost(middle) < seconds { low = middle } else { high = middle }
    }
    (high, cost(high).max(1e-6))
}

fn facts(remaining: f64) -> Facts {
    Facts {
        engine: Auto,
        remaining,
        seconds_left: f64::INFINITY,
        clearance: u32::MAX,
        pass_exponent: 3,
        has_streams: true,
        has_cheap_kernel: true,
        threads: 2,
    }
}

impl Recording {
    /// The seconds that `auto` takes to 2^`exponent`, and the engines that lead in turn.
    fn replay(&self, exponent: u32) -> (f64, Vec<Engine>) {
        let (mut planner, mut leaders) = (Planner::default(), Vec::new());
        let (mut now, target) = (0u64, 1 << exponent);
        planner.begin(target as f64);
        while now < target {
            let (seconds, outcome) =
                self.follow(planner.next(&facts((target - now) as f64)), &mut now, target);
            planner.record(Cost { seconds, outcome });
            leaders.extend(planner.leader);
            assert!(planner.spent < 100.0);
        }
        leaders.dedup();
        (planner.spent, leaders)
    }

    fn follow(&self, plan: Plan, now: &mut u64, target: u64) -> (f64, Outcome) {
        match plan {
            Plan::SurveyShape => (1e-4, Outcome::Shape(self.shape)),
            Plan::SurveyStreams { .. } => (1e-3, Outcome::Streams(self.streams)),
            Plan::Dense(_) if !self.fits => (1e-3, Outcome::DenseRefused),
            Plan::Dense(plan) => {
                let (covered, _) =
                    cover(self.dense, *now as f64, (target - *now) as f64, plan.seconds);
                let generations = (covered as u64)
                    .max(plan.least_generations)
                    .next_multiple_of(8)
                    .min(target - *now);
                let (_, seconds) =
                    cover(self.dense, *now as f64, generations as f64, f64::INFINITY);
                let (speed, tiles) =
                    (generations as f64 / seconds, 2 * self.shape.squares as usize);
                *now += generations;
                (
                    seconds,
                    Outcome::Dense {
                        generations: generations as f64,
                        speed,
                        tiles,
                        awake: tiles / 2,
                    },
                )
            }
            Plan::Step(StepPlan { engine, max_exponent, done, seconds, .. }) => {
                let curve = if engine == Hashlife { self.hashlife } else { self.streamlife };
                let exponent = (target - *now).trailing_zeros().min(max_exponent);
                let generations = f64::from(exponent).exp2();
                let (done, left) = (done.min(generations), (generations - done).max(0.0));
                let (covered, seconds) = cover(curve, *now as f64 + done, left, seconds * 1.01);
                let complete = ((done + covered) as u64).checked_ilog2();
                let end = if covered >= left { StepEnd::Done } else { StepEnd::Paused };
                *now += u64::from(end == StepEnd::Done) << exponent;
                let reach = Reach { generations: done + covered, complete };
                (seconds, Outcome::Step { exponent, generations, reach, end })
            }
            Plan::Naive | Plan::GiveUp => panic!("{plan:?}"),
        }
    }

    #[track_caller]
    fn assert_leaders(&self, exponent: u32, first: &[Engine], last: Engine) {
        let (seconds, leaders) = self.replay(exponent);
        let curves = [self.hashlife, self.streamlife, self.dense]
            .into_iter()
            .take(2 + usize::from(self.fits));
        let best = curves
            .map(|curve| seconds_to(curve, f64::from(exponent).exp2()))
            .fold(f64::MAX, f64::min);
        assert!(leaders.starts_with(first) && leaders.ends_with(&[last]), "{leaders:?}");
        assert!(seconds < 1.5 * best, "{seconds} s beside {best} s, with {leaders:?}");
    }
}

#[test]
fn streamlife_keeps_the_lead_where_it_is_faster() {
    DEMONOID.assert_leaders(18, &[Hashlife], Streamlife);
}

#[test]
fn streamlife_loses_the_lead_where_it_is_slower() {
    JAGGED.assert_leaders(22, &[Hashlife, Streamlife], Hashlife);
}

#[test]
fn a_soup_starts_on_tiles_and_leaves_them_only_for_a_long_run() {
    assert_eq!(SOUP.replay(10).1, [Dense]);
    SOUP.assert_leaders(30, &[Dense], Hashlife);
}

#[test]
fn tiles_take_over_when_the_first_look_was_wrong() {
    let hidden = Shape { crowded_leaves: 0, ..SOUP.shape };
    // Hashlife has nothing to reuse in chaos that lasts, so it goes on as it began.
    let lasting = Recording {
        shape: hidden,
        hashlife: &[(6.0, 0.0166), (7.0, 0.0332)],
        streamlife: &[(6.0, 0.02), (7.0, 0.04)],
        ..SOUP
    };
    lasting.assert_leaders(18, &[Hashlife], Dense);
}

#[test]
fn tiles_that_do_not_fit_give_way() {
    Recording { fits: false, ..SOUP }.assert_leaders(14, &[Dense], Hashlife);
}

/// Has every step of a count of 2^20 end this way, and lists the exponents until the planner gives up.
fn exponents_tried(end: StepEnd, seconds: f64, facts: Facts) -> Vec<u32> {
    let (mut planner, mut tried) = (Planner::default(), Vec::new());
    for _ in 0..10_000 {
        let Plan::Step(plan) = planner.next(&facts) else { break };
        let (exponent, reach) =
            (plan.max_exponent.min(20), Reach { generations: 40.0, complete: None });
        let outcome =
            Outcome::Step { exponent, generations: f64::from(exponent).exp2(), reach, end };
        planner.record(Cost { seconds, outcome });
        tried.push(exponent);
    }
    tried.dedup();
    tried
}

#[test]
fn a_step_that_does_not_fit_is_halved_until_nothing_is_left() {
    let fixed = Facts { engine: Hashlife, ..facts(1e6) };
    for end in [StepEnd::Emptied, StepEnd::Collected] {
        assert_eq!(exponents_tried(end, 1e-6, fixed), [20, 10, 5, 4, 3, 2, 1, 0]);
    }
}

#[test]
fn a_step_that_outlasts_its_time_is_cut_to_what_it_reached_but_not_below_a_pass() {
    let hurried = Facts { engine: Hashlife, seconds_left: 1.0, ..facts(1e6) };
    assert_eq!(exponents_tried(StepEnd::Paused, 0.3, hurried), [20, 5, 4, 3]);
}

#[test]
fn near_the_edge_of_a_grid_every_engine_is_dense() {
    for engine in [Auto, Hashlife] {
        let plan = Planner::default().next(&Facts { engine, clearance: 2, ..facts(1e6) });
        assert!(matches!(plan, Plan::Dense(DensePlan { is_optional: false, .. })));
    }
}

#[test]
fn the_search_for_a_period_gets_time_by_its_prospects() {
    let outlook =
        Outlook { spent: 1.0, foreseen: 1e3, covered: 1e3, remaining: 1e9, repacking: 0.0 };
    let seconds = |prospect, outlook| LeapPlanner::default().seconds(prospect, outlook, 1e3);
    let all = [Prospect::Unknown, Prospect::Finite, Prospect::Travelling]
        .map(|prospect| seconds(prospect, outlook));
    assert_eq!(all, [Some(0.03), Some(1.0), Some(3.0)]);
    assert_eq!(seconds(Prospect::Travelling, Outlook { remaining: 2e3, ..outlook }), None);
    let may_guess = |outlook| LeapPlanner::default().may_follow_tips(outlook, 768.0);
    assert!(may_guess(outlook) && !may_guess(Outlook { foreseen: 0.1, ..outlook }));
}

#[test]
fn a_short_run_on_a_finite_grid_has_time_to_find_a_period() {
    let seconds = |spent: f64| {
        let outlook =
            Outlook { spent, foreseen: 9.0 * spent, covered: 1e4, remaining: 9e4, repacking: 0.0 };
        LeapPlanner::default().seconds(Prospect::Finite, outlook, 1e4).unwrap() / outlook.foreseen
    };
    assert!(seconds(0.02) > 0.1 && seconds(20.0) < 0.031);
}

#[test]
fn a_search_that_began_too_early_leaves_the_next_its_time() {
    let outlook =
        Outlook { spent: 0.1, foreseen: 0.9, covered: 1e4, remaining: 9e4, repacking: 0.0 };
    let mut planner = LeapPlanner::default();
    let first = planner.seconds(Prospect::Finite, outlook, 1e4).unwrap();
    planner.record_search(first * 1.01);
    assert_eq!(planner.seconds(Prospect::Finite, outlook, 1e4), None);
    assert!(planner.is_stale(Prospect::Finite, 0.4) && !planner.is_stale(Prospect::Unknown, 0.4));
    planner.restart();
    assert!(planner.seconds(Prospect::Finite, outlook, 1e4).unwrap() > first * 0.99);
}

#[test]
fn a_head_is_sought_less_once_hashlife_has_run_away() {
    let seconds = |covered| {
        let outlook =
            Outlook { spent: 1.0, foreseen: 1e3, covered, remaining: 1e13, repacking: 0.0 };
        GrowthPlanner::default().seconds(Promise::Growing, outlook).unwrap()
    };
    assert!(seconds(1e3) == 0.25 && seconds(1e9) < 0.04);
}
