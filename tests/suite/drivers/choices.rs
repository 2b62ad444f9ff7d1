//! What `auto` picks on a machine with a GPU.

use pulsefield::{Backend, Builder, Cell, Place, Simulation, Size, Start};

use super::{Driver, LAVAPIPE, in_own_process};
use crate::support::assert_fails;

fn life(side: u32) -> Builder {
    Simulation::builder().rule("B3/S23").size(Size::new(side, side)).start(Start::Soup(0.4))
}

#[test]
fn auto_takes_the_gpu_only_where_that_is_faster() {
    let driver = Driver::over(LAVAPIPE);
    let choice = |options: &str| {
        let (report, said) = driver.run(&format!("--start soup:0.4 --steps 3 {options}"));
        assert_eq!(said, "", "{options}");
        report["backend"].as_str().unwrap().to_owned()
    };
    for options in [
        "--size 64",
        "--size 512",
        "--size 2048 --stats a.csv",
        "--size 2048 --until repeat",
        "--rule B3/S23:K1024*,1024",
    ] {
        assert_eq!(choice(options), "cpu", "{options}");
    }
    assert_eq!(driver.devices_opened(), 0);
    for options in ["--size 1024", "--size 2048 --stats b.csv --stats-every 100", "--size 64 --adapter llvm"]
    {
        assert_eq!(choice(options), "gpu", "{options}");
    }
    let survey = driver.output("survey --rule Life --size 32 --seeds 1..20 --steps 10");
    assert!(String::from_utf8_lossy(&survey.stderr).contains(" s on llvmpipe"));
}

#[test]
fn auto_compiles_the_kernels_before_it_commits_to_the_gpu() {
    let (_, log) = Driver::over(LAVAPIPE).run("--rule Life --size 1024 --steps 1 --verbose");
    let place = |text: &str| log.find(text).unwrap_or_else(|| panic!("no `{text}` in {log}"));
    assert!(place("compiling the kernel `cooperative`") < place("steps on gpu"), "{log}");
}

#[test]
fn a_field_past_the_memory_budget_is_refused_or_left_to_the_cpu() {
    let driver = Driver::over(LAVAPIPE).with("BUDGET_MIB", 3);
    let large = "--rule Life --size 32768 --start one --steps 0";
    assert_fails(&driver.output(&format!("run {large} --backend gpu")), 2, "is out of memory");
    let (report, said) = driver.run(large);
    assert!(report["backend"] == "cpu" && said.contains("is out of memory"), "{said}");
    assert_eq!(driver.run("--rule Life --size 1024 --steps 5 --back 2").0["backend"], "gpu");
}

#[test]
fn many_simulations_share_one_device() {
    let devices = in_own_process(|| {
        let on = |builder: Builder| {
            builder.build().and_then(|mut run| run.advance(1).map(|()| run.backend())).unwrap()
        };
        assert!((0..1000).all(|seed| on(life(32).seed(seed)) == Backend::Cpu));
        std::thread::scope(|scope| {
            for builder in [life(1024), life(1000), life(32).backend(Backend::Gpu), life(32).adapter("llvm")]
            {
                scope.spawn(|| assert_eq!(on(builder), Backend::Gpu));
            }
        });
    });
    assert!(devices.is_none_or(|devices| devices == 1), "{devices:?}");
}

#[test]
fn a_field_that_is_read_at_every_step_moves_to_the_cpu_and_back() {
    in_own_process(|| {
        let mut runs = [Backend::Auto, Backend::Cpu]
            .map(|backend| life(1024).start(Start::Disc(6)).backend(backend).build().unwrap());
        let mut both = |act: &dyn Fn(&mut Simulation) -> pulsefield::Result<()>| {
            runs.iter_mut().try_for_each(act).unwrap();
            assert_eq!(runs[0].digest(), runs[1].digest());
            runs[0].backend()
        };
        assert_eq!(both(&|run| run.advance(120)), Backend::Gpu);
        assert_eq!(both(&|run| (0..250).try_for_each(|_| run.advance(1))), Backend::Cpu);
        both(&|run| run.set_cells([(Place::new(0, 3, 3), Cell::new(1))]));
        // The checkpoints lie on both processors.
        for step in [110, 369, 370] {
            both(&|run| run.seek(step, |_| std::ops::ControlFlow::Continue(())));
        }
        assert_eq!(both(&|run| run.advance(1 << 20)), Backend::Gpu);
    });
}
