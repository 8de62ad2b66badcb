#!/usr/bin/python3
"""Run the corpus's tests on every chip: the rows of STEPS, one target after another.

Results are remembered by the content of the objects, so a second run only checks what has changed or failed.
"""

import argparse
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from harness.corpus import SUITES
from harness.targets import GENERIC_TARGETS, MAIN_CHIPS, Target
from harness.tools import ROOT

ONE_OF_EACH_FAMILY = ["gfx900", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"]
WAVE64 = ["gfx1010+wave64", "gfx1030+wave64", "gfx1100+wave64", "gfx1201+wave64"]
OTHER_MODES = ["gfx900+xnack", "gfx942+xnack+sramecc", "gfx1010+xnack", "gfx1100+cumode", "gfx1201+cumode"]
OTHER_REGISTER_FILES = ["gfx1102", "gfx1150"]
SAMPLED = [chip for chip in MAIN_CHIPS if chip not in ONE_OF_EACH_FAMILY]
SAMPLED += GENERIC_TARGETS + WAVE64 + OTHER_MODES + OTHER_REGISTER_FILES
TRITON_CHIPS = [chip for chip in MAIN_CHIPS if chip not in ("gfx900", "gfx906")]


@dataclass(frozen=True)
class Step:
    name: str
    targets: list
    harness: str
    arguments: tuple = ()
    flags: str = ""  # For lanec.
    quick: bool = False
    remembers: bool = True
    suites: tuple = tuple(SUITES)  # Those that it needs.


STEPS = [
    Step("round-trip", MAIN_CHIPS, "corpus/conformance.py", ("/assembly",)),
    Step("form", MAIN_CHIPS, "corpus/conformance.py", ("/descriptors|metadata|loader",), quick=True),
    Step("piglit", ONE_OF_EACH_FAMILY, "corpus/piglit.py", suites=("piglit",)),
    Step("piglit-quick", SAMPLED, "corpus/piglit.py", suites=("piglit",), quick=True),
    Step(
        "few-registers",
        ONE_OF_EACH_FAMILY,
        "corpus/piglit.py",
        suites=("piglit",),
        flags="--register-cap=8",
        quick=True,
    ),
    Step(
        "short-branches",
        ONE_OF_EACH_FAMILY,
        "corpus/piglit.py",
        suites=("piglit",),
        flags="--branch-bits=5",
        quick=True,
    ),
    Step("triton", TRITON_CHIPS, "triton/against_numpy.py", suites=("triton",)),
    Step("runtime", MAIN_CHIPS, "corpus/runtime.py", suites=(), remembers=False),
    Step("differential", ONE_OF_EACH_FAMILY, "corpus/differential.py", ("--seeds=1",)),
]


def build_corpus(options, step, target):
    suites = [f"--only={suite}" for suite in step.suites]
    command = [ROOT / "bench/corpus/build.py", f"--mcpu={Target.parse(target).corpus_name}", *suites, *options.jobs]
    return subprocess.run([*command, *["--quick"] * step.quick], stdout=subprocess.DEVNULL).returncode == 0


def run_step(options, step, target):
    """Print one line, and return whether the step passed."""
    command = [ROOT / "tests" / step.harness, *step.arguments, f"--mcpu={target}", f"--flags=--verify {step.flags}"]
    command += ["--remember"] * step.remembers + ["--quick"] * step.quick
    command += [*options.jobs, *(f"--bin={folder}" for folder in options.bin)]
    log, start = options.logs / f"{target}.{step.name}.log", time.monotonic()
    with log.open("w") as output:
        passed = subprocess.run(command, stdout=output, stderr=subprocess.STDOUT).returncode == 0
    summary = log.read_text().splitlines()[-1].removeprefix(f"{target}: ")
    line = f"{'ok' if passed else 'FAIL':5}{target:21}{step.name:15}{time.monotonic() - start:4.0f} s  {summary}"
    print(line if passed else f"{line}; see {log}", flush=True)
    return passed


def main():
    targets = list(dict.fromkeys(target for step in STEPS for target in step.targets))
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--mcpu", action="append", choices=targets, metavar="TARGET", help=f"repeatable: {', '.join(targets)}")
    add("--step", action="append", choices=[step.name for step in STEPS], help="repeatable")
    add("--bin", action="append", default=[], metavar="DIR", help="where lanec and lanec-run are (repeatable)")
    add("--logs", type=Path, default=ROOT / "build/matrix", metavar="DIR", help="where each step's output goes")
    add("-j", dest="jobs", type=lambda count: ["-j", count], default=[], metavar="N", help="parallel jobs")
    options = parser.parse_args()
    options.logs.mkdir(parents=True, exist_ok=True)
    outcomes = [
        (not step.suites or build_corpus(options, step, target)) and run_step(options, step, target)
        for target in options.mcpu or targets
        for step in STEPS
        if target in step.targets and step.name in (options.step or [step.name])
    ]
    print(f"{sum(outcomes)} of {len(outcomes)} steps passed")
    return 0 if outcomes and all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
