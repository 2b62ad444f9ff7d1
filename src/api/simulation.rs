//! A running simulation, as users of the library hold it.

use std::fmt;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::{Builder, Result};
use crate::engine::{Backend, Options};
use crate::error::Error;
use crate::field::digest::digest;
use crate::field::start::DEFAULT_SEED;
use crate::field::{Area, Cell, Link, Patch, Place, Point, Rect, Size, world_size};
use crate::format::array::{Array, Part, numbers};
use crate::format::load::Loaded;
use crate::format::save::{left_out, pixels, save, to_bytes};
use crate::memory;
use crate::run::{Counts, Run, check};

/// One or more worlds under a rule, with their history.
pub struct Simulation {
    pub(super) run: Run,
    pub(super) options: Options,
    pub(super) rule_file: Option<PathBuf>,
    /// Where a later rule's name is looked for, and the seed that it gets.
    pub(super) rule_paths: Vec<PathBuf>,
    pub(super) seed: u64,
    /// It is made for the first picture, since its pipelines take time.
    #[cfg(feature = "draw")]
    pub(super) capturer: Option<Box<crate::render::Capturer>>,
    notes: Vec<String>,
    left_out: Vec<String>,
}

impl Simulation {
    /// Settings for a new simulation. Left as they are, they give the default pulse scene.
    pub fn builder() -> Builder {
        Builder::default()
    }

    pub(super) fn new(
        Loaded { setup, rule_file, notes, left_out, .. }: Loaded,
        Builder { request, options }: &Builder,
    ) -> Result<Self> {
        // A device that is lost takes only its own simulation with it.
        let options = Options {
            #[cfg(feature = "gpu")]
            gpu: Default::default(),
            ..options.clone()
        };
        let run = Run::new(&setup, &options)?;
        let mut notes: Vec<_> = notes.iter().map(ToString::to_string).collect();
        notes.extend(run.note().map(String::from));
        let seed = setup.rule.chance_seed().or(request.seed).unwrap_or(DEFAULT_SEED);
        Ok(Self {
            run,
            options,
            #[cfg(feature = "draw")]
            capturer: None,
            rule_paths: request.rule_paths.clone(),
            seed,
            rule_file,
            notes,
            left_out: left_out.iter().map(ToString::to_string).collect(),
        })
    }

    /// What the program would tell its user on loading: a size that was chosen, a warning, why it runs on the CPU.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Those of the [`Self::notes`] that tell of something in the input that was left out or guessed at.
    pub fn left_out_of_input(&self) -> &[String] {
        &self.left_out
    }

    /// What computes the steps. It is never [`Backend::Auto`], but on the open plane that may change it during a run.
    pub fn backend(&self) -> Backend {
        self.run.backend()
    }

    /// The rule's name, as a pattern gives it.
    pub fn rule_name(&self) -> &str {
        self.run.rule().name()
    }

    /// The step at which the field stands.
    pub fn step(&self) -> u64 {
        self.run.step()
    }

    /// Takes steps, and waits until they are done. After going back, edits are made again as they are reached.
    ///
    /// # Errors
    /// If the device fails, or a step would pass the limit on worlds, memory or the size of an open field. The steps
    /// before it stand.
    pub fn advance(&mut self, steps: u64) -> Result<()> {
        self.run.advance(steps)?;
        Ok(self.run.wait()?)
    }

    /// Goes back, exactly.
    ///
    /// # Errors
    /// If that is before the start, or the history is off.
    pub fn back(&mut self, steps: u64) -> Result<()> {
        self.run.back(steps)?;
        Ok(self.run.wait()?)
    }

    /// Goes forward or back to a step, in a way that the caller can watch and stop. `progress` is told the step
    /// reached, about 20 times per second.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use pulsefield::{Error, Simulation};
    ///
    /// let mut life = Simulation::builder().rule("B2/S").build()?;
    /// assert_eq!(life.seek(1 << 40, |_| ControlFlow::Break(())), Err(Error::Interrupted));
    /// assert!(life.step() > 0);
    /// # Ok::<(), pulsefield::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Interrupted`] if `progress` breaks; the field then stands at a whole step. Otherwise as for
    /// [`Self::advance`] and [`Self::back`].
    pub fn seek(&mut self, step: u64, mut progress: impl FnMut(u64) -> ControlFlow<()>) -> Result<()> {
        let sought = self.run.seek(step, &mut progress);
        Ok(self.run.wait().and(sought)?)
    }

