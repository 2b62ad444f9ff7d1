//! What a save may replace, which step it holds, and what the title calls it.

use std::fs;
use std::sync::Arc;

use pulsefield::film::Rate;
use pulsefield::{Settings, Size};

use super::fixture::Fixture;
use crate::window::command::{Command, Departure, FilmCommand, Question, Source};
use crate::window::dialog::Dialog;
use crate::window::forms::Purpose;
use crate::window::speed::Speed;
use crate::window::worker::Conflict;

fn step_in(bench: &Fixture, name: &str) -> u64 {
    pulsefield::Simulation::builder().input(bench.path(name)).load().unwrap().step()
}

fn suggestion(bench: &Fixture) -> &str {
    let Some(Dialog::File(form)) = &bench.state().dialog else { panic!("{:?}", bench.state().dialog) };
    &form.text
}

#[test]
fn saving_again_asks_before_it_replaces_another_programs_changes() {
    let mut bench = Fixture::empty_life();
    let path = bench.path("mine.rle");
    bench.perform([Command::SaveAs(path.clone())]);
    bench.paint_blinker(2);
    bench.perform([Command::Save]);
    assert!(bench.state().dialog.is_none() && bench.state().title().starts_with("mine.rle - step 0"));

    fs::write(&path, "o!").unwrap();
    bench.paint_blinker(8);
    let quit = Command::SaveAndLeave(Departure::Quit);
    for save in [Command::Save, Command::Choose(Purpose::Save, path.clone()), quit] {
        bench.perform([Command::Dismiss, save]);
        assert_eq!(bench.state().dialog, Some(Dialog::Conflict(path.clone(), Conflict::Changed)));
        assert!(fs::read(&path).unwrap() == b"o!" && !bench.shell.has_quit);
    }
    bench.perform([Command::SaveAs(path.clone())]);
    assert!(fs::read_to_string(&path).unwrap().contains("3o") && bench.shell.has_quit);
}

#[test]
fn saving_again_asks_before_it_replaces_another_step() {
    let mut bench = Fixture::empty_life();
    bench.paint_blinker(2);
    bench.perform([Command::SaveAs(bench.path("design-0.rle")), Command::GoTo(119)]);
    bench.perform([Command::Save]);
    let conflict = Conflict::OtherStep { saved: 0, present: 119 };
    assert_eq!(bench.state().dialog, Some(Dialog::Conflict(bench.path("design-0.rle"), conflict)));
    assert_eq!(step_in(&bench, "design-0.rle"), 0);
    bench.perform([Command::Ask(Question::File(Purpose::Save))]);
    assert_eq!(bench.path("design-119.rle"), std::path::Path::new(suggestion(&bench)));
}

#[test]
fn saving_again_asks_before_it_replaces_another_world() {
    let project = "rule = 'life'\n[[world]]\nsize = [8, 8]\n[[world]]\nsize = [8, 8]";
    let mut bench = Fixture::open(&[("a.toml", project)], Settings::default());
    for (name, conflict) in [("a.pfs", None), ("a.rle", Some(Conflict::OtherWorld(0)))] {
        bench.perform([Command::ShowWorld(Some(0)), Command::SaveAs(bench.path(name))]);
        bench.perform([Command::ShowWorld(Some(1)), Command::Save]);
        assert_eq!(
            bench.state().dialog,
            conflict.map(|conflict| Dialog::Conflict(bench.path(name), conflict))
        );
    }
}

#[test]
fn a_running_field_stops_at_the_step_that_its_file_is_named_after() {
    let mut bench = Fixture::empty_life();
    bench.perform([
        Command::SaveAs(bench.path("a.rle")),
        Command::SetSpeed(Speed::UNLIMITED),
        Command::RunOrStop,
    ]);
    bench.wait_until(|state| state.status.step > 0);
    // The name is accepted before the window has heard where the run came to a stop.
    let seen = bench.path(&format!("a-{}.rle", bench.state().status.step));
    bench.perform([Command::Ask(Question::File(Purpose::Save)), Command::Choose(Purpose::Save, seen)]);
    let step = bench.state().status.step;
    assert_eq!(step_in(&bench, &format!("a-{step}.rle")), step);
    assert_eq!(bench.state().title(), format!("a-{step}.rle - step {step} - paused - pulsefield"));

    bench.perform([Command::RunOrStop]);
    bench.perform([Command::Ask(Question::File(Purpose::Screenshot))]);
    assert!(
        !bench.state().running
            && suggestion(&bench).ends_with(&format!("a-{}.png", bench.state().status.step))
    );
}

#[test]
fn no_output_replaces_an_opened_file_with_less() {
    let folder = Arc::new(tempfile::tempdir().unwrap());
    let path = |name: &str| folder.path().join(name);
    image::RgbImage::from_fn(32, 32, |x, y| [8 * x as u8, 8 * y as u8, 99].into())
        .save(path("0.png"))
        .unwrap();
    let settings =
        Settings { input: Some(path("0.png")), rule: Some("B3/S23".into()), ..Settings::default() };
    let mut bench = Fixture::start(folder.clone(), settings);
    let refuses = |bench: &mut Fixture, name: &str, command: Command| {
        let before = fs::read(path(name)).unwrap();
        bench.perform([Command::DismissNotices, command]);
        assert!(
            bench.last_notice().contains(name) && fs::read(path(name)).unwrap() == before,
            "{}",
            bench.last_notice()
        );
    };
    let format = Command::Film(FilmCommand::SetFormat(Size::new(32, 32), Rate::whole(1)));
    bench.perform([format, Command::Film(FilmCommand::Add)]);
    refuses(&mut bench, "0.png", Command::SaveAs(path("0.png")));
    refuses(&mut bench, "0.png", Command::Screenshot(path("0.png")));
    refuses(&mut bench, "0.png", Command::Film(FilmCommand::Record(path("%d.png"))));

    fs::write(path("a.rules"), "a:a").unwrap();
    fs::write(path("a.toml"), "rule = 'a.rules'\n[[world]]\nsize = [8, 8]").unwrap();
    fs::write(path("film.toml"), "input = 'a.toml'\n[[keyframe]]").unwrap();
    bench.perform([Command::DiscardAndLeave(Departure::Open(Source::Script(path("film.toml"))))]);
    refuses(&mut bench, "film.toml", Command::SaveAs(path("film.toml")));
    refuses(&mut bench, "a.toml", Command::Film(FilmCommand::Save(path("a.toml"))));
    refuses(&mut bench, "a.rules", Command::Film(FilmCommand::Save(path("a.rules"))));
    for command in [Command::Film(FilmCommand::Save(path("film.toml"))), Command::SaveAs(path("a.toml"))] {
        bench.perform([Command::DismissNotices, command]);
        assert!(bench.last_notice().starts_with("Saved"), "{}", bench.last_notice());
    }
}

#[test]
fn a_film_stays_unsaved_if_its_script_lacks_edits() {
    let mut bench = Fixture::empty_life();
    bench.perform([Command::Film(FilmCommand::Add), Command::Step]);
    bench.paint_blinker(2);
    bench.perform([Command::Film(FilmCommand::Add), Command::SaveAs(bench.path("a.pfs"))]);
    bench.perform([Command::Film(FilmCommand::SaveAndLeave(Departure::Quit))]);
    bench.perform([Command::Choose(Purpose::SaveScript, bench.path("film.toml"))]);
    assert!(
        bench.path("film.toml").exists() && bench.state().title().starts_with('*') && !bench.shell.has_quit
    );
}
