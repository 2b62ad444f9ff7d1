"""The package on a driver that pretends to be a GPU, each time in an interpreter of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).parents[2] / "tests/suite/drivers/pretend.c"


def devices_opened(folder: Path, program: str, **variables: str) -> int:
    library, manifest, log = folder / "pretend.so", folder / "driver.json", folder / "devices"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, SOURCE], check=True)
    driver = {"library_path": str(library), "api_version": "1.3.0"}
    manifest.write_text(json.dumps({"file_format_version": "1.0.0", "ICD": driver}))
    log.touch()
    pretence = {"VK_DRIVER_FILES": str(manifest), "REAL_DRIVER": "libvulkan_lvp.so", "DEVICE_LOG": str(log)}
    subprocess.run([sys.executable, "-c", program], env=os.environ | pretence | variables, check=True)
    return len(log.read_text().splitlines())


def test_a_thousand_simulations_open_one_device(tmp_path: Path) -> None:
    program = """
from pulsefield import Simulation
for seed in range(1000):
    asked = "gpu" if seed % 10 == 0 else "auto"
    life = Simulation(rule="Life", size=32, seed=seed, backend=asked)
    life.advance(1)
    assert life.backend == asked.replace("auto", "cpu")
"""
    assert devices_opened(tmp_path, program) == 1


def test_a_run_outlives_its_device_with_a_warning(tmp_path: Path) -> None:
    program = """
import pytest
from pulsefield import Simulation
auto, cpu = (Simulation(rule="Life", size=600, start="disc:30", backend=backend) for backend in ["auto", "cpu"])
with pytest.warns(RuntimeWarning, match="was lost; going on from step 0, on a new device"):
    for _ in range(20):
        auto.advance(30)
cpu.advance(600)
assert (auto.backend, auto.digest()) == ("gpu", cpu.digest())
"""
    assert devices_opened(tmp_path, program, LOSSES="1", LOST_AT="20") == 2
