//! All that the panels show, as plain data.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use egui::{Pos2, TextureId};

use super::command::Command;
use super::dialog::Dialog;
use super::lens::Lens;
use super::samples::Samples;
use super::shapes::{Region, Spot};
use super::speed::Speed;
use super::worker::Status;
use crate::colour::Look;
use crate::field::{Patch, Place, Size};
use crate::render::Shot;
use crate::rule::Rule;
use crate::rule::pulse::Pulse;

pub(super) struct State {
    /// The run, as the worker last told of it.
    pub status: Status,
    /// What the worker is doing, if that may take a while.
    pub busy: Option<&'static str>,
    /// Whether the worker has done all that it was asked to.
    pub keeping_up: bool,
    /// Settings that the worker has yet to take up. The next change builds on these.
    pub pending_pulse: Option<Pulse>,
    pub samples: Samples,
    pub adapter: Adapter,
    pub running: bool,
    pub speed: Speed,
    /// The file that Save writes.
    pub saved_as: Option<PathBuf>,

    pub lens: Lens,
    /// The field's latest picture, and what it is of.
    pub picture: Option<(TextureId, Shot)>,
    pub side_panel: bool,
    pub dialog: Option<Dialog>,
    pub notices: Vec<Notice>,

    pub tool: Tool,
    pub brush: Brush,
    /// Where the pointer is, while it is over the field.
    pub pointer: Option<Pos2>,
    pub pinned: Option<Place>,
    /// The cell in the inspector: the pinned one, or else the last one pointed at.
    pub inspected: Option<Place>,
    pub gesture: Option<Gesture>,
    pub selection: Option<Region>,
}

impl State {
    pub fn new(status: Status, adapter: Adapter, world: Option<u32>) -> Self {
        Self {
            busy: None,
            keeping_up: true,
            pending_pulse: None,
            samples: Samples::default(),
            adapter,
            running: false,
            speed: Speed::for_cells(status.sizes[0].cells()),
            saved_as: None,
            lens: Lens::new(&status.sizes, world, Look::default()),
            picture: None,
            side_panel: true,
            dialog: None,
            notices: Vec::new(),
            tool: Tool::Move,
            brush: Brush { state: first_live_state(&status.rule), size: 1 },
            pointer: None,
            pinned: None,
            inspected: None,
            gesture: None,
            selection: None,
            status,
        }
    }

    /// Starts over with another field, and keeps what is not the field's own.
    pub fn replace_field(&mut self, status: Status) {
        let fresh = Self::new(status, self.adapter.clone(), None);
        let old = std::mem::replace(self, fresh);
        self.keeping_up = old.keeping_up;
        (self.lens.shot.look, self.side_panel, self.picture) =
            (old.lens.shot.look, old.side_panel, old.picture);
    }

    pub fn title(&self) -> String {
        let mark = if self.status.unsaved { "*" } else { "" };
        let motion = if self.running { "running" } else { "paused" };
        format!("{mark}{} - step {} - {motion} - pulsefield", self.status.name, self.status.step)
    }

    pub fn size_of(&self, world: u32) -> Option<Size> {
        self.status.sizes.get(world as usize).copied()
    }

    /// The pinned cell, or else the one pointed at. The inspector keeps its cell when the pointer leaves the
    /// field, so that it can be read.
    pub fn cell_in_question(&self) -> Option<Place> {
        self.pinned.or_else(|| self.lens.place(self.pointer?)).or(self.inspected)
    }

    /// Whether a command would do anything.
    pub fn allows(&self, command: &Command) -> bool {
        let Status { step, first_step, rule, .. } = &self.status;
        match command {
            Command::Back | Command::GoTo(0) => step > first_step,
            Command::LastChange => step > first_step && self.cell_in_question().is_some(),
            Command::ReloadRule => self.status.rule_file.is_some(),
            Command::Undo => self.status.can_undo,
            Command::Cut | Command::Copy | Command::Clear => self.selection.is_some(),
            Command::TurnPaste(_) => matches!(self.gesture, Some(Gesture::Paste(_))),
            Command::SetTool(Tool::Link) => !rule.link_states().is_empty(),
            Command::SetTool(Tool::Wormhole) => rule.wormhole_states().is_some(),
            Command::NextWorld(_) | Command::ShowWorld(_) => self.status.sizes.len() > 1,
            _ => true,
        }
    }
}

/// The state that the brush starts in.
pub(super) fn first_live_state(rule: &Rule) -> u8 {
    rule.seeds(1).map_or(rule.background(), |seeds| seeds.solid[0])
}

#[derive(Clone, Debug)]
pub(super) struct Adapter {
    pub name: String,
    pub is_software: bool,
}

/// What the pointer's first button does on the field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    Move,
    Draw,
    Erase,
    Pick,
    Select,
    Link,
    Wormhole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Brush {
    pub state: u8,
    /// Its diameter, in cells.
    pub size: u32,
}

impl Brush {
    pub const MAX_SIZE: u32 = 256;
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
    Paste(Arc<Patch>),
}

/// A message over the field.
#[derive(Clone, Debug)]
pub(super) struct Notice {
    pub text: String,
    /// An error has none: it stays until it is dismissed.
    pub expires: Option<Instant>,
}
