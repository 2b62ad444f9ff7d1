//! The program under Vulkan's validation layer, which finds what one driver forgives and another does not.

use crate::support::{pulsefield, words};

#[test]
fn the_validation_layer_finds_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for command in [
        "run --backend gpu --size 600 --nova 0 --steps 120 --back 30 --json",
        "run telegraph --backend gpu --steps 40 --back 3 --json",
        "run forest-fire --backend gpu --steps 3 --json",
        "run life --backend gpu --until repeat --steps 5",
        "run bugs --backend gpu --steps 3",
        "run --rule R20,C3,S,B9,NN --backend gpu --size 100 --steps 2",
        "survey --rule B3/S23 --backend gpu --size 32 --steps 4 --seeds 1..2",
        "survey --backend gpu --size 32 --steps 4 --seeds 1..2",
        "bench hardware-plan --backend gpu",
        "record portal --steps 60 --every 30 --resolution 320x200 --out frames/%d.png",
        "record --size 300 --steps 4 --torus --resolution 320x200 --out poster.png",
        "record portal --steps 12 --every 6 --look trails --glow 0.5 --backend gpu --resolution 320x200 --out a.y4m",
        "record --size 600 --steps 4 --look age --resolution 64 --out poster.png",
        "record --rule B2/S34H --size 20 --steps 4 --look age --resolution 320x200 --out poster.png",
        "record --rule Langtons-Ant --size 9 --steps 4 --resolution 200 --out poster.png",
        "record chase --steps 80 --backend gpu --resolution 640x360 --out poster.png",
    ] {
        let mut program = pulsefield(folder.path());
        program.env("WGPU_BACKEND", "vulkan").env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
        let output = program.env("VK_LOADER_DEBUG", "layer").args(words(command)).output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success(), "{command}: {text}");
        let is_inserted =
            |line: &str| line.contains("Insert instance layer") && line.contains("KHRONOS_validation");
        assert!(text.lines().any(is_inserted), "the validation layer is not installed: {text}");
        assert!(
            !text.contains("Validation Error") && !text.contains("Validation Warning"),
            "{command}: {text}"
        );
    }
}
