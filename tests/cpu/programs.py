#!/usr/bin/python3
"""The C programs of programs/ must print what clang's own code prints, and a collector must find every root."""

import re
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from cpu_harness import (
    SPARC_WITH_GLIBC,
    TARGETS,
    VARIANTS,
    Build,
    Case,
    expect_output,
    make_parser,
    run_cases,
    run_tool,
)

PROGRAMS = Path(__file__).resolve().parent / "programs"
FLAGS = [
    "-w",
    "-fwrapv",
    "-fno-math-errno",
    "-ffp-contract=off",
    "-fasynchronous-unwind-tables",
    "-idirafter/usr/include",
]
ANYWHERE = ["integers", "floats", "frames", "branches", "atomics"]
PORTABLE = ["frames", "branches", "atomics", "unwinding", "stb"]  # These print the same on every target.
WITH_GLIBC = ["unwinding", "stb"]

# Each program and each variant at least once.
QUICK = (
    r"^\w+/(erlang|ocaml|frames-O2|atomics-O0|unwinding-O2)|^mips/(stb-O0|branches-O0|integers-O0)|^i686/floats-O2"
    r"|pic/unwinding-O2|pointer/frames-O0|(r1|far|ut699|soft-float)/floats-O0"
)

ROOTS = """frame: 0
frame: 1 37
frame:
frame: 2 38
frame:
frame: 3 39
moved to 1037
moved to 1038
moved to 1039
"""


def with_glibc(build: Build) -> Build:
    if build.target.has_glibc:
        return build
    return replace(build, target=replace(build.target, emulator=SPARC_WITH_GLIBC.emulator, has_glibc=True))


def check_program(name: str, level: str, build: Build) -> None:
    source = PROGRAMS / f"{name}.c"
    plain = next(target for target in TARGETS.values() if target.triple == build.target.triple)
    peer = with_glibc(replace(build, target=TARGETS["x86_64"] if name in PORTABLE else plain))
    wanted = peer.run([peer.target.compile_with_clang(source, ["-O0", "-DREFERENCE", *FLAGS])])
    build = with_glibc(build) if name in WITH_GLIBC else build
    expect_output(build.run([build.compile_c(source, [level, *FLAGS])]), wanted)


def check_collector(collector: str, build: Build) -> None:
    ir = build.folder / "collected.ll"
    ir.write_text((PROGRAMS / ir.name).read_text().replace("COLLECTOR", collector))
    code = build.compile(ir, f"-mtriple={build.target.triple}")
    if collector == "erlang":  # Erlang's loader reads the table from the file, and this program from memory.
        renaming = ["--rename-section", ".note.gc=table,alloc,data"]
        run_tool("llvm-objcopy-22", *renaming, code)
    walker = build.target.compile_with_clang(PROGRAMS / "collector.c", ["-O1", f"-D{collector.upper()}"])
    expect_output(build.run([code, walker]), ROOTS)


def is_possible(case: Case) -> bool:
    """Debian's library is for hard float."""
    return "soft-float" not in case.target or not case.name.startswith(tuple(WITH_GLIBC))


def main() -> int:
    parser = make_parser(__doc__)
    parser.add_argument("filter", nargs="?", default="", help="a regular expression that TARGET/CASE must contain")
    parser.add_argument("--quick", action="store_true", help="run a sample")
    options = parser.parse_args()
    pattern = QUICK if options.quick else options.filter
    cases = []
    for target in options.target or VARIANTS:
        for name in ANYWHERE + WITH_GLIBC:
            cases += [Case(f"{name}{level}", target, partial(check_program, name, level)) for level in ("-O0", "-O2")]
        cases += [Case(name, target, partial(check_collector, name)) for name in ("erlang", "ocaml")]
    chosen = [case for case in cases if is_possible(case) and re.search(pattern, f"{case.target}/{case.name}")]
    return run_cases(options, chosen)


if __name__ == "__main__":
    sys.exit(main())
