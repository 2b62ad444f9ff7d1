//! The minimap in the field's corner, with the part that is on show marked in it.

use egui::{Align2, Id, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui, emath::GuiRounding, vec2};
use pulsefield::camera::{Camera, Position};

use super::{theme, widgets};
use crate::window::command::Command;
use crate::window::minimap::adds_to;
use crate::window::state::{Shown, State};

const MARGIN: f32 = 12.0;
/// A mark that would be smaller than this, in points, is drawn as a ring.
const SMALLEST_MARK: f32 = 6.0;

/// A click or a drag in it brings that place to the middle of the field's picture.
pub fn show(ui: &mut Ui, state: &State, out: &mut Vec<Command>) {
    let Some(Shown { texture, shot, .. }) =
        state.minimap.as_ref().filter(|minimap| adds_to(&state.viewport, &minimap.shot))
    else {
        return;
    };
    let (map, density) = (shot.camera, ui.pixels_per_point());
    let size = vec2(map.viewport.width as f32, map.viewport.height as f32) / density;
    let rect = Align2::RIGHT_BOTTOM
        .align_size_within_rect(size, state.viewport.rect().shrink(MARGIN))
        .round_to_pixels(density);
    let response =
        ui.interact(rect, Id::unique("minimap"), Sense::CLICK | Sense::DRAG).accessible_name("Minimap");
    ui.painter().rect_stroke(rect, 2, Stroke::new(3.0, theme::WELL), StrokeKind::Outside);
    ui.painter().rect_stroke(rect, 0, Stroke::new(1.0, theme::FAINT), StrokeKind::Outside);
    let painter = ui.painter_at(rect);
    widgets::picture(&painter, *texture, rect);

    let viewport = state.viewport.shot.camera;
    let corners = viewport.picture().corners().map(|corner| {
        let [x, y] = map
            .to_pixel(on_minimap(state, map, viewport.to_map(corner)))
            .map(|at| at.clamp(-1e5, 1e5) as f32);
        rect.min + vec2(x, y) / density
    });
    let (bounds, stroke) = (Rect::from_points(&corners), Stroke::new(1.5, theme::AMBER));
    if bounds.size().max_elem() < SMALLEST_MARK || !bounds.intersects(rect) {
        // A view that has left the cells behind is marked at the side beyond which it lies.
        painter.circle_stroke(rect.shrink(4.0).clamp(bounds.center()), 4.0, stroke);
    } else {
        painter.add(Shape::closed_line(corners.into(), stroke));
    }
    if let Some(at) = response.interact_pointer_pos().filter(|_| ui.input(|input| !input.events.is_empty())) {
        let Pos2 { x, y } = ((rect.clamp(at) - rect.min) * density).to_pos2();
        out.push(Command::Centre(map.anchor, map.to_map([x.into(), y.into()])));
    }
}

/// A point of the viewport's map, on the minimap's. The viewport may be over any copy of a torus.
fn on_minimap(state: &State, map: Camera, point: Position) -> Position {
    let (viewport, repeating) = (state.viewport.shot.camera, state.viewport.shot.arrangement.repeating());
    let shift = map.anchor.position_of(viewport.anchor.0);
    [0, 1].map(|axis| {
        let side = repeating.map(|plot| plot.area().size[axis]);
        point[axis] + shift[axis] - side.map_or(0.0, |side| (viewport.centre[axis] / side).floor() * side)
    })
}
