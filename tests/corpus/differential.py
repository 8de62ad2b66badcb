#!/usr/bin/python3
"""Run the corpus's kernels as lanec compiles them and as llc -O2 does, on the same seeded inputs, and compare.

Integers must be equal. Floats may differ by TOLERANCE, relative to the larger of the expected value and the median
magnitude of what the kernel stored in that buffer. A kernel counts as compared only if it stores something other
than NaN, for at least one seed. A fault is a failure, in llc's code too. For hashcat and rocprim the answers are
known, and both compilers' code must give them.
"""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import hashcat_inputs
import kernel_inputs
import rocprim_inputs
from harness import corpus, runner
from harness.code_object import CodeObject
from harness.runner import FAILED, Result
from harness.simulator import simulate
from harness.tools import Failure

# By the size of the float. The IR lets a compiler choose where to fuse a multiply and an add, and how to divide.
TOLERANCE = {2: 1e-2, 4: 1e-4, 8: 1e-11}
# These kernels store float4s of which their source leaves some channels uninitialized.
UNDEFINED_CHANNELS = {
    "border_interpolate": [3],
    "filmic_inpaint_noise": [3],
    "gauss_expand": [1, 2, 3],
    "gauss_reduce": [1, 2, 3],
    "inpaint_mask": [3],
    "laplacian_assemble": [1, 2, 3],
    "lowlight": [3],
    "passthrough_monochrome": [3],
    "ppg_demosaic_green": [0, 2, 3],
    "retouch_image_lab2rgb": [3],
    "retouch_image_rgb2lab": [3],
}
REQUIRED_SHARE = 0.9
IDENTICAL, CLOSE, NOT_COMPARED, EMPTY = "identical", "within tolerance", "not compared", "empty"


def bits(array):
    return array.view(f"u{array.itemsize}")


def stored_elements(before, after):
    return after[bits(before) != bits(after)]


def acceptable(before, expected, actual):
    same = bits(expected) == bits(actual)
    if expected.dtype.kind != "f":
        return same
    stored = stored_elements(before, expected)
    magnitudes = abs(stored[np.isfinite(stored)].astype(np.float64))
    scale = np.maximum(abs(expected.astype(np.float64)), np.median(magnitudes) if magnitudes.size else 0)
    close = np.isfinite(expected) & (abs(actual.astype(np.float64) - expected) <= TOLERANCE[expected.itemsize] * scale)
    # An integer stored in a buffer of floats looks like a subnormal.
    subnormal = (expected != 0) & (abs(expected) < np.finfo(expected.dtype).tiny)
    return same | (close & ~subnormal) | (np.isnan(expected) & np.isnan(actual))


def comparable(inputs, buffers):
    """The buffers as arrays, without what the kernel leaves undefined."""
    arrays = {at: np.frombuffer(buffers[at], element).copy() for at, element in inputs.element_types.items()}
    for array in arrays.values():
        for channel in UNDEFINED_CHANNELS.get(inputs.launch.kernel, []):
            array[channel::4] = 0
    for position, mask in inputs.defined_bits.items():
        arrays[position] &= arrays[position].dtype.type(mask)
    for position, length in inputs.unordered.items():
        records = arrays[position].reshape(-1, length)
        arrays[position] = records[np.lexsort(records.T)].ravel()
    return arrays


def results(workspace, code_object, inputs):
    arrays = comparable(inputs, simulate(workspace, code_object, inputs.launch))
    for position, answer in inputs.answers.items():
        wrong = np.flatnonzero(arrays[position] != answer)
        if wrong.size:
            raise Failure(
                f"argument {position} has {wrong.size} wrong of {answer.size}; element {wrong[0]} is "
                f"{arrays[position][wrong[0]]!r}, and the answer is {answer[wrong[0]]!r}"
            )
    return arrays


def compare_once(workspace, reference, candidate, inputs):
    """Return a status and a detail for one launch, or raise Failure."""
    try:
        expected = results(workspace, reference, inputs)
    except Failure as failure:
        raise Failure(f"llc's code: {failure}") from None
    before = comparable(inputs, {position: inputs.launch.arguments[position].data for position in expected})
    actual = results(workspace, candidate, inputs)
    for position in expected:
        wrong = np.flatnonzero(~acceptable(before[position], expected[position], actual[position]))
        if wrong.size:
            raise Failure(
                f"argument {position} has {wrong.size} wrong elements; element {wrong[0]} is "
                f"{actual[position][wrong[0]]!r}, and llc's is {expected[position][wrong[0]]!r}"
            )
    if all(np.isnan(stored_elements(before[position], expected[position])).all() for position in expected):
        return NOT_COMPARED, "it stores nothing, or only NaN"
    identical = all(np.array_equal(actual[position], expected[position], equal_nan=True) for position in expected)
    return IDENTICAL if identical else CLOSE, ""


def make_inputs(workspace, module, described, kernel, seed):
    """A launch of the kernel, or None if its body is empty."""
    if module.parent.name == "hashcat":
        return hashcat_inputs.make_inputs(kernel, seed)
    if module.parent.name == "rocprim":
        demangled = workspace.run("llvm-cxxfilt-22", kernel)
        return rocprim_inputs.make_inputs(kernel, demangled, workspace.target.wave_size, seed)
    source = kernel_inputs.read_source(module.with_suffix(".cl"))
    fast_math = "-cl-fast-relaxed-math" in corpus.SUITES[module.parent.name]["flags"]
    return kernel_inputs.make_inputs(kernel, described.explicit_arguments(kernel), source, seed, fast_math)


def check(options, workspace, case):
    np.seterr(all="ignore")
    reference = workspace.compile("llc", case.subject)
    candidate = workspace.compile(options.compiler, case.subject)
    described = CodeObject(reference)
    for kernel in described.kernels:
        if not runner.wants_part(options, kernel):
            continue
        outcomes = {}
        for seed in range(options.seeds):
            inputs = make_inputs(workspace, case.subject, described, kernel, seed)
            if not inputs:
                outcomes[EMPTY] = "its source has no statement"
                break
            try:
                status, detail = compare_once(workspace, reference, candidate, inputs)
            except Failure as failure:
                outcomes[FAILED] = f"seed {seed}: {failure}"
                break
            outcomes[status] = detail
        status = next(status for status in (FAILED, CLOSE, IDENTICAL, NOT_COMPARED, EMPTY) if status in outcomes)
        yield Result(f"{case.name}/{kernel}", status, outcomes[status] or outcomes.get(NOT_COMPARED, ""))


def main():
    parser = runner.make_parser(__doc__)
    corpus.add_options(parser, ["darktable", "darktable-buffers", "clpeak", "pyopencl", "hashcat", "rocprim"])
    parser.add_argument("--seeds", type=int, default=3, metavar="N", help="launches of each kernel")
    options = runner.parse_options(parser)
    counts = runner.run_cases(
        options, corpus.cases(options), check, lambda case: [*corpus.suite_option(case), f"--seeds={options.seeds}"]
    )
    for mcpu, statuses in counts.items():
        if statuses[NOT_COMPARED] > (1 - REQUIRED_SHARE) * statuses.total():
            print(f"{mcpu}: fewer than {REQUIRED_SHARE:.0%} of the kernels were compared; -v says why")
            return 1
    return runner.exit_status(counts)


if __name__ == "__main__":
    sys.exit(main())
