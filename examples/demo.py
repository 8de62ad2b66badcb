#!/usr/bin/python3
"""Compile matmul.cl with lanec, run it on the simulator, and check the product against NumPy's."""

import argparse
import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from harness.timing import interleaved_cpu_seconds
from harness.tools import ROOT, TRIPLE, Word

SIZE = 50
GRID = 64  # SIZE, rounded up to whole tiles.
TOLERANCE = 1e-5
TIMED_RUNS = 9


def show_and_run(*command: Word) -> None:
    print("$", shlex.join([Path(command[0]).name, *map(str, command[1:])]), flush=True)
    if subprocess.run(command).returncode != 0:
        sys.exit(1)


def run_and_check(simulator: Path) -> None:
    a, b = np.random.default_rng(0).random((2, SIZE, SIZE), np.float32)
    np.save("a.npy", a)
    np.save("b.npy", b)
    np.save("c.npy", np.zeros_like(a))
    grid = ["--global", f"{GRID},{GRID}", "--local", "16,16"]
    show_and_run(simulator, "matmul.hsaco", "matmul", *grid, "in:a.npy", "in:b.npy", "inout:c.npy", f"u32:{SIZE}")
    actual, expected = np.load("c.npy"), a.astype(np.float64) @ b
    error = np.max(abs(actual - expected) / expected)
    print(f"\nsimulated c[0, :4] = {actual[0, :4]}\nNumPy's   c[0, :4] = {expected[0, :4].astype(np.float32)}")
    if not error <= TOLERANCE:
        sys.exit(f"WRONG: the largest relative error is {error:.1e}")
    print(f"All {actual.size} elements are right (largest relative error {error:.1e}).")


def compare_times(lanec: Path, mcpu: str) -> None:
    options = ["-O2", f"-mcpu={mcpu}", "-filetype=obj", "matmul.bc", "-o", "matmul.o"]
    times = interleaved_cpu_seconds({"lanec": [lanec, *options], "llc": ["llc-22", *options]}, TIMED_RUNS)
    print(f"\nCPU time to compile: lanec {times['lanec'] * 1000:.1f} ms, llc {times['llc'] * 1000:.1f} ms", end="")
    print(f" ({times['llc'] / times['lanec']:.1f} times as long)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mcpu", default="gfx1100", metavar="CHIP")
    parser.add_argument("--bin", type=Path, default=ROOT / "build/release/bin", metavar="DIR")
    options = parser.parse_args()
    programs = options.bin.resolve()
    folder = ROOT / "build/demo"
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    print(f"In {folder}:")
    target = [f"--target={TRIPLE}", f"-mcpu={options.mcpu}", "-nogpulib", "-mllvm", "-amdgpu-internalize-symbols"]
    show_and_run("clang-22", *target, "-O3", "-c", "-emit-llvm", os.path.relpath(ROOT / "examples/matmul.cl"))
    show_and_run(programs / "lanec", "-filetype=hsaco", "matmul.bc", "-o", "matmul.hsaco")
    run_and_check(programs / "lanec-run")
    compare_times(programs / "lanec", options.mcpu)


if __name__ == "__main__":
    main()
