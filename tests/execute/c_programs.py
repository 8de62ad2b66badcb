#!/usr/bin/python3
"""Run the C programs of programs/, as clang leaves them at -O0 and at -O2, and compare with the host."""

import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import host
from harness import runner
from harness.runner import Case
from harness.tools import TRIPLE

PROGRAMS = Path(__file__).resolve().parent / "programs"
C_FLAGS = ["-ffreestanding", "-ffp-contract=off", "-fno-math-errno", "-w"]
GROUPS, GROUP_SIZE, ROW_BYTES = 2, 70, 256


def check(options, workspace, case):
    data = random.Random(case.name)
    out, given, table = (data.randbytes(GROUPS * GROUP_SIZE * ROW_BYTES) for _ in range(3))
    run = host.Run("program", GROUPS, GROUP_SIZE, out, given, table)
    # The cache knows a program by its text, so that must take in the header.
    source = workspace.write("host.c", workspace.run("clang-22", *C_FLAGS, "-E", case.subject))
    expected = host.run_on_host(workspace, host.link_for_host(workspace, source, *C_FLAGS), run)

    def test(level):
        module = workspace.folder / f"{level}.ll"
        target = [f"--target={TRIPLE}", f"-mcpu={case.mcpu}", "-nogpulib"]
        workspace.run("clang-22", *target, *C_FLAGS, f"-{level}", "-S", "-emit-llvm", case.subject, "-o", module)
        host.require_same(
            host.run_on_simulator(workspace, workspace.compile(options.compiler, module), run), expected, run
        )

    for level in ("O0", "O2"):
        if runner.wants_part(options, level):
            yield runner.attempt(f"{case.name}/{level}", lambda level=level: test(level))


def main():
    options = runner.parse_options(runner.make_parser(__doc__))
    options.programs = options.programs.with_flags("--verify")
    cases = [Case(source.stem, mcpu, source) for source in sorted(PROGRAMS.glob("*.c")) for mcpu in options.mcpu]
    return runner.exit_status(runner.run_cases(options, cases, check))


if __name__ == "__main__":
    sys.exit(main())
