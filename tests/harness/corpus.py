"""Finding the modules that bench/corpus/build.py has built."""

import argparse
import json
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness.runner import Case, Options
from harness.targets import Target
from harness.tools import ROOT

SUITES = {suite["name"]: suite for suite in json.loads((ROOT / "bench/corpus/suites.json").read_text())}


def add_options(parser: argparse.ArgumentParser, suites: Sequence[str]) -> None:
    add = parser.add_argument
    add("--corpus", type=Path, default=Path.home() / ".cache/amdgpu-corpus", metavar="DIR", help="the built corpus")
    add("--quick", action="store_true", help="only the sample of each suite that build.py --quick builds")
    add("--remember", action="store_true", help="reuse a pass if the code, the simulator and the harness are the same")
    parser.set_defaults(suite=None, default_suites=suites, filetypes=["hsaco"])
    if len(suites) > 1:
        add("--suite", action="append", choices=SUITES, help=f"repeatable; default: {', '.join(suites)}")


def cases(options: Options) -> Iterator[Case]:
    """A case for each module on each chip. Its subject is the bitcode file, whose folder is named for the suite."""
    for mcpu in options.mcpu:
        for suite in options.suite or options.default_suites:
            folder = options.corpus.resolve() / Target.parse(mcpu).corpus_name / suite
            if not folder.is_dir():
                sys.exit(f"{folder} is missing; run bench/corpus/build.py --mcpu {mcpu} --only {suite}")
            for module in sorted(folder.glob("*.bc")):
                if not options.quick or re.fullmatch(SUITES[suite]["quick"], module.stem):
                    yield Case(module.stem, mcpu, module, SUITES[suite].get("code_generator_flags", ()))


def suite_option(case: Case) -> list[str]:
    return ["--suite", case.subject.parent.name]
