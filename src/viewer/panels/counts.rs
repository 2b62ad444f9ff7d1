//! The counts, and a plot of them over time.

use egui::{Color32, Grid, RichText, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, Line, Plot, PlotPoints, VLine};

use super::{theme, widgets};
use crate::viewer::command::Command;
use crate::viewer::state::State;

/// One count is plotted at a time, since they differ by orders of magnitude.
pub fn show(ui: &mut Ui, state: &State, out: &mut Vec<Command>) {
    let all = state.status.rule.counter_names();
    let id = ui.scope_id().with("plotted");
    let mut plotted = ui.data(|data| data.get_temp(id)).filter(|&index| index < all.len()).unwrap_or(0usize);
    let counts = state.samples.at(state.status.step);
    let width = ui.available_width() / all.len().min(2) as f32 - 3.0;
    Grid::new("counts").min_col_width(width).spacing([6.0, 0.0]).show(ui, |ui| {
        for (index, &name) in all.iter().enumerate() {
            let value = counts
                .and_then(|counts| counts.0.get(index))
                .map_or("…".into(), |&count| widgets::grouped(count));
            let colour = if index == plotted { theme::ACCENT } else { theme::FAINT };
            let button = egui::Button::new(RichText::new(name).color(colour))
                .right_text(RichText::new(value).monospace())
                .frame_when_inactive(false)
                .min_size([width, 20.0].into());
            if ui.add(button).clicked() {
                plotted = index;
            }
            if index % 2 == 1 {
                ui.end_row();
            }
        }
    });
    ui.data_mut(|data| data.insert_temp(id, plotted));
    out.extend(plot(ui, state, plotted).map(Command::GoTo));
}

/// Gives the step that was clicked.
fn plot(ui: &mut Ui, state: &State, counter: usize) -> Option<u64> {
    let status = &state.status;
    let points: PlotPoints = state
        .samples
        .iter()
        .filter_map(|(step, sample)| Some([step as f64, *sample.0.get(counter)? as f64]))
        .collect();
    let label = |mark: GridMark, _: &_| widgets::brief(mark.value);
    let axis = AxisHints::new_x().formatter(label).label_spacing(10.0..=20.0);
    let plot = Plot::new("plot")
        .height(104.0)
        .allow_drag(false)
        .allow_axis_zoom_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .include_x(status.first_step as f64)
        .include_x(status.last_step.max(status.first_step.saturating_add(10)) as f64)
        .include_y(0.0)
        .include_y(4.0)
        .grid_color(Color32::from_gray(70))
        .x_grid_spacer(round_marks)
        .y_grid_spacer(round_marks)
        .grid_spacing(8.0..=120.0)
        .custom_x_axes(vec![axis])
        .custom_y_axes(vec![
            AxisHints::new_y().formatter(label).label_spacing(5.0..=10.0).min_thickness(34.0),
        ]);
    let shown = plot.show(ui, |plot| {
        plot.line(
            Line::new(status.rule.counter_names()[counter], points).color(theme::ACCENT).width(1.5).fill(0.0),
        );
        if status.step < status.last_step {
            plot.vline(VLine::new("now", status.step as f64).color(theme::BRIGHT));
        }
        plot.pointer_coordinate().filter(|_| plot.response().clicked())
    });
    shown.inner.map(|point| (point.x.round() as u64).min(status.last_step))
}

/// A few whole numbers, 1, 2 or 5 times a power of ten apart.
fn round_marks(input: GridInput) -> Vec<GridMark> {
    let (low, high) = input.bounds;
    let least = ((high - low) / 4.5).max(1.0);
    let decade = 10f64.powf(least.log10().floor());
    let step_size =
        decade * [1.0, 2.0, 5.0].into_iter().find(|times| times * decade >= least).unwrap_or(10.0);
    let marks = (low / step_size).ceil() as u64..=(high / step_size) as u64;
    marks.take(8).map(|mark| GridMark { value: mark as f64 * step_size, step_size }).collect()
}
