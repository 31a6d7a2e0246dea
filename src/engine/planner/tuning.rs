//! Every number that the planner goes by, with its reason. Times are in seconds.
//!
//! They were tuned on two cores, over the rows of `benches/peers` and Golly's collection at
//! 10^5 and 2^22 generations.

// Turns.

/// Most small patterns are done in this time, and so never pay for a review.
pub const FIRST_TURN: f64 = 0.004;

/// A turn lasts this share of the time spent so far, so a wrong choice costs no more than that.
pub const TURN_SHARE: f64 = 0.5;

/// A call that is longer or shorter than the last by this factor favours other engines, so what was
/// measured is forgotten. Single steps suit tiles, however regular the pattern.
pub const OTHER_CALL_FACTOR: f64 = 64.0;

// Trials.

/// Lost trials of an engine take at most this share of the time that the whole run is foreseen to take.
pub const TRIALS_OF_FORESEEN: f64 = 0.05;

/// Where the end is far off they take at most this share of the time spent. It is large, because
/// only Hashlife can end a run of 10^9 generations once a soup has settled.
pub const TRIALS_OF_SPENT: f64 = 0.5;

/// An engine whose last trial was slower than the leader by more than this gets less time in proportion.
pub const CLOSE_FACTOR: f64 = 2.0;

/// A challenger must be this much faster, since timings vary by about as much.
pub const WINNING_MARGIN: f64 = 1.15;

/// An engine whose speed rises by this factor from one turn to the next is still filling its cache,
/// and is left alone. Metapixels start far slower than tiles, and end far faster.
pub const GAINING_FACTOR: f64 = 1.7;

/// Its trial goes on only while the leader would still need this many times as long as the trial has had.
pub const WORTH_EXTENDING: f64 = 4.0;

/// Against StreamLife it also ends at this share of StreamLife's time. On streams Hashlife gains for
/// a long while without ever drawing ahead, and fills the store meanwhile.
pub const EXTENSION_OF_STREAMLIFE: f64 = 0.3;

/// An engine that did not fit in memory, or that lost a lead it was given, is not favoured again
/// until the run has lasted this many times as long.
pub const BACK_OFF: f64 = 16.0;

/// Ending a step at each review makes 4% more nodes of gotts-dots. That is left out once the pattern has
/// grown by the first factor, and Hashlife is faster than tiles could be by the second.
pub const GROWN_FACTOR: f64 = 16.0;
pub const RUNAWAY_FACTOR: f64 = 100.0;

// The dense engine.

/// Chaos fills its space and never repeats itself, which leaves Hashlife nothing to reuse. A pattern
/// is taken for chaos if at least this many sampled leaves, and this share, are crowded and distinct.
pub const CHAOS_LEAVES: usize = 16;
pub const CHAOS_SHARE: f64 = 0.5;

/// Hashlife is no faster than tiles on a gun until it has met every phase, and is then done at once.
/// So until it has had this share of the time that tiles would need, they must be faster by this
/// factor, as they are on chaos. A soup is not waited for, since tiles help it to settle.
pub const INVESTMENT_OF_DENSE: f64 = 0.35;
pub const DENSE_HANDICAP: f64 = 4.0;

/// A hopeful guess at one thread's time for a generation of a 64×64 square, most of it asleep. It
/// only decides whether the dense engine gets a trial.
pub const DENSE_SQUARE_GENERATION: f64 = 30e-9;

/// Unpacking a square, a few passes over it, and packing it again.
pub const DENSE_TRIAL_OF_SQUARE: f64 = 8e-6;

/// Tiles fall asleep in the third pass, so a shorter trial would not show their speed.
pub const DENSE_TRIAL_PASSES: u64 = 4;

/// A pattern with more tiles than this for each surveyed square was sampled badly, and is not unpacked.
pub const MAX_TILES_OF_SQUARE: f64 = 16.0;

/// Hashlife needs this long for each awake tile to show what it can do, and this long for each tile
/// to get the cells and give them back.
pub const WARM_UP_OF_TILE: f64 = 30e-6;
pub const REPACKING_OF_TILE: f64 = 10e-6;

/// Hashlife is worth using on a grid while nothing can reach an edge in a step of this exponent.
pub const MIN_CLEARANCE: u32 = 8;

// StreamLife.

/// With this share of Hashlife's work on ships passing each other, it takes the lead. Gemini and the
/// linear propagator start near it, and gain ever more; `jagged` has 0.14, and is three times as slow.
pub const PASSING_SHARE: f64 = 1.0 / 16.0;

/// Once it has lost the lead it gets only trials, unless the share is this high.
pub const MUCH_PASSING: f64 = 0.25;