    /// The size of each world. A side along an open axis is 0, as in Golly's suffixes: [`Self::bounds`] tells where the
    /// cells are.
    pub fn worlds(&self) -> &[Size] {
        self.run.field().sizes()
    }

    /// The two ends of each wormhole.
    pub fn wormholes(&self) -> Vec<[Place; 2]> {
        self.run.field().wormholes().pairs().collect()
    }

    /// The smallest rectangle that holds every cell of a world that is not background, if there is such a cell.
    ///
    /// # Errors
    /// If there is no such world, or the device fails.
    pub fn bounds(&self, world: u32) -> Result<Option<Area>> {
        world_size(self.worlds(), world)?;
        Ok(self.run.field().bounds(world)?)
    }

    /// The position that Golly and saved files give to the cell at 0,0 of world 0. It is 0 along an open axis, where all
    /// positions are Golly's.
    pub fn origin(&self) -> Point {
        self.run.field().origin()
    }

    /// One cell.
    ///
    /// # Errors
    /// If there is no such place.
    pub fn cell(&self, place: Place) -> Result<Cell> {
        self.cell_at(place.world, place.into())
    }

    /// As [`Self::cell`], at a position that on the open plane may be negative.
    ///
    /// # Errors
    /// If there is no such cell.
    pub fn cell_at(&self, world: u32, point: Point) -> Result<Cell> {
        Ok(self.read_at(world, point, Size::new(1, 1))?.get(0, 0))
    }

    /// A rectangle of one world's cells.
    ///
    /// # Errors
    /// If it does not lie within the world, or does not fit in memory.
    pub fn read(&self, world: u32, rect: Rect) -> Result<Patch> {
        self.read_at(world, Area::from(rect).corner(), rect.size)
    }

    /// As [`Self::read`], from a corner that on the open plane may be anywhere.
    ///
    /// # Errors
    /// As for [`Self::read`].
    pub fn read_at(&self, world: u32, corner: Point, size: Size) -> Result<Patch> {
        check::area(self.run.field(), world, Area::at(corner, size))?;
        // A state and a well or a link, twice over while the patch grows.
        let rest = if self.run.rule().link_states().is_empty() { 1 } else { size_of::<Link>() as u64 };
        memory::ensure_room(size.cells().saturating_mul(2 * (1 + rest)), format_args!("a patch of {size}"))?;
        Ok(self.run.field().read_at(world, corner, size)?)
    }

    /// A world's states, numbered as in RLE and `.npy` files. Under a rules file, that is by the order of `!states`.
    /// On the open plane it is the rectangle of the live cells, and [`Array::area`] tells where that lies.
    ///
    /// # Errors
    /// If there is no such world, a state has no number, or the array does not fit in memory.
    pub fn cells(&self, world: u32) -> Result<Array<u8>> {
        world_size(self.worlds(), world)?;
        Ok(numbers::of_world(self.run.run_state()?, world)?)
    }

    /// As [`Self::cells`], for one rectangle. On the open plane it may lie anywhere.
    ///
    /// # Errors
    /// As for [`Self::cells`], and if the area does not lie within the world.
    pub fn cells_in(&self, world: u32, area: Area) -> Result<Array<u8>> {
        Ok(numbers::of_world(self.run.run_state()?, Part { world, area: Some(area) })?)
    }

    /// The red, green and blue of each pixel in a `.png` of a world. It needs no graphics adapter.
    ///
    /// # Errors
    /// If there is no such world, or the picture does not fit in memory.
    pub fn image(&self, world: u32) -> Result<Array<[u8; 3]>> {
        world_size(self.worlds(), world)?;
        Ok(pixels(self.run.run_state()?, world)?)
    }

    /// The name of a state as the rule's users write it, if the rule has that state.
    pub fn state_name(&self, state: u8) -> Option<String> {
        check::state(self.run.rule(), state).ok().map(|()| self.run.rule().state_name(state))
    }

    /// The state that each number stands for, in [`Self::cells`] and in RLE. Only a rules file has another order.
    pub fn numbered_states(&self) -> Vec<u8> {
        self.run.rule().numbered_states()
    }

    /// The word that the rule's own file gives to a state.
    pub fn state_word(&self, state: u8) -> Option<&str> {
        self.run.rule().state_word(state)
    }

