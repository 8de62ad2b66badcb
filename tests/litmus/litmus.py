#!/usr/bin/python3
"""Run litmus tests of the memory model with the simulator's weak memory. No seed may give a forbidden result.

With --deletions, check the tests themselves: take one cache control, cache bit or ordering wait out of the compiled
code, and expect some test to fail. deletion_exceptions.toml lists the kinds for which none can.
"""

import re
import sys
import tomllib
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from deletions import all_deletions
from harness import runner
from harness.runner import FAILED, PASSED, Case, Result
from harness.tools import TRIPLE, CommandFailure, Failure
from programs import INSTANCE_BYTES, PARTY_SIZE, VARIABLE_BYTES, VARIABLES, all_tests

EXCEPTIONS = tomllib.loads(Path(__file__).with_name("deletion_exceptions.toml").read_text())["exception"]
TESTS = {test.name: test for test in all_tests()}
INSTANCES = 48
MAX_INSTRUCTIONS = 2_000_000


class ForbiddenResult(Failure):
    pass


def run_seeds(workspace, code_object, test, seeds):
    for seed in range(seeds):
        workspace.run(
            *[workspace.programs.find("lanec-run"), code_object.name, "litmus", f"--weak-memory={seed}"],
            *[f"--global={INSTANCES * test.parties * PARTY_SIZE}", f"--local={test.group_size}"],
            *[f"--max-instructions={MAX_INSTRUCTIONS}", f"out:{INSTANCES * INSTANCE_BYTES}:memory", "u32:1"],
        )
        memory = np.fromfile(workspace.folder / "memory", np.uint32)[:: VARIABLE_BYTES // 4]
        for instance in memory.reshape(INSTANCES, len(VARIABLES)).tolist():
            values = dict(zip(VARIABLES, instance, strict=True))
            if test.is_forbidden(values):
                raise ForbiddenResult(f"seed {seed} gives the forbidden result {values}")


def check_test(options, workspace, case):
    test = TESTS[case.name]
    code_object = workspace.compile(options.compiler, workspace.write("litmus.ll", test.text))
    yield runner.attempt(case.name, lambda: run_seeds(workspace, code_object, test, options.seeds))


def assemble(workspace, lines):
    workspace.write("weakened.s", "\n".join(lines))
    target = [f"-triple={TRIPLE}", f"-mcpu={workspace.mcpu}"]
    workspace.run("llvm-mc-22", *target, "-filetype=obj", "weakened.s", "-o", "weakened.o")
    workspace.run("ld.lld-22", "-shared", "weakened.o", "-o", "weakened.hsaco")
    return workspace.folder / "weakened.hsaco"


def is_noticed(options, workspace, test, deletion):
    """Whether the test fails or hangs. None if the instruction only guards a register."""
    for lines in deletion.choices:
        code_object = assemble(workspace, lines)
        try:
            run_seeds(workspace, code_object, test, options.seeds)
        except ForbiddenResult:
            return True
        except CommandFailure as failure:
            if "missing wait" in str(failure):
                continue
            if "reached the limit" not in str(failure):
                raise
            return True
        return False
    return None


def judge(kind, mcpu, noticed_by):
    name = f"deletions/{kind}"
    if noticed_by:
        return Result(name, PASSED, f"{noticed_by} fails")
    for entry in EXCEPTIONS:
        if re.fullmatch(entry["kinds"], kind) and mcpu in entry.get("mcpu", [mcpu]):
            return Result(name, "excepted", entry["cause"])
    return Result(name, FAILED, "no test fails without it")


def check_deletions(options, workspace, _):
    noticed_by = {}
    for test in TESTS.values():
        assembly = workspace.compile(options.compiler, workspace.write("litmus.ll", test.text), "asm").read_text()
        for deletion in all_deletions(assembly):
            if noticed_by.get(deletion.kind) or not runner.wants_part(options, deletion.kind):
                continue
            noticed = is_noticed(options, workspace, test, deletion)
            if noticed is not None:
                noticed_by[deletion.kind] = test.name if noticed else None
    return [judge(kind, workspace.mcpu, noticed_by[kind]) for kind in sorted(noticed_by)]


def main():
    parser = runner.make_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=20, metavar="N", help="runs of each test")
    parser.add_argument("--deletions", action="store_true", help="run the deletion experiment")
    options = runner.parse_options(parser)
    names, check = (["deletions"], check_deletions) if options.deletions else (TESTS, check_test)
    cases = [Case(name, mcpu, None) for mcpu in options.mcpu for name in names]
    more = [f"--seeds={options.seeds}", *["--deletions"] * options.deletions]
    return runner.exit_status(runner.run_cases(options, cases, check, lambda _: more))


if __name__ == "__main__":
    sys.exit(main())
