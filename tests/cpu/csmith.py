#!/usr/bin/python3
"""Random C programs from csmith, as clang leaves them at -O0 and -O2, must print the checksum of clang's own code."""

import os
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import count, islice
from pathlib import Path

from cpu_harness import TARGETS, Build, Case, cached, expect_output, make_parser, run_cases

# Unions and packed structs would make the checksum depend on the byte order and on misaligned pointers.
GENERATOR = ["csmith", "--no-unions", "--no-packed-struct", "--max-funcs", "6"]
FLAGS = ["-w", "-I/usr/include/csmith"]
REFERENCE_SECONDS = 0.05


def generate(seed: int) -> Path:
    command = [*GENERATOR, "--seed", str(seed)]
    with tempfile.TemporaryDirectory() as folder:  # csmith leaves a file where it runs.
        return cached(".c", command, "env", "-C", folder, *command, "-o")


def reference(source: Path, name: str) -> str:
    """The output on a target that has the same sizes of types; empty if the program runs for long."""
    remembered = source.with_suffix(f".{name}.txt")
    if not remembered.exists():
        with tempfile.TemporaryDirectory() as folder:
            build = Build(TARGETS[name], Path(folder), [])
            seconds = REFERENCE_SECONDS if name == "x86_64" else 20
            try:
                output = build.run([build.target.compile_with_clang(source, ["-O0", *FLAGS])], seconds=seconds)
            except TimeoutError:
                output = ""
        partial_file = remembered.with_suffix(f".{os.getpid()}")
        partial_file.write_text(output)
        partial_file.replace(remembered)
    return remembered.read_text()


def programs(start: int) -> Iterator[tuple[int, Path]]:
    for seed in count(start):
        source = generate(seed)
        if reference(source, "x86_64") and reference(source, "i686"):
            yield seed, source


def check(source: Path, level: str, build: Build) -> None:
    wanted = reference(source, "x86_64" if build.target.triple.startswith("x86_64") else "i686")
    expect_output(build.run([build.compile_c(source, [level, *FLAGS])]), wanted)


def main() -> int:
    parser = make_parser(__doc__)
    parser.add_argument("--start", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=300, help="of programs; seeds whose programs run long are skipped")
    options = parser.parse_args()
    cases = [
        Case(f"{seed}{level}", target, partial(check, source, level))
        for seed, source in islice(programs(options.start), options.count)
        for target in options.target or TARGETS
        for level in ("-O0", "-O2")
    ]
    return run_cases(options, cases)


if __name__ == "__main__":
    sys.exit(main())
