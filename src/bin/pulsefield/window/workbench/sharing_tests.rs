//! Links, and what a page needs to come back after a reload.

use egui::{pos2, vec2};
use pulsefield::{Look, Scheme, Settings, Size, Start, TimeLook};

use super::fixture::Fixture;
use crate::window::command::{Command, Departure, Source};
use crate::window::dialog::Dialog;

#[test]
fn a_pasted_link_brings_the_field_the_view_and_the_look_and_asks_about_edits_first() {
    let mut sender = Fixture::open(
        &[("spread.rules", "!states a\nx a :a\n")],
        Settings { size: Some(Size::new(40, 30)), start: Some(Start::One), ..Settings::default() },
    );
    let look = Look { time: TimeLook::Age, palette: Scheme::Paper.into(), ..Look::default() };
    sender.perform([Command::GoTo(5)]);
    sender.perform([
        Command::SetLook(look.clone()),
        Command::Zoom(3.0, pos2(300.0, 200.0)),
        Command::Pan(vec2(40.0, 0.0)),
    ]);
    sender.perform([Command::CopyPermalink]);
    let link = sender.shell.clipboard.clone().unwrap();

    let mut receiver = Fixture::empty_life();
    receiver.paint_blinker(3);
    receiver.shell.clipboard = Some(link.clone());
    receiver.perform([Command::Paste]);
    let departure = Departure::Open(Source::Permalink(link));
    assert_eq!(receiver.state().dialog, Some(Dialog::Unsaved(departure.clone())));
    receiver.perform([Command::DiscardAndLeave(departure)]);
    receiver.perform([Command::SetViewport(sender.state().viewport.rect(), 1.0)]);
    assert_eq!((receiver.state().status.step, receiver.population()), (5, sender.population()));
    assert!(receiver.state().status.rule.same_source(&sender.state().status.rule));
    assert_eq!(receiver.state().viewport.shot.look.palette, look.palette);
    assert!(receiver.at(0, 7, 9).distance(sender.at(0, 7, 9)) < 1.0);
}

#[test]
fn a_field_that_is_too_large_for_a_link_leaves_the_clipboard_alone() {
    let soup =
        Settings { size: Some(Size::new(1024, 1024)), start: Some(Start::Soup(0.5)), ..Settings::default() };
    let mut window = Fixture::start(tempfile::tempdir().unwrap().into(), soup);
    window.perform([Command::CopyPermalink]);
    assert!(window.last_notice().contains("too large for a link") && window.shell.clipboard.is_none());
}