    /// Every cell of a world that is not plain background, in row order. Empty space costs nothing.
    ///
    /// # Errors
    /// If there is no such world, or the list does not fit in memory.
    pub fn live_cells(&self, world: u32) -> Result<Vec<(Point, Cell)>> {
        world_size(self.worlds(), world)?;
        let (field, count) =
            (self.run.field(), self.population()?.saturating_add(self.run.counts()?.wells.into()));
        let bytes =
            count.saturating_mul(2 * size_of::<(Point, Cell)>() as u128).try_into().unwrap_or(u64::MAX);
        memory::ensure_room(bytes, format_args!("a list of {count} cells"))?;
        let (mut cells, empty) = (Vec::new(), Cell::new(field.background()));
        for (corner, size) in field.areas(world)?.into_iter().flat_map(Area::readable_pieces) {
            let (patch, width) = (field.read_at(world, corner, size)?, i64::from(size.width));
            let live = (0..).zip(patch.cells()).filter(|&(_, cell)| cell != empty);
            cells.extend(
                live.map(|(index, cell)| {
                    (Point::new(corner.x + index % width, corner.y + index / width), cell)
                }),
            );
        }
        cells.sort_unstable_by_key(|&(Point { x, y }, _)| (y, x));
        Ok(cells)
    }

    /// Why a cell does what it does in the next step, as `pulsefield explain` tells it.
    ///
    /// # Errors
    /// If there is no such cell.
    pub fn explain(&self, world: u32, point: Point) -> Result<String> {
        Ok(self.run.explain_at(world, point)?.text)
    }

    /// Counts the field. It costs at most about a step in which every cell is computed.
    ///
    /// # Errors
    /// If the device fails, or the population does not fit 64 bits: see [`Self::population`].
    pub fn counts(&self) -> Result<Counts> {
        let counts = self.run.counts()?;
        if counts.population == u64::MAX && self.population()? > u64::MAX.into() {
            return Err(Error::Run("the population does not fit 64 bits; `population` gives it".into()));
        }
        Ok(counts)
    }

    /// The number of live cells. It is exact even where [`Counts`] cannot hold it.
    ///
    /// # Errors
    /// If the device fails.
    pub fn population(&self) -> Result<u128> {
        Ok(self.run.population()?)
    }

    /// A hash of all cells, links and wormholes: the same on every back end and in every release.
    ///
    /// # Errors
    /// If the device fails.
    pub fn digest(&self) -> Result<u64> {
        Ok(digest(self.run.field())?)
    }

    /// Saves as `.png`, `.npy`, `.rle`, `.mc`, `.toml` or `.pfs`, by the extension, whole or not at all. The first four
    /// hold only world 0. Gives notes on what the format left out.
    ///
    /// # Errors
    /// If the file cannot be written, or the format does not suit the rule.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<String>> {
        self.save_world(path, 0)
    }

    /// As [`Self::save`], with another world in a format that holds only one.
    ///
    /// # Errors
    /// As for [`Self::save`], and if there is no such world.
    pub fn save_world(&self, path: impl AsRef<Path>, world: u32) -> Result<Vec<String>> {
        let saved = save(path.as_ref(), self.run.run_state()?, world, self.rule_file.as_deref())?;
        Ok(saved.notes.iter().map(ToString::to_string).collect())
    }

    /// What [`Self::save`] would write to a file with this extension: `png`, `npy`, `rle`, `mc` or `pfs`.
    /// [`Builder::input_bytes`] reads it again, and [`Self::left_out_of`] tells what it lacks.
    ///
    /// # Errors
    /// If there is no such format, or it does not suit the rule.
    pub fn to_bytes(&self, extension: &str) -> Result<Vec<u8>> {
        Ok(to_bytes(extension, self.run.run_state()?, 0)?)
    }

    /// What a file with this extension would leave out of the run, in words, if it would leave out anything.
    ///
    /// ```
    /// let mut portal = pulsefield::Simulation::builder().input("portal").build()?;
    /// portal.advance(200)?;
    /// assert!(portal.left_out_of("rle", 0)?.unwrap().contains("wormholes"));
    /// assert_eq!(portal.left_out_of("pfs", 0)?, None);
    /// # Ok::<(), pulsefield::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::to_bytes`], and if there is no such world.
    pub fn left_out_of(&self, extension: &str, world: u32) -> Result<Option<String>> {
        Ok(left_out(extension, self.run.run_state()?, world)?.map(|note| note.to_string()))
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = f.debug_struct("Simulation");
        fields
            .field("rule", &self.run.rule().name())
            .field("step", &self.step())
            .field("worlds", &self.worlds());
        fields.finish_non_exhaustive()
    }
}
