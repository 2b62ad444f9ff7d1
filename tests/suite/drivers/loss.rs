//! A device that is lost in the middle of a run.

use std::sync::{Arc, Mutex};

use pulsefield::{Backend, Cell, FilmOptions, Place, Simulation, Size, Start};

use super::{Driver, LAVAPIPE, in_own_process};
use crate::support::assert_fails;

fn losing(losses: u32, at_submission: u32) -> Driver {
    Driver::over(LAVAPIPE).with("LOSSES", losses).with("LOST_AT", at_submission)
}

#[test]
fn under_auto_a_run_ends_with_the_right_digest_wherever_its_device_is_lost() {
    let runs = [
        "--size 600 --start disc:40 --spin 0.3 --colours 3 --nova 20 --steps 330 --back 200",
        "--rule B03/S23 --size 70 --edges open --start soup:0.3 --steps 330 --back 1 --adapter llvm",
        "portal --steps 60 --adapter llvm",
    ];
    for options in runs {
        let (mut expected, _) =
            Driver::plain(LAVAPIPE).run(&(options.replace("--adapter llvm", "") + " --backend cpu"));
        let facts = |report: &mut serde_json::Value| {
            let how = ["backend", "adapter", "seconds", "fallback_cells", "transfer_bytes"];
            report.as_object_mut().unwrap().retain(|key, _| !how.contains(&key.as_str()));
        };
        facts(&mut expected);
        for submission in [1, 3, 6, 9, 12] {
            let (mut report, said) = losing(1, submission).run(options);
            facts(&mut report);
            assert!(report == expected && said.contains("was lost"), "{options}, at {submission}: {said}");
        }
    }
}

#[test]
fn a_run_goes_on_on_a_new_device_and_then_on_the_cpu() {
    let options = "--rule Life --size 600 --start disc:40 --steps 400 --checkpoint-every 20 --out a.pfs";
    let digest = &Driver::plain(LAVAPIPE).run(options).0["digest"];
    for (losses, backend, place) in [(1, "gpu", "on a new device"), (9, "cpu", "on the CPU")] {
        let driver = losing(losses, 25);
        let (report, said) = driver.run(options);
        assert_eq!(
            (&report["digest"], report["backend"].as_str(), driver.devices_opened()),
            (digest, Some(backend), 2)
        );
        assert!(said.contains(&format!("going on from step 0, {place}")), "{said}");
    }
}

#[test]
fn with_the_gpu_back_end_the_message_says_how_to_go_on_from_the_checkpoint() {
    let (driver, field) = (losing(1, 40), "--rule Life --size 100");
    let output =
        driver.output(&format!("run {field} --steps 400 --backend gpu --checkpoint-every 10 --out a.pfs"));
    assert_fails(&output, 1, "a.pfs holds step ");
    let said = String::from_utf8_lossy(&output.stderr);
    let steps = said.split_once("--steps ").unwrap().1.split_once('.').unwrap().0;
    let [resumed, whole] = [format!("a.pfs --steps {steps}"), format!("{field} --steps 400")]
        .map(|options| driver.run(&options).0);
    assert_eq!((&resumed["step"], &resumed["digest"]), (&whole["step"], &whole["digest"]));
    assert!(steps != "400" && said.matches("error: ").count() == 1, "{said}");
}

#[test]
fn a_survey_goes_on_on_the_cpu() {
    let command = "survey --rule Life --size 32 --seeds 1..40 --steps 100";
    let (lost, whole) = (losing(1, 6).output(command), Driver::plain(LAVAPIPE).output(command));
    let said = String::from_utf8_lossy(&lost.stderr);
    assert!(
        lost.status.success() && lost.stdout == whole.stdout && said.contains("going on from row"),
        "{said}"
    );
}

#[test]
fn edits_history_and_pictures_outlive_the_device() {
    let devices = in_own_process(|| {
        let news = Arc::new(Mutex::new(Vec::new()));
        let mut runs = [Backend::Auto, Backend::Cpu].map(|backend| {
            let (builder, news) =
                (Simulation::builder().rule("345/2/4").size(Size::new(700, 500)), news.clone());
            let builder = builder.on_failover(move |text| news.lock().unwrap().push(text.to_owned()));
            builder.start(Start::Disc(30)).backend(backend).build().unwrap()
        });
        let both = |runs: &mut [Simulation; 2], act: &dyn Fn(&mut Simulation) -> pulsefield::Result<()>| {
            runs.iter_mut().try_for_each(act).unwrap();
            assert_eq!(runs[0].state_counts(), runs[1].state_counts());
            assert_eq!(runs[0].digest().unwrap(), runs[1].digest().unwrap());
        };
        let lose = |runs: &[Simulation; 2]| {
            let gpu = runs[0].gpu().unwrap();
            gpu.device.destroy();
            assert!(gpu.wait().is_err());
        };
        let dot = |x: u32| [(Place::new(0, x % 700, 9 + x / 700), Cell::new(1))];

        both(&mut runs, &|run| run.advance(110).and_then(|()| run.set_cells(dot(5))));
        // So many edits make the host take a new copy.
        both(&mut runs, &|run| (0..4200).try_for_each(|x| run.set_cells(dot(x))));
        both(&mut runs, &|run| {
            run.advance(7).and_then(|()| run.set_rule("34/2/4")).and_then(|()| run.advance(120))
        });
        lose(&runs);
        both(&mut runs, &|_| Ok(()));
        assert_eq!(runs[0].backend(), Backend::Gpu);
        let options = FilmOptions {
            resolution: Some(Size::new(64, 64)),
            view: "320,220,64,64".parse().ok(),
            ..Default::default()
        };
        assert_eq!(runs[0].render(&options).unwrap().pixels, runs[1].render(&options).unwrap().pixels);
        both(&mut runs, &|run| run.back(15));
        both(&mut runs, &|run| run.undo().map(drop));
        lose(&runs);
        both(&mut runs, &|run| run.back(110));
        both(&mut runs, &|run| run.advance(200));

        let news = news.lock().unwrap();
        assert!(
            news.len() == 2
                && news[0].ends_with("from step 110, on a new device")
                && news[1].ends_with("on the CPU"),
            "{news:?}"
        );
    });
    assert!(devices.is_none_or(|devices| devices == 2), "{devices:?}");
}
