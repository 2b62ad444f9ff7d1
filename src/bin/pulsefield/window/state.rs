//! All that the panels show, as plain data.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{ColorImage, Pos2, TextureId};
use pulsefield::camera::Shot;
use pulsefield::platform::{IS_BROWSER, Instant};
use pulsefield::tools::{Clip, Region, Spot};
use pulsefield::{Gpu, Look, Place, Rgb, Rule, Shades, Size, Topology};

use super::command::{Command, FilmCommand, Question};
use super::dialog::Dialog;
use super::film::Film;
use super::forms::Purpose;
use super::samples::Samples;
use super::speed::Speed;
use super::stride::Stride;
use super::tool::{Brush, Tool};
use super::viewport::Viewport;
use super::worker::Status;

pub(super) struct State {
    /// The run, as the worker last told of it.
    pub status: Status,
    /// What the worker is doing, if that may take a while.
    pub busy: Option<&'static str>,
    /// Whether the worker has done all that it was asked to.
    pub keeping_up: bool,
    /// A rule with new parameters that the worker has yet to take up. The next change builds on it.
    pub pending_rule: Option<Rule>,
    pub samples: Samples,
    pub adapter: Adapter,
    pub running: bool,
    pub speed: Speed,
    pub stride: Stride,
    /// The file that Save writes.
    pub saved_as: Option<PathBuf>,

    pub viewport: Viewport,
    /// Whether the camera keeps the live cells of an open world in sight.
    pub following: bool,
    /// The latest picture of the field, and of the minimap.
    pub picture: Option<Shown>,
    pub minimap: Option<Shown>,
    pub minimap_is_on: bool,
    /// The pictures of the built-in scenes, as far as they have been made.
    pub scene_pictures: BTreeMap<&'static str, Arc<ColorImage>>,
    pub film: Film,
    pub side_panel: bool,
    /// Whether only the field and a few buttons are shown.
    pub is_player: bool,
    pub dialog: Option<Dialog>,
    pub notices: Vec<Notice>,

    pub tool: Tool,
    pub brush: Brush,
    /// Where the pointer is, while it is over the field.
    pub pointer: Option<Pos2>,
    pub pinned: Option<Spot>,
    /// The cell in the inspector: the pinned one, or else the last one pointed at.
    pub inspected: Option<Spot>,
    pub gesture: Option<Gesture>,
    pub selection: Option<Region>,
    /// The share of a selection that filling it makes alive.
    pub fill_density: f64,
    /// The colours that the panels last asked for, which take too long to work out for every swatch.
    pub shades: RefCell<Option<Shades>>,
}

/// A picture that egui can draw.
#[derive(Clone, Debug)]
pub(super) struct Shown {
    pub texture: TextureId,
    /// What was asked for.
    pub shot: Shot,
    /// Its size, if it shows a frame of the film instead.
    pub preview: Option<Size>,
}

impl State {
    pub fn new(status: Status, adapter: Adapter, world: Option<u32>) -> Self {
        let mut viewport = Viewport::new(&status.worlds, status.first_live_cells, world, Look::labelled());
        viewport.set_run(status.step, status.rule.is_hexagonal());
        viewport.open_with(status.close_up);
        Self {
            busy: None,
            keeping_up: true,
            pending_rule: None,
            samples: Samples::default(),
            adapter,
            running: false,
            speed: Speed::for_cells(status.worlds.closed_size(None).cells()),
            stride: Stride::default(),
            following: false,
            saved_as: None,
            viewport,
            picture: None,
            minimap: None,
            minimap_is_on: true,
            scene_pictures: BTreeMap::new(),
            film: Film::default(),
            side_panel: true,
            is_player: false,
            dialog: None,
            notices: Vec::new(),
            tool: Tool::Move,
            brush: Brush { state: status.rule.first_live_state(), size: 1 },
            pointer: None,
            pinned: None,
            inspected: None,
            gesture: None,
            selection: None,
            fill_density: 0.35,
            shades: RefCell::default(),
            status,
        }
    }

