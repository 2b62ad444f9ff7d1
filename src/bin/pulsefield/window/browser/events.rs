//! The page's events, and egui's input from them. `web/src/messages.ts` has the same type.

use egui::{Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, RawInput, Rect, TouchPhase, ViewportId};
use pulsefield::platform::{self, Instant};
use serde::Deserialize;

use super::page::{Canvas, Size};

/// Positions are in points.
#[derive(Deserialize)]
#[serde(tag = "kind", content = "value", rename_all = "camelCase")]
pub(super) enum Event {
    /// The browser is about to paint.
    Frame,
    Resize(Size),
    Focus(bool),
    Modifiers {
        alt: bool,
        ctrl: bool,
        shift: bool,
        cmd: bool,
    },
    /// `key` and `code` are as in the DOM.
    Key {
        key: String,
        code: String,
        pressed: bool,
        repeat: bool,
        /// What the key types. If that came a frame later, it would land in a dialog that the key has opened.
        text: Option<String>,
    },
    Text(String),
    Paste(String),
    /// Where the pointer is, if it is anywhere.
    Pointer(Option<[f32; 2]>),
    Button {
        at: [f32; 2],
        button: u8,
        pressed: bool,
    },
    Wheel([f32; 2]),
    /// A pinch on a touchpad.
    Zoom(f32),
    Touch {
        id: u64,
        phase: Phase,
        at: [f32; 2],
    },
    /// Whether files are being dragged over the page.
    Dragging(bool),
    /// The name of the file to open, of those that have been dropped or pasted.
    Dropped(String),
    /// The same, of those that were chosen in the browser's dialog.
    Chosen(String),
    /// The address has changed to this link.
    Permalink(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Phase {
    Start,
    Move,
    End,
}

/// What has happened since the last frame.
pub(super) struct Input {
    raw: RawInput,
    canvas: Canvas,
    modifiers: Modifiers,
    began: Instant,
}

impl Input {
    pub fn new(canvas: Canvas, texture_side: u32) -> Self {
        let raw = RawInput { max_texture_side: Some(texture_side as usize), ..RawInput::default() };
        Self { raw, canvas, modifiers: Modifiers::NONE, began: platform::now() }
    }

    pub fn take(&mut self) -> RawInput {
        let size = self.canvas.size.get();
        self.raw.screen_rect = Some(Rect::from_min_size(Pos2::ZERO, size.points()));
        self.raw.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(size.density);
        self.raw.time = Some(self.began.elapsed().as_secs_f64());
        self.raw.take()
    }

    pub fn add(&mut self, event: Event) {
        let modifiers = self.modifiers;
        let event = match event {
            Event::Frame | Event::Dropped(_) | Event::Chosen(_) | Event::Permalink(_) => return,
            Event::Resize(size) => return self.canvas.size.set(size),
            Event::Dragging(is_over) => {
                return self.raw.hovered_files.resize_with(is_over.into(), Default::default);
            }
            Event::Focus(focused) => {
                self.raw.focused = focused;
                egui::Event::WindowFocused(focused)
            }
            Event::Modifiers { alt, ctrl, shift, cmd } => {
                self.modifiers = Modifiers { alt, ctrl, shift, mac_cmd: cmd, command: ctrl || cmd };
                egui::Event::ModifiersChanged(self.modifiers)
            }
            Event::Key { key, code, pressed, repeat, text: Some(text) } => {
                self.add(Event::Key { key, code, pressed, repeat, text: None });
                egui::Event::Text(text)
            }
            // On a keyboard with another alphabet, a letter's key stands for the Latin letter in its place.
            Event::Key { key, code, pressed, repeat, text: None } => {
                match Key::from_name(&key).or_else(|| Key::from_name(code.strip_prefix("Key")?)) {
                    Some(Key::C) if pressed && modifiers.command_only() => egui::Event::Copy,
                    Some(Key::X) if pressed && modifiers.command_only() => egui::Event::Cut,
                    Some(key) => egui::Event::Key { key, physical_key: None, pressed, repeat, modifiers },
                    None => return,
                }
            }
            Event::Text(text) => egui::Event::Text(text),
            Event::Paste(text) => egui::Event::Paste(text),
            Event::Pointer(at) => {
                at.map_or(egui::Event::PointerGone, |at| egui::Event::PointerMoved(at.into()))
            }
            Event::Button { at, button, pressed } => {
                let buttons = [PointerButton::Primary, PointerButton::Middle, PointerButton::Secondary];
                let Some(&button) = buttons.get(usize::from(button)) else { return };
                egui::Event::PointerButton { pos: at.into(), button, pressed, modifiers }
            }
            Event::Wheel(delta) => {
                let (unit, phase) = (MouseWheelUnit::Point, TouchPhase::Move);
                egui::Event::MouseWheel {
                    unit,
                    delta: delta.into(),
                    phase,
                    source: egui::MouseWheelSource::Unknown,
                    modifiers,
                }
            }
            Event::Zoom(factor) => egui::Event::Zoom(factor),
            Event::Touch { id, phase, at } => {
                let phase = match phase {
                    Phase::Start => TouchPhase::Start,
                    Phase::Move => TouchPhase::Move,
                    Phase::End => TouchPhase::End,
                };
                egui::Event::Touch {
                    device_id: egui::TouchDeviceId(0),
                    id: id.into(),
                    phase,
                    pos: at.into(),
                    force: None,
                }
            }
        };
        self.raw.events.push(event);
    }
}
