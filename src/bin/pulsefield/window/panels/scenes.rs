//! The built-in scenes, each with a picture.

use egui::text::LayoutJob;
use egui::{
    Align2, FontId, Id, Rect, Response, ScrollArea, Sense, Stroke, StrokeKind, TextureHandle, TextureOptions,
    Ui, WidgetInfo, vec2,
};
use pulsefield::SceneInfo;

use super::{theme, widgets};
use crate::window::command::{Command, Departure, Source};
use crate::window::state::State;

const LEAST_WIDTH: f32 = 170.0;
const GAP: f32 = 10.0;
/// Under each picture, for the name and three lines about the scene.
const TEXT_HEIGHT: f32 = 66.0;

pub fn show(ui: &mut Ui, state: &State) -> Option<Command> {
    let (mut chosen, height) = (None, (ui.content_rect().height() - 170.0).max(100.0));
    ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
        // Room is left for the scroll bar.
        let room = ui.available_width() - GAP;
        let columns = (room / (LEAST_WIDTH + GAP)).max(1.0) as usize;
        let width = ((room + GAP) / columns as f32 - GAP).floor();
        ui.spacing_mut().item_spacing = vec2(GAP, 4.0);
        for row in pulsefield::scenes().chunks(columns) {
            ui.horizontal(|ui| {
                for &scene in row {
                    if card(ui, state, scene, width).clicked() {
                        chosen = Some(Command::Leave(Departure::Open(Source::Scene(scene.name))));
                    }
                }
            });
        }
    });
    let close = widgets::buttons(ui, vec![("Close", Some(Command::Dismiss))]);
    chosen.or(close)
}

fn card(ui: &mut Ui, state: &State, SceneInfo { name, about, .. }: SceneInfo, width: f32) -> Response {
    let picture_size = vec2(width, (width / 1.6).round());
    let (rect, response) = ui.allocate_exact_size(picture_size + vec2(0.0, TEXT_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, name));
    let (painter, picture) = (ui.painter(), Rect::from_min_size(rect.min, picture_size));
    painter.rect_filled(picture, 0, theme::WELL);
    if let Some(texture) = texture(ui, state, name) {
        widgets::picture(painter, texture.id(), picture);
    }
    if response.hovered() || response.has_focus() {
        painter.rect_stroke(picture, 0, Stroke::new(2.0, theme::ACCENT), StrokeKind::Inside);
    }
    let title = painter.text(
        picture.left_bottom() + vec2(0.0, 4.0),
        Align2::LEFT_TOP,
        name,
        FontId::monospace(13.0),
        theme::ACCENT,
    );
    let mut text = LayoutJob::simple(about.into(), FontId::proportional(11.5), theme::FAINT, width);
    text.wrap.max_rows = 3;
    painter.galley(title.left_bottom() + vec2(0.0, 1.0), painter.layout_job(text), theme::FAINT);
    response
}

/// A scene's picture is handed to egui once, when it has been made.
fn texture(ui: &Ui, state: &State, name: &'static str) -> Option<TextureHandle> {
    let id = Id::unique(("scene", name));
    ui.data(|data| data.get_temp(id)).or_else(|| {
        let texture =
            ui.ctx().load_texture(name, state.scene_pictures.get(name)?.clone(), TextureOptions::LINEAR);
        ui.data_mut(|data| data.insert_temp(id, texture.clone()));
        Some(texture)
    })
}
