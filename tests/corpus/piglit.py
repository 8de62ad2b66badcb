#!/usr/bin/python3
"""Run piglit's OpenCL program tests on the simulator, against their own expected values.

piglit_known_failures.toml lists the tests that are known to fail, with the causes.
"""

import functools
import math
import re
import sys
import tomllib
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from harness import corpus, runner
from harness.runner import FAILED, PASSED, Result
from harness.simulator import Buffer, Image, Launch, by_value, simulate
from harness.tools import CommandFailure, Failure
from piglit_format import parse_sampler, parse_value, read_tests

KNOWN_FAILURES = tomllib.loads(Path(__file__).with_name("piglit_known_failures.toml").read_text())["failure"]
MAX_WORKGROUP_SIZE = 256
UNWRITTEN_BYTE = b"\xcd"


def choose_local_size(global_size):
    """The largest workgroup that divides the grid, as a runtime would choose."""
    sizes = []
    for extent in global_size:
        room = MAX_WORKGROUP_SIZE // math.prod(sizes)
        sizes.append(max(size for size in range(1, room + 1) if extent % size == 0))
    return sizes


def make_buffer(value, data):
    if not value.settings:
        return Buffer(data)
    kind, width, height, order, channel_type = (
        value.settings[f"image_{key}"] for key in ("type", "width", "height", "channel_order", "channel_data_type")
    )
    return Image(data, f"image{kind}", [int(width), int(height)], order, channel_type)


def make_argument(description, expected):
    if description is None:
        return make_buffer(expected, UNWRITTEN_BYTE * expected.size)
    if description.startswith("sampler"):
        return parse_sampler(description)
    given = parse_value(description)
    if not given.is_buffer:
        return by_value(given.to_bytes())
    # piglit sets an argument with a size and no data, which is how OpenCL asks for local memory.
    return f"local:{given.size}" if given.data is None else make_buffer(given, given.to_bytes())


def within_tolerance(actual, expected):
    if not expected.type.is_float:
        return abs(actual.astype(object) - expected.data.astype(object)) <= expected.tolerance
    with np.errstate(all="ignore"):
        unit = np.spacing(abs(expected.data)).astype(np.float64) if expected.in_ulps else 1
        close = abs(actual.astype(np.float64) - expected.data) <= expected.tolerance * unit
    return close | (actual == expected.data) | (np.isnan(actual) & np.isnan(expected.data))


def run_test(workspace, code_object, test):
    inputs = test.inputs
    outputs = {position: parse_value(text) for position, text in test.outputs.items()}
    arguments = [make_argument(inputs.get(position), outputs.get(position)) for position in sorted(inputs | outputs)]
    global_size = test.sizes("global_size") or [1]
    local_size = test.sizes("local_size") or choose_local_size(global_size)
    launch = Launch(test.keys["kernel_name"], global_size, local_size, arguments, test.sizes("global_offset"))
    buffers = simulate(workspace, code_object, launch)
    for position, expected in outputs.items():
        actual = expected.from_bytes(buffers[position])
        wrong = np.flatnonzero(~within_tolerance(actual, expected))
        if wrong.size:
            raise Failure(
                f"{launch.kernel}: argument {position} has {wrong.size} wrong of {actual.size}; element {wrong[0]} is "
                f"{actual.flat[wrong[0]]!r}, expected {expected.data.flat[wrong[0]]!r}"
            )


def find_known_failure(name, mcpu):
    for entry in KNOWN_FAILURES:
        if re.fullmatch(entry["tests"], name) and mcpu in entry.get("mcpu", [mcpu]):
            return entry
    return None


def judge(result, known, compiler, run_with):
    """Hold a listed test to what the list says of it."""
    if known.get("undefined") and result.status == PASSED:
        return result
    if result.status == PASSED:
        return Result(result.name, FAILED, "it passes, but is listed as a known failure")
    if compiler == "lanec" and run_with("llc").status == PASSED:
        return Result(result.name, FAILED, f"listed as a known failure, but llc's code passes: {result.detail}")
    return Result(result.name, "known to fail", f"{known['cause']} ({result.detail})")


def check(options, workspace, case):
    @functools.cache
    def compile_with(compiler):
        """The code object, or the error that took its place."""
        try:
            return workspace.compile(compiler, case.subject)
        except CommandFailure as failure:
            return failure

    def run_with(name, test, compiler):
        code_object = compile_with(compiler)
        if isinstance(code_object, Failure):
            return Result(name, FAILED, str(code_object))
        return runner.attempt(name, lambda: run_test(workspace, code_object, test))

    tests = {f"{case.name}/{t.name}": t for t in read_tests(case.subject) if runner.wants_part(options, t.name)}
    known = {name: find_known_failure(name, workspace.target.chip) for name in tests}
    compiled = compile_with(options.compiler)
    if isinstance(compiled, Failure) and (compiled.status != 1 or not any(known.values())):
        raise compiled  # Reported once for the module. No entry of the list excuses a crash.
    for name, test in tests.items():
        if math.prod(test.sizes("local_size")) > MAX_WORKGROUP_SIZE:
            yield Result(name, "skipped", "piglit skips a test whose workgroup is too large for the device")
            continue
        result = run_with(name, test, options.compiler)
        if known[name]:
            result = judge(result, known[name], options.compiler, functools.partial(run_with, name, test))
        yield result


def main():
    parser = runner.make_parser(__doc__)
    corpus.add_options(parser, ["piglit"])
    options = runner.parse_options(parser)
    return runner.exit_status(runner.run_cases(options, corpus.cases(options), check))


if __name__ == "__main__":
    sys.exit(main())
