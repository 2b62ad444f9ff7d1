"""Times long runs of Life beside the tile engine of Adam P. Goucher's lifelib, each on one thread.

Usage: python python/benchmarks/lifelib_tiles.py

It needs `pip install python-lifelib` and a C++ compiler. That package has its tile engine only as C++ headers.
"""

import importlib.util
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

import pulsefield

RUNS = 3
DENSE_STEPS = 1500

# It reads a byte for each cell, and prints the seconds and the population after each stretch of steps.
DRIVER = """
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include "upattern.h"

int main(int count, char **arguments) {
#ifdef __AVX512F__
    using Tiles = apg::upattern<apg::VTile44, 28, 44>;
#else
    using Tiles = apg::upattern<apg::VTile28, 28, 28>;
#endif
    int width = atoi(arguments[1]), height = atoi(arguments[2]);
    static Tiles torus(width, height), plane;
    Tiles *field = std::string(arguments[3]) == "torus" ? &torus : &plane;
    std::vector<apg::bitworld> cells(1);
    for (int index = 0; index < width * height; index++) {
        if (getchar() == 1) cells[0].setcell(index % width, index / width, true);
    }
    field->insertPattern(cells);
    for (int stretch = 4; stretch < count; stretch++) {
        auto began = std::chrono::steady_clock::now();
        field->advance(0, 0, atoi(arguments[stretch]));
        std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
        printf("%f %d\\n", taken.count(), field->totalPopulation());
    }
}
"""


class Row(NamedTuple):
    """A soup, and the stretches of steps that are timed one after another."""

    size: tuple[int, int]
    edges: str
    stretches: list[int]


class Stretch(NamedTuple):
    seconds: float
    population: int


# These are the runs of `pulsefield bench long-runs`, but the torus is lower, so that it is an even number of
# either of lifelib's tiles.
ROWS = [
    Row((3584, 2464), "torus", [32768, 8192]),
    Row((4096, 4096), "open", [4096]),
    Row((1024, 1024), "open", [32768]),
]


def compile_driver(folder: Path) -> Path:
    package = importlib.util.find_spec("lifelib")
    if package is None or package.origin is None:
        sys.exit("this needs lifelib: pip install python-lifelib")
    driver, headers = folder / "driver", Path(package.origin).parent
    command = ["c++", "-O3", "-march=native", "-w", f"-I{headers}", "-o", str(driver), "-x", "c++", "-"]
    subprocess.run(command, input=DRIVER, text=True, check=True)
    return driver


def soup(row: Row, edges: str, skip: bool = True) -> pulsefield.Simulation:
    backend = "auto" if skip else "cpu"
    return pulsefield.Simulation(
        rule="B3/S23", start="soup:0.35", size=row.size, edges=edges, backend=backend, skip=skip, history=0
    )


def timed(run: pulsefield.Simulation, steps: int) -> Stretch:
    began = time.perf_counter()
    run.advance(steps)
    return Stretch(time.perf_counter() - began, run.counts()["population"])


def with_lifelib(driver: Path, row: Row) -> list[Stretch]:
    cells = np.asarray(soup(row, "torus").cells(), dtype=np.uint8).tobytes()
    command = [str(part) for part in [driver, *row.size, row.edges, *row.stretches]]
    lines = subprocess.run(command, input=cells, capture_output=True, check=True).stdout.splitlines()
    return [Stretch(float(seconds), int(population)) for seconds, population in map(bytes.split, lines)]


def compare(driver: Path, row: Row) -> None:
    # They take turns, so that a busy moment on the machine slows them alike.
    dense, ours, theirs = [], [], []
    for _ in range(RUNS):
        dense.append(timed(soup(row, "torus", skip=False), DENSE_STEPS).seconds / DENSE_STEPS)
        run = soup(row, row.edges)
        ours.append([timed(run, steps) for steps in row.stretches])
        theirs.append(with_lifelib(driver, row))
    for index, steps in enumerate(row.stretches):
        # lifelib's torus begins with up to 0.5% fewer cells than it is given, so there the soups are only alike.
        if row.edges == "open" and len({turn[index].population for turn in ours + theirs}) > 1:
            sys.exit("the two disagree, so their times mean nothing")
        one, other = (statistics.median(turn[index].seconds for turn in turns) for turns in (ours, theirs))
        all_dense = statistics.median(dense) * steps
        print(
            f"{row.size[0]}x{row.size[1]} {row.edges}, {steps} steps: pulsefield {one * 1e3:.3f} ms and lifelib "
            f"{other * 1e3:.3f} ms, which are {all_dense / one:.2f} and {all_dense / other:.2f} times the dense speed"
        )


def main() -> None:
    # The threads are started by the first step.
    os.environ["RAYON_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        driver = compile_driver(Path(folder))
        for row in ROWS:
            compare(driver, row)


if __name__ == "__main__":
    main()
