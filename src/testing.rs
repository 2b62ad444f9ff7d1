//! What the unit tests of several modules share.

use proptest::test_runner::{Config, RngSeed};

/// The same cases in every run, so that a failure belongs to the change that brought it. `PROPTEST_RNG_SEED` picks others, and
/// `PROPTEST_CASES` asks for more.
pub(crate) fn seeded(cases: u32) -> Config {
    let (rng_seed, max_shrink_time) = (RngSeed::Fixed(2026), 60_000);
    Config { cases, rng_seed, failure_persistence: None, max_shrink_time, ..Config::default() }
}