    /// Starts over with another field, and keeps what is not the field's own. A field that has only been read
    /// again also keeps its view and its film.
    pub fn replace_field(&mut self, status: Status, is_reload: bool) {
        let fresh = Self::new(status, self.adapter.clone(), None);
        let old = std::mem::replace(self, fresh);
        (self.keeping_up, self.side_panel, self.picture) = (old.keeping_up, old.side_panel, old.picture);
        (self.minimap_is_on, self.scene_pictures, self.is_player) =
            (old.minimap_is_on, old.scene_pictures, old.is_player);
        if is_reload {
            (self.viewport, self.speed, self.stride, self.film) =
                (old.viewport, old.speed, old.stride, old.film);
            self.viewport.set_worlds(&self.status.worlds);
            self.viewport.set_run(self.status.step, self.status.rule.is_hexagonal());
        } else {
            self.viewport.set_look(old.viewport.shot.look);
        }
    }

    /// A state's colour in the present palette.
    pub fn colour_of(&self, state: u8) -> Rgb {
        let (rule, look, mut shades) =
            (&self.status.rule, &self.viewport.shot.look, self.shades.borrow_mut());
        shades.take_if(|shades| !shades.suit(rule, 0, look));
        shades.get_or_insert_with(|| Shades::new(rule, 0, look)).colour(state, false)
    }

    /// Whether the run is under way, by itself, towards a step or through the film.
    pub fn is_moving(&self) -> bool {
        self.running || self.status.goal.is_some() || self.status.previewed.is_some()
    }

    pub fn is_unsaved(&self) -> bool {
        self.status.unsaved || self.film.is_unsaved()
    }

    pub fn title(&self) -> String {
        let mark = if self.is_unsaved() { "*" } else { "" };
        let motion = match self.film.recording {
            Some(_) => "recording",
            None if self.status.previewed.is_some() => "previewing",
            None if self.running => "running",
            None => "paused",
        };
        format!("{mark}{} - step {} - {motion} - pulsefield", self.status.name, self.status.step)
    }

    /// The pinned cell, or else the one pointed at. The inspector keeps its cell when the pointer leaves the
    /// field, so that it can be read.
    pub fn cell_in_question(&self) -> Option<Spot> {
        self.pinned.or_else(|| self.viewport.cell(self.pointer?)).or(self.inspected)
    }

    /// Whether a command would do anything.
    pub fn allows(&self, command: &Command) -> bool {
        let Status { step, first_step, rule, worlds, .. } = &self.status;
        match command {
            Command::Back | Command::GoTo(0) => step > first_step,
            Command::LastChange => step > first_step && self.cell_in_question().is_some(),
            Command::ReloadRule => self.status.rule_file.is_some(),
            Command::Reload => self.status.can_reload,
            Command::SavePage => IS_BROWSER,
            Command::Undo => self.status.can_undo,
            Command::Redo => self.status.can_redo,
            Command::ToggleTorus => worlds.topology == Topology::TORUS,
            Command::ToggleFollow => worlds.topology.is_open(),
            Command::Ask(Question::Reshape) => worlds.sizes.len() == 1,
            Command::Cut | Command::Copy | Command::Clear | Command::Identify | Command::Fill => {
                self.selection.is_some()
            }
            Command::Turn(_) => self.selection.is_some() || matches!(self.gesture, Some(Gesture::Paste(_))),
            Command::Film(FilmCommand::Preview)
            | Command::Ask(Question::File(Purpose::SaveScript | Purpose::Record)) => !self.film.is_empty(),
            Command::SetTool(Tool::Link) => !rule.link_states().is_empty(),
            Command::SetTool(Tool::Wormhole) => rule.wormhole_states().is_some(),
            Command::NextWorld(_) | Command::ShowWorld(_) => worlds.sizes.len() > 1,
            _ => true,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Adapter {
    pub name: String,
    pub is_software: bool,
    /// False for WebGL2, which can only draw.
    pub can_compute: bool,
}

impl Adapter {
    pub fn of(gpu: &Gpu) -> Self {
        Self { name: gpu.name(), is_software: gpu.is_software(), can_compute: gpu.can_compute() }
    }
}

/// Something begun on the field and not yet finished.
#[derive(Clone, Debug)]
pub(super) enum Gesture {
    /// Painting, with the cell last painted, unless the pointer has been off the worlds since.
    Stroke { last: Option<Spot>, begun: bool },
    /// Dragging a selection from this corner.
    Select(Spot),
    /// Dragging a link.
    Link { from: Spot, to: Spot },
    /// A wormhole's first end is placed.
    Wormhole(Place),
    /// A pattern is waiting to be placed.
    Paste(Arc<Clip>),
}

/// A message over the field.
#[derive(Clone, Debug)]
pub(super) struct Notice {
    pub text: String,
    /// An error has none: it stays until it is dismissed.
    pub expires: Option<Instant>,
}
