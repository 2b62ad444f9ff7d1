//! Recovery copies. Dropping a fixture stands for a window that ends without asking.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use pulsefield::film::Keyframe;
use pulsefield::{Backend, Gpu, Settings, Simulation, Size, Start, Topology, Turn};
use tempfile::TempDir;

use super::fixture::Fixture;
use crate::window::command::{Command, Departure, FilmCommand, Question, Source};
use crate::window::dialog::Dialog;
use crate::window::pulse_rule;
use crate::window::tool::Tool;

fn another_window(folder: &Arc<TempDir>) -> Fixture {
    Fixture::start(folder.clone(), Settings { size: Some(Size::new(8, 8)), ..Settings::default() })
}

/// Ends a window, and opens the next.
fn after(bench: Fixture) -> Fixture {
    let folder = bench.folder.clone();
    drop(bench);
    another_window(&folder)
}

fn offered(bench: &Fixture) -> Vec<PathBuf> {
    match &bench.state().dialog {
        Some(Dialog::Recover(offers)) => offers.iter().map(|offer| offer.folder.clone()).collect(),
        _ => Vec::new(),
    }
}

fn recover(copy: &std::path::Path) -> Command {
    Command::Leave(Departure::Open(Source::Recovery(copy.into())))
}

fn recovered(bench: Fixture) -> Fixture {
    let mut bench = after(bench);
    let [copy] = &offered(&bench)[..] else { panic!("{:?}", bench.state().dialog) };
    bench.perform([recover(copy)]);
    assert_eq!(bench.last_notice(), "");
    bench
}

/// The digest of the field at a step, and the rule there.
fn field_at(bench: &mut Fixture, step: u64) -> (u64, pulsefield::Rule) {
    bench.perform([Command::GoTo(step)]);
    bench.perform([Command::SaveAs(bench.path("seen.pfs"))]);
    let run = Simulation::builder().input(bench.path("seen.pfs")).build().unwrap();
    (run.digest().unwrap(), run.rule().clone())
}

#[test]
fn the_timeline_and_the_film_come_back_though_the_inputs_are_gone() {
    let spin = Command::SetRule(pulse_rule(1.0, None));
    let other_rule = || Command::UseRule("B36/S23".into());
    let worlds =
        "rule = 'a.rules'\nseed = 5\n[[world]]\nsize = [16, 16]\ncells = 'a'\n[[world]]\nsize = [9, 9]";
    let rules = ("a.rules", "!wormhole W w\n!states a\nx [0.1] :a");
    let cases = [
        (("a.rle", "x = 16, y = 12, rule = B3/S23:K16*,12\n3o!"), other_rule(), Settings::default()),
        (("a.rle", "x = 16, y = 12, rule = B3/S23\n3o11$13b3o!"), other_rule(), Settings::default()),
        (("a.rle", "16o11$3o!"), other_rule(), Settings { backend: Backend::Hash, ..Settings::default() }),
        (("a.rle", "x = 1, y = 1, rule = Pulse:T16,16\nwH!"), spin, Settings::default()),
        (("a.toml", worlds), Command::SetTool(Tool::Wormhole), Settings::default()),
        (rules, Command::Step, Settings::default()),
        (
            ("a.rle", "x = 0, y = 0, rule = B3/S23:T16,16\n!"),
            Command::Reshape(Size::new(20, 20), Topology::DEAD),
            Settings::default(),
        ),
    ];
    for (file, change, options) in cases {
        let work = || {
            let mut bench = Fixture::open(&[file, rules], options.clone());
            bench.paint_blinker(2);
            bench.perform([Command::Film(FilmCommand::Add), Command::GoTo(4)]);
            bench.perform([change.clone()]);
            bench.click(0, 7, 7);
            bench.click(0, 9, 8);
            bench.perform([Command::GoTo(8)]);
            bench.perform([Command::SelectAll]);
            bench.perform([Command::Turn(Turn::LeftRight), Command::Film(FilmCommand::Add)]);
            // This caption could not be recorded, and must not cost the user the film.
            let unfit =
                Keyframe { caption: "long ".repeat(99), ..bench.state().film.script.keyframes[1].clone() };
            bench.perform([Command::Film(FilmCommand::Set(1, Box::new(unfit)))]);
            bench
        };
        let (mut expected, lost) = (work(), work());
        [file.0, rules.0].iter().for_each(|name| drop(fs::remove_file(lost.path(name))));
        // What is recovered must be as safe as it was before.
        let mut bench = recovered(recovered(lost));
        assert_eq!(bench.state().title(), expected.state().title());
        assert_eq!(bench.state().film.script, expected.state().film.script);
        for step in [0, 5, 12] {
            assert!(field_at(&mut bench, step) == field_at(&mut expected, step), "{file:?} at {step}");
        }
    }
}

#[test]
fn what_a_click_in_the_past_has_replaced_can_be_undone_after_recovery() {
    let mut bench = Fixture::empty_life();
    bench.perform([Command::GoTo(5)]);
    bench.paint_blinker(2);
    bench.paint_blinker(8);
    bench.perform([Command::Undo, Command::Undo, Command::Redo, Command::GoTo(1)]);
    bench.click(0, 9, 9);
    let mut bench = recovered(bench);
    assert_eq!((bench.state().status.step, bench.population()), (1, 1));
    bench.perform([Command::Undo, Command::GoTo(5)]);
    assert_eq!(bench.population(), 3);
}

