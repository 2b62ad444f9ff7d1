//! Choosing what to simulate, and how.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Result, Simulation};
use crate::engine::{Backend, Options};
use crate::field::Size;
use crate::field::start::Start;
use crate::format::load::{Edges, InMemory, Request, load};
use crate::memory::ensure_room;

/// The settings of a [`Simulation`]. Each has the meaning and the default of the command-line option of that name.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    pub(super) request: Request,
    pub(super) options: Options,
}

impl Builder {
    /// Starts from a pattern, a project, a snapshot, a rules file, a `.npy` array, a picture, or a built-in scene.
    pub fn input(mut self, input: impl Into<PathBuf>) -> Self {
        (self.request.input, self.request.in_memory) = (Some(input.into()), None);
        self
    }

    /// As [`Self::input`], with a file's contents in place of its path. Of the three kinds of input, the last one
    /// given counts.
    ///
    /// ```
    /// let glider = pulsefield::Simulation::builder().input_bytes("bo$2bo$3o!").build()?;
    /// assert_eq!(glider.population()?, 5);
    /// # Ok::<(), pulsefield::Error>(())
    /// ```
    pub fn input_bytes(self, bytes: impl Into<Vec<u8>>) -> Self {
        self.in_memory(InMemory::File(bytes.into().into()))
    }

    /// Starts from state numbers in row order, as [`Simulation::cells`] gives them. The field is a torus of that
    /// size, unless other settings say otherwise.
    ///
    /// ```
    /// use pulsefield::{Simulation, Size};
    ///
    /// let mut blinker = vec![0; 25];
    /// blinker[11..14].fill(1);
    /// let mut life = Simulation::builder().rule("B3/S23").cells(Size::new(5, 5), blinker).build()?;
    /// life.advance(1)?;
    /// assert_eq!(life.cells(0)?.values[5..10], [0, 0, 1, 0, 0]);
    /// # Ok::<(), pulsefield::Error>(())
    /// ```
    pub fn cells(self, size: Size, numbers: Vec<u8>) -> Self {
        self.in_memory(InMemory::Cells(size, Arc::new(numbers)))
    }

    /// Finds out whether [`Self::cells`] could take an array of this size, before the caller makes one.
    ///
    /// # Errors
    /// If it is past the limit on a world's sides, or would not fit in memory along with one copy.
    pub fn check_cells(size: Size) -> Result<()> {
        crate::system::watch_memory();
        Size::checked(size.width.into(), size.height.into())?;
        Ok(ensure_room(2 * size.cells(), format_args!("an array of {size}"))?)
    }

    fn in_memory(mut self, input: InMemory) -> Self {
        (self.request.input, self.request.in_memory) = (None, Some(input));
        self
    }

    /// `pulse`, a rulestring, a built-in name, or a `.rules` or `.rule` file. It overrides the input's rule.
    pub fn rule(mut self, rule: impl Into<String>) -> Self {
        (self.request.rule, self.request.rule_text) = (Some(rule.into()), None);
        self
    }

    /// As [`Self::rule`], with the text of a `.rules` or a `.rule` file. The later of the two counts.
    pub fn rule_text(mut self, text: impl Into<String>) -> Self {
        (self.request.rule, self.request.rule_text) = (None, Some(text.into()));
        self
    }

    /// Adds a folder in which to look for a rule's name.
    pub fn rule_path(mut self, folder: impl Into<PathBuf>) -> Self {
        self.request.rule_paths.push(folder.into());
        self
    }

    /// The size of the field.
    pub fn size(mut self, size: Size) -> Self {
        self.request.size = Some(size);
        self
    }

    /// What lies beyond the field's sides. It overrides a rule's suffix. With [`Edges::Open`], the size is only where
    /// the start lies.
    pub fn edges(mut self, edges: Edges) -> Self {
        self.request.edges = Some(edges);
        self
    }

    /// Reads a pattern under a B0 rule as Golly does, even if it looks like one of ours that holds true cells.
    pub fn golly_b0(mut self, as_golly: bool) -> Self {
        self.request.golly_b0 = as_golly;
        self
    }

    /// Which cells are live at first.
    pub fn start(mut self, start: Start) -> Self {
        self.request.start = Some(start);
        self
    }

    /// Picks one of the starts of that kind, and the draws of a rule's chances.
    pub fn seed(mut self, seed: u64) -> Self {
        self.request.seed = Some(seed);
        self
    }

    /// The colours in a start of the pulse rule, from 1 to 64.
    pub fn colours(mut self, colours: u8) -> Self {
        self.request.colours = Some(colours);
        self
    }

    /// The pulse rule's spin, from -1 to 1. Positive spin grows eastward.
    pub fn spin(mut self, spin: f64) -> Self {
        self.request.spin = Some(spin);
        self
    }

    /// The pulse rule's weights, each from 0 to 64, clockwise from north.
    pub fn weights(mut self, weights: [u8; 8]) -> Self {
        self.request.weights = Some(weights);
        self
    }

    /// The step after which the pulse rule's folds seed wells.
    pub fn nova(mut self, step: u64) -> Self {
        self.request.nova = Some(step);
        self
    }

    /// What computes the steps.
    pub fn backend(mut self, backend: Backend) -> Self {
        self.options.backend = backend;
        self
    }

    /// Part of the name of the graphics adapter to use.
    pub fn adapter(mut self, name: impl Into<String>) -> Self {
        self.options.adapter = Some(name.into());
        self
    }

    /// Whether to leave alone the tiles that cannot change, as by default. The result is the same either way.
    pub fn skip(mut self, skip: bool) -> Self {
        self.options.skip = skip;
        self
    }

    /// The memory for [`Simulation::back`] and [`Simulation::undo`]. 0 turns both off. Edits may take half of it;
    /// past that, the oldest part of the run is forgotten.
    pub fn history(mut self, bytes: u64) -> Self {
        self.options.history = Some(bytes);
        self
    }

    /// The most worlds that a run may have.
    pub fn max_worlds(mut self, worlds: u32) -> Self {
        self.options.max_worlds = worlds;
        self
    }

    /// Loads or generates the field.
    ///
    /// # Errors
    /// If a file or a setting is wrong, the field does not fit in memory, or the back end cannot be had.
    pub fn build(&self) -> Result<Simulation> {
        prepare(&self.request)?;
        Simulation::new(load(&self.request)?, self)
    }
}

/// Does what the command line has done by the time that it loads a request.
pub(super) fn prepare(request: &Request) -> Result<()> {
    crate::system::watch_memory();
    request.size.map(|size| Size::checked(size.width.into(), size.height.into())).transpose()?;
    Ok(())
}
