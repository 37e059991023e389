//! Random numbers. They follow the seed alone, so two settings of one agent are paired.

use rand::SeedableRng;

/// The generator behind every random number of a run.
pub type Rng = rand_xoshiro::Xoshiro256PlusPlus;

/// A step of a cycle that may draw random numbers.
#[derive(Debug, Clone, Copy)]
pub(super) enum Step {
    Rank,
    Plan,
    Learn,
}

/// The generator for one step of the cycle at `position`.
///
/// Each step has its own, so a cycle's numbers do not depend on what was drawn before it, or on
/// whether earlier cycles were planned at all. It also leaves no generator to save.
pub(super) fn generator(seed: u32, position: usize, step: Step) -> Rng {
    let stream = (position as u64) << 2 | step as u64;
    Rng::seed_from_u64(u64::from(seed) << 32 ^ stream)
}