#[test]
fn work_outlives_a_panic_a_lost_device_and_a_history_that_is_off() {
    let gpu = pulsefield::adapter::choose(None, None).and_then(Gpu::on).unwrap();
    let options = Settings { backend: Backend::Gpu, history: Some(0), ..Settings::default() };
    let ends: [&dyn Fn(&mut Fixture); 2] = [&Fixture::make_worker_panic, &|_| gpu.device.destroy()];
    for end in ends {
        let mut bench =
            Fixture::open_on(&gpu, &[("a.rle", "x = 0, y = 0, rule = B3/S23:T16,12\n!")], options.clone());
        bench.paint_blinker(2);
        bench.perform([Command::Step]);
        bench.paint_blinker(8);
        end(&mut bench);
        assert_eq!(recovered(bench).population(), 6);
    }
}

#[test]
fn a_copy_stays_until_it_is_recovered_or_deleted_and_only_one_window_gets_it() {
    let mut first = Fixture::empty_life();
    first.paint_blinker(2);
    while first
        .path("state")
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .all(|copy| !copy.path().join("summary.json").exists())
    {
        assert_eq!(first.last_notice(), "");
        first.perform([Command::Cancel]);
    }
    let mut second = another_window(&first.folder);
    assert!(offered(&second).is_empty());
    second.perform([Command::Film(FilmCommand::Add), Command::DiscardAndLeave(Departure::Quit)]);
    drop(second);

    let mut declining = after(first);
    let copies = offered(&declining);
    declining.perform([
        Command::Dismiss,
        Command::Film(FilmCommand::Add),
        Command::DiscardAndLeave(Departure::Quit),
    ]);
    let mut taking = after(after(declining));
    let mut late = another_window(&taking.folder);
    assert!(copies.len() == 1 && offered(&taking) == copies && offered(&late) == copies);

    taking.perform([recover(&copies[0])]);
    for command in [recover(&copies[0]), Command::DeleteCopy(copies[0].clone())] {
        late.perform([Command::DismissNotices, command]);
        assert!(late.last_notice().contains("another window"), "{}", late.last_notice());
    }
    assert_eq!(taking.population(), 3);
    drop(taking);
    late.perform([Command::Ask(Question::Recover)]);
    late.perform([Command::DeleteCopy(offered(&late).remove(0))]);
    assert_eq!((&late.state().dialog, late.path("state").read_dir().unwrap().count()), (&None, 0));
}

#[test]
fn no_copy_is_left_of_work_that_is_saved_undone_or_given_up() {
    let endings: [&dyn Fn(&Fixture) -> Command; 4] = [
        &|bench| Command::SaveAs(bench.path("a.rle")),
        &|_| Command::Undo,
        &|_| Command::DiscardAndLeave(Departure::Quit),
        &|_| Command::DiscardAndLeave(Departure::Open(Source::Again)),
    ];
    for ending in endings {
        let mut bench = Fixture::empty_life();
        bench.paint_blinker(2);
        bench.perform([ending(&bench)]);
        assert_eq!(after(bench).path("state").read_dir().map_or(0, Iterator::count), 0);
    }

    let mut bench = Fixture::empty_life();
    bench.paint_blinker(2);
    bench.perform([Command::SaveAs(bench.path("a.rle"))]);
    bench.paint_blinker(8);
    bench.perform([Command::DiscardAndLeave(Departure::Open(Source::Input(bench.path("gone.rle"))))]);
    assert_eq!(recovered(bench).population(), 6);
}

#[test]
fn a_large_generated_field_costs_a_few_bytes_and_a_torn_line_is_passed_over() {
    let settings = Settings {
        rule: Some("B3/S23".into()),
        size: Some(Size::new(4096, 4096)),
        start: Some(Start::Soup(0.3)),
        ..Settings::default()
    };
    let mut bench = Fixture::start(Arc::new(tempfile::tempdir().unwrap()), settings);
    bench.select(0, [100, 100], [130, 130]);
    bench.perform([Command::Clear]);
    let (population, bench) = (bench.population(), after(bench));
    let copy = offered(&bench).remove(0);
    let bytes: u64 = copy.read_dir().unwrap().map(|file| file.unwrap().metadata().unwrap().len()).sum();
    assert!(bytes < 2000, "{bytes}");
    fs::File::options().append(true).open(copy.join("0.jsonl")).unwrap().write_all(b"{\"add\":[1,").unwrap();
    assert_eq!(recovered(bench).population(), population);
}

#[test]
fn until_the_start_is_stored_the_opened_file_stands_in_for_it_unless_that_changes() {
    for is_changed in [false, true] {
        let mut bench =
            Fixture::open(&[("a.rle", "x = 2, y = 2, rule = B3/S23:T16,12\n2o$2o!")], Settings::default());
        bench.paint_blinker(9);
        let mut bench = after(bench);
        let copy = offered(&bench).remove(0);
        fs::remove_file(copy.join("0.pfs")).unwrap();
        if is_changed {
            fs::write(bench.path("a.rle"), "o!").unwrap();
            bench.perform([recover(&copy)]);
            assert!(bench.last_notice().contains("has changed") && offered(&after(bench)) == [copy]);
        } else {
            assert_eq!(recovered(bench).population(), 7);
        }
    }
}

#[test]
fn a_copy_that_cannot_be_written_is_reported_and_catches_up_once_it_can() {
    let mut bench = Fixture::empty_life();
    fs::write(bench.path("state"), "").unwrap();
    bench.paint_blinker(2);
    bench.wait_until(|state| state.notices.iter().any(|notice| notice.text.starts_with("The recovery copy")));
    fs::remove_file(bench.path("state")).unwrap();
    bench.paint_blinker(8);
    assert_eq!(recovered(bench).population(), 6);
}
