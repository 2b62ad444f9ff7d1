//! The film's keyframes, and the progress of its recording.

use egui::{
    Align, Button, ComboBox, Context, DragValue, Frame, Id, Layout, Modal, ProgressBar, RichText, TextEdit,
    Ui,
};
use pulsefield::Size;
use pulsefield::camera::check_caption;
use pulsefield::film::{Ease, Framing, Keyframe, Rate};

use super::{theme, widgets};
use crate::window::command::{Command, FilmCommand, Question};
use crate::window::forms::Purpose;
use crate::window::state::State;

const RESOLUTIONS: [Size; 7] = [
    Size::new(640, 360),
    Size::new(1280, 720),
    Size::new(1920, 1080),
    Size::new(3840, 2160),
    Size::new(7680, 4320),
    Size::new(1080, 1080),
    Size::new(1080, 1920),
];
const RATES: [u32; 5] = [24, 25, 30, 50, 60];

pub fn show(ui: &mut Ui, state: &State, out: &mut Vec<Command>) {
    ui.horizontal_wrapped(|ui| {
        let previewing = state.status.previewed.is_some();
        for (button, command) in [
            (Button::new("Add"), Command::Film(FilmCommand::Add)),
            (Button::new("Preview").selected(previewing), Command::Film(FilmCommand::Preview)),
            (Button::new("Save…"), Command::Ask(Question::File(Purpose::SaveScript))),
            (Button::new("Record…"), Command::Ask(Question::File(Purpose::Record))),
        ] {
            widgets::action(ui, state, out, button, command);
        }
    });
    format(ui, state, out);
    for (index, keyframe) in state.film.script.keyframes.iter().enumerate() {
        let card = Frame::new().fill(theme::RAISED).corner_radius(5).inner_margin(6);
        let command = ui.push_id(index, |ui| card.show(ui, |ui| edit(ui, index, keyframe)).inner).inner;
        out.extend(command.map(Command::Film));
    }
}

fn format(ui: &mut Ui, state: &State, out: &mut Vec<Command>) {
    let script = &state.film.script;
    let (mut resolution, mut rate) = (script.resolution, script.rate);
    let per_second = |rate: Rate| format!("{} fps", (100.0 / rate.time_of(1)).round() / 100.0);
    ui.horizontal(|ui| {
        let sizes =
            ComboBox::from_id_salt("resolution").selected_text(resolution.to_string()).show_ui(ui, |ui| {
                for size in RESOLUTIONS {
                    ui.selectable_value(&mut resolution, size, size.to_string());
                }
            });
        sizes.response.accessible_name("Resolution");
        let rates =
            ComboBox::from_id_salt("rate").width(70.0).selected_text(per_second(rate)).show_ui(ui, |ui| {
                for offered in RATES.map(Rate::whole) {
                    ui.selectable_value(&mut rate, offered, per_second(offered));
                }
            });
        rates.response.accessible_name("Frames per second");
    });
    if (resolution, rate) != (script.resolution, script.rate) {
        out.push(Command::Film(FilmCommand::SetFormat(resolution, rate)));
    }
}

fn edit(ui: &mut Ui, index: usize, keyframe: &Keyframe) -> Option<FilmCommand> {
    let (mut edited, mut clicked, number) = (keyframe.clone(), None, index + 1);
    ui.horizontal(|ui| {
        let time = DragValue::new(&mut edited.time)
            .range(0.0..=Keyframe::MAX_TIME)
            .speed(0.05)
            .max_decimals(2)
            .suffix(" s");
        ui.add_enabled(index > 0, time).accessible_name(format!("Time of keyframe {number}"));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let step = format!("step {}", widgets::brief(keyframe.step as f64));
            for (text, name, command) in [
                ("🗑", format!("Remove keyframe {number}"), FilmCommand::Remove(index)),
                ("📷", format!("Give keyframe {number} the present view"), FilmCommand::Retake(index)),
                (&step, format!("Go to keyframe {number}"), FilmCommand::Show(index)),
            ] {
                if ui.button(text).accessible_name(&name).on_hover_text(name).clicked() {
                    clicked = Some(command);
                }
            }
        });
    });
    ui.horizontal(|ui| {
        if index > 0 {
            let eases = ComboBox::from_id_salt("ease").width(70.0).selected_text(edited.ease.name()).show_ui(
                ui,
                |ui| {
                    for ease in Ease::ALL.iter().copied() {
                        ui.selectable_value(&mut edited.ease, ease, ease.name());
                    }
                },
            );
            eases.response.on_hover_text("How the film gets here from the keyframe before");
        }
        let mut follows = edited.view == Framing::Follow;
        if ui.checkbox(&mut follows, "Follow the cells").changed() {
            edited.view = if follows { Framing::Follow } else { Framing::Whole };
        }
    });
    let caption = TextEdit::singleline(&mut edited.caption).hint_text("Caption").desired_width(f32::INFINITY);
    ui.add(caption).accessible_name(format!("Caption of keyframe {number}"));
    if let Err(cause) = check_caption(&keyframe.caption) {
        ui.colored_label(theme::RED, cause);
    }
    clicked.or((edited != *keyframe).then(|| FilmCommand::Set(index, Box::new(edited))))
}

/// It keeps the user from everything else, since the run is the recording's until that ends.
pub fn show_recording(context: &Context, state: &State, out: &mut Vec<Command>) {
    let Some((written, frames)) = state.film.recording else { return };
    Modal::new(Id::unique("recording")).frame(Frame::window(&context.global_style())).show(context, |ui| {
        ui.set_width(f32::min(360.0, context.content_rect().width() - 60.0));
        ui.heading(RichText::new("Recording").strong());
        ui.add_space(8.0);
        let text = format!("frame {} of {}", widgets::grouped(written), widgets::grouped(frames));
        ui.add(ProgressBar::new(written as f32 / frames as f32).text(text));
        ui.add_space(8.0);
        let stop = ui.button("Stop").on_hover_text("The frames so far still make a film.");
        if stop.clicked()
            || (state.dialog.is_none() && ui.input(|input| input.key_pressed(egui::Key::Escape)))
        {
            out.push(Command::Film(FilmCommand::StopRecording));
        }
    });
}
