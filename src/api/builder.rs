//! Choosing what to simulate, and how.

use std::path::PathBuf;

use super::{Result, Simulation};
use crate::engine::{Backend, Options};
use crate::field::Size;
use crate::field::start::Start;
use crate::format::load::{Edges, Request, load};

/// The settings of a [`Simulation`]. Each is the command-line option of the same name, and has its default.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    request: Request,
    options: Options,
}

impl Builder {
    /// Starts from a pattern, a project, a snapshot, a rules file, or a built-in scene.
    pub fn input(mut self, input: impl Into<PathBuf>) -> Self {
        self.request.input = Some(input.into());
        self
    }

    /// `pulse`, a rulestring, a built-in name, or a `.rules` or `.rule` file. It overrides the input's rule.
    pub fn rule(mut self, rule: impl Into<String>) -> Self {
        self.request.rule = Some(rule.into());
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

    /// Reads a pattern under a B0 rule as Golly does, even if it looks like one that release 0.1.0 saved.
    pub fn golly_b0(mut self, as_golly: bool) -> Self {
        self.request.golly_b0 = as_golly;
        self
    }

    /// Which cells are live at first.
    pub fn start(mut self, start: Start) -> Self {
        self.request.start = Some(start);
        self
    }

    /// Picks one of the starts of that kind.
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
        crate::system::watch_memory();
        self.request.size.map(|size| Size::checked(size.width.into(), size.height.into())).transpose()?;
        Simulation::new(load(&self.request)?, &self.options)
    }
}
