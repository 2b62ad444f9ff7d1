//! The measures of a simulation that go beyond its [`Counts`](crate::Counts).

use std::ops::ControlFlow;

use super::{Result, Simulation};
use crate::run::{Repeat, occurring, state_key};

impl Simulation {
    /// The counts that mean something under this rule, by their names in `run --json`. The population is first.
    ///
    /// # Errors
    /// If the device fails.
    pub fn named_counts(&self) -> Result<Vec<(&'static str, u128)>> {
        Ok(self.run.named_counts()?)
    }

    /// For each state that occurs, besides the background: its letter or number, and its cells in all worlds.
    ///
    /// ```
    /// let brain = pulsefield::Simulation::builder().input_bytes("x = 3, y = 1, rule = /2/3\n2AB!").build()?;
    /// assert_eq!(brain.state_counts()?, [("1".into(), 2), ("2".into(), 1)]);
    /// # Ok::<(), pulsefield::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the device fails.
    pub fn state_counts(&self) -> Result<Vec<(String, u128)>> {
        let counts = self.run.state_counts()?;
        Ok(occurring(&counts).map(|(state, cells)| (state_key(self.run.rule(), state), cells)).collect())
    }

    /// Takes steps until the field equals an earlier one since this call; on the open plane, perhaps moved. `None`
    /// if it has taken `limit` steps without that. `progress` is as for [`Self::seek`].
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use pulsefield::{Point, Simulation};
    ///
    /// let mut glider = Simulation::builder().input_bytes("bo$2bo$3o!").build()?;
    /// let repeat = glider.advance_until_repeat(100, |_| ControlFlow::Continue(()))?.unwrap();
    /// assert_eq!((glider.step(), repeat.period, repeat.shift), (4, 4, Point::new(1, 1)));
    /// # Ok::<(), pulsefield::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the rule has chance, or the run has gone back past an edit. Otherwise as for [`Self::seek`].
    pub fn advance_until_repeat(
        &mut self,
        limit: u64,
        mut progress: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Option<Repeat>> {
        let found = self.run.advance_until_repeat(limit, &mut progress);
        Ok(self.run.wait().and(found)?)
    }
}
