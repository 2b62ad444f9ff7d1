//! The list of keys.

use egui::{Grid, RichText, ScrollArea, Ui};

use super::theme;
use crate::window::keys;

const POINTER: [(&str, &str); 6] = [
    ("Scroll", "Zoom at the pointer"),
    ("Right drag", "Pan, with any tool"),
    ("Two fingers", "Pan and zoom"),
    ("Arrows", "Pan"),
    ("Right click", "Pin a cell"),
    ("Alt-click", "Pick, while drawing"),
];

pub fn show(ui: &mut Ui) {
    let context = ui.ctx().clone();
    let rows = |bindings: &[keys::Binding]| -> Vec<_> {
        let offered = bindings.iter().filter(|binding| binding.is_offered());
        let rows = offered.map(|binding| (binding.keys(&context), binding.label.trim_end_matches('…')));
        rows.filter(|(keys, _)| !keys.is_empty()).collect()
    };
    let groups = [
        vec![("Run", rows(keys::RUN)), ("File", rows(keys::FILE))],
        vec![
            ("View", rows(keys::VIEW)),
            ("Pointer", POINTER.map(|(keys, label)| (keys.into(), label)).into()),
            ("Film", rows(keys::FILM)),
        ],
        vec![("Edit", rows(keys::EDIT)), ("Tools", rows(keys::TOOLS))],
    ];
    ScrollArea::both()
        .min_scrolled_height(context.content_rect().height() - 170.0)
        .max_height(context.content_rect().height() - 170.0)
        .show(ui, |ui| {
            ui.horizontal_top(|ui| {
                for (column, groups) in groups.iter().enumerate() {
                    Grid::new(("keys", column)).spacing([14.0, 1.0]).min_row_height(19.0).show(ui, |ui| {
                        groups.iter().for_each(|(title, rows)| group(ui, title, rows));
                    });
                    ui.add_space(22.0);
                }
            });
        });
}

fn group(ui: &mut Ui, title: &str, rows: &[(String, &str)]) {
    ui.strong(title);
    ui.end_row();
    for (keys, label) in rows {
        ui.label(RichText::new(keys).monospace().color(theme::ACCENT));
        ui.label(*label);
        ui.end_row();
    }
    ui.end_row();
}
