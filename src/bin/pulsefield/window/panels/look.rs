//! The Look menu.

use egui::{Checkbox, Slider, Ui};
use pulsefield::{Look, Scheme, TimeLook};

use super::widgets;
use crate::window::command::{Command, Question};
use crate::window::forms::Purpose;
use crate::window::state::State;

/// A longer span than this is for the command line, since each change of it replays that many steps.
const LONGEST_SPAN: u32 = 5000;

pub fn show(ui: &mut Ui, state: &State, out: &mut Vec<Command>) {
    let mut look = state.viewport.shot.look.clone();
    ui.set_width(290.0);
    time(ui, &mut look);
    widgets::row(ui, "Glow", |ui| ui.add(Slider::new(&mut look.glow, Look::GLOWS).max_decimals(2)));
    widgets::row(ui, "Exposure", |ui| {
        ui.add(Slider::new(&mut look.exposure, Look::EXPOSURES).max_decimals(1))
            .on_hover_text("How much a sparse field is brightened when zoomed out")
    });
    ui.separator();
    ui.horizontal_wrapped(|ui| {
        for scheme in Scheme::ALL.iter().copied() {
            ui.selectable_value(&mut look.palette, scheme.into(), scheme.label());
        }
        if ui.selectable_label(look.palette.path().is_some(), "From a file…").clicked() {
            out.push(Command::Ask(Question::File(Purpose::Palette)));
            ui.close();
        }
    });
    ui.separator();
    let (rule, is_torus) = (&state.status.rule, state.allows(&Command::ToggleTorus));
    for (applies, switch, name) in [
        (true, &mut look.grid, "Grid lines"),
        (true, &mut look.letters, "State letters"),
        (rule.has_icons(), &mut look.icons, "Icons"),
        (true, &mut look.links, "Links and wormholes"),
        (rule.is_hexagonal(), &mut look.squares, "Squares in place of hexagons"),
        (true, &mut look.counter, "Step counter"),
        (is_torus, &mut look.tile, "Tile the torus"),
        (is_torus, &mut look.torus, "3D torus"),
    ] {
        ui.add_enabled(applies, Checkbox::new(switch, name));
    }
    ui.separator();
    ui.checkbox(&mut look.blink, "True blink (it strobes)")
        .on_hover_text("The whole picture flashes, which can harm people with photosensitive epilepsy.");
    if look != state.viewport.shot.look {
        out.push(Command::SetLook(look));
    }
}

fn time(ui: &mut Ui, look: &mut Look) {
    widgets::row(ui, "Time", |ui| {
        for (time, name) in [(TimeLook::Plain, "Plain"), (TimeLook::Age, "Age"), (TimeLook::Trails, "Trails")]
        {
            if ui.selectable_value(&mut look.time, time, name).changed() {
                look.span = None;
            }
        }
    });
    if look.time != TimeLook::Plain {
        let chosen = widgets::row(ui, "Span", |ui| {
            widgets::on_release(ui, "span", look.own_span(), |ui, span| {
                let longest = LONGEST_SPAN.max(*span);
                ui.add(Slider::new(span, 1..=longest).logarithmic(true).update_while_editing(false))
            })
        });
        look.span = chosen.or(look.span);
    }
}