/// It slows all that is not ships, so this share of the pattern must be. Gemini has 0.93, and the
/// twin primes calculator, whose streams do pass, has 0.1.
pub const SHIPS_SHARE: f64 = 0.8;

/// With [`MUCH_PASSING`] less will do. The infinite glider hotels have 0.4, and gain tenfold.
pub const SHIPS_SHARE_WITH_MUCH: f64 = 0.3;

/// Before this, Hashlife has yet to show whether the pairings of two streams recur.
pub const BEFORE_STREAMS: f64 = 0.008;

/// While it leads, Hashlife's trials take this share of the time spent if their speeds are level,
/// and less by the square of Hashlife's lag, but never less than the second share.
pub const TREE_TRIALS_OF_SPENT: f64 = 0.3;
pub const LEAST_TREE_TRIALS_OF_SPENT: f64 = 0.02;

/// Hashlife must be this much faster to take the lead back, since a mistake that way costs more.
pub const MARGIN_OVER_STREAMLIFE: f64 = 1.5;

// Steps.

/// A step is given up for smaller ones after this long, this share of the run, or this share of the
/// time left, so that a stopped run has progress to show. Its results are kept, so little is lost.
pub const LONG_STEP: f64 = 2.0;
pub const STEP_OF_SPENT: f64 = 0.3;
pub const STEP_OF_TIME_LEFT: f64 = 0.5;

/// Starting a step again takes about a millisecond, so none is given up sooner than this.
pub const SHORTEST_ALLOWANCE: f64 = 0.02;

/// A step that took less than this share of its allowance may be followed by one twice as long.
pub const QUICK_STEP: f64 = 1.0 / 3.0;

/// A step that needs more collections than this is thrashing. A single generation may take more,
/// since nothing smaller is left to try.
pub const MAX_COLLECTIONS: u32 = 64;
pub const MAX_COLLECTIONS_OF_GENERATION: u32 = 1024;

/// Steps that must succeed before one that was too large for the memory is tried again.
pub const STEPS_BEFORE_RETRY: u32 = 16;

// The leap.

/// The search for a period may take this share of the time spent stepping.
pub const LEAP_SHARE: f64 = 0.03;

/// On a finite grid it has this share until it has taken this long since it began afresh. That finds a
/// period of a few hundred on a small board, such as a WireWorld circuit.
pub const EARLY_LEAP_SHARE: f64 = 0.25;
pub const EARLY_LEAP_SEARCH: f64 = 0.04;

/// Its share where the whole box is on the move, which hardly anything but a ship does.
pub const LEAP_SHARE_OF_TRAVELLER: f64 = 3.0;

/// A period is of no use unless this many times the generations watched so far are still to come.
pub const LONG_RUN: f64 = 4.0;

/// The search starts afresh when the run has taken this many times as long, in case it began too early.
pub const LEAP_RESTART_FACTOR: f64 = 8.0;

/// On a finite grid the box does not show when a pattern has settled, so most searches begin too early.
pub const FINITE_RESTART_FACTOR: f64 = 3.0;

/// A guess at a ship's period may take this share of the time spent stepping, if that is within
/// [`LEAP_SHARE`] of the time foreseen.
pub const GUESSES_OF_SPENT: f64 = 0.25;

/// What it takes to follow both tips of the Caterpillar, and to read one cell of a Demonoid's tape.
pub const TIPS_GUESS: f64 = 0.03;
pub const TAPE_GUESS_OF_CELL: f64 = 1e-6;

/// Over fewer generations than this, no gun, puffer or rake is sought: its proof would go most of the way.
pub const FAR_RUN: f64 = 4e6;

/// Up to about here, Hashlife runs away on most guns, puffers and rakes before they could be proved.
/// Its time goes on growing with the digits of the distance, so beyond it the search gets far more.
pub const VERY_FAR_RUN: f64 = 1e18;

/// Until it has seen the population rise, that search may take this share of the time spent stepping.
pub const GROWTH_SHARE: f64 = 0.01;

/// The doublings up to about this many generations take Hashlife no time to speak of.
pub const FREE_GENERATIONS: f64 = 4096.0;

/// That search starts no task with less time than this, so a run that is soon over has none.
pub const LEAST_GROWTH_TASK: f64 = 1e-3;

/// The most that it takes beyond [`GROWTH_SHARE`] for a pattern that grows in a straight line, since
/// many of those, such as computers, have no head.
pub const GROWTH_EXTRA: f64 = 2.0;

/// A model that fits is nearly always right, so its proof may take this many times the time spent stepping.
pub const PROOF_OF_SPENT: f64 = 2.0;
