"""Launches of rocPRIM's kernels as its host code would make them, each with the answer that NumPy gives.

The kernels are told apart by their demangled names, which also hold their block sizes. The last block is never full.
"""

import re
from dataclasses import dataclass

import numpy as np

from harness.simulator import Buffer, Launch, by_value
from kernel_inputs import Inputs

ELEMENTS = {"short": "i2", "int": "i4", "long": "i8", "unsigned long": "u8", "unsigned int": "u4", "float": "f4"}
FUNCTOR = np.uint8(0)  # An empty class.
INVALID_PREFIX = 0xFF
BLOCK = 256
SCAN_ITEMS, SELECT_ITEMS, REDUCE_ITEMS = 16 * BLOCK, 15 * BLOCK, 8 * BLOCK  # Per block, in the default configurations.
u32, u64 = np.uint32, np.uint64


@dataclass(frozen=True)
class Result:
    """A buffer that the kernel writes: what it must hold afterwards, and what it holds before."""

    answer: np.ndarray
    before: np.ndarray | None = None
    defined_bits: int | None = None  # Of each element.


@dataclass(frozen=True)
class Call:
    workgroups: int | tuple
    arguments: list  # Arrays are buffers, NumPy's scalars and bytes go by value, and None is a null pointer.
    workgroup: int = BLOCK
    dynamic_lds: int = 0


def keys(rng, dtype, count):
    """Any values of an integer type, a third of them repeats."""
    limits = np.iinfo(dtype)
    return rng.choice(rng.integers(limits.min, limits.max, count, dtype), count)


def sorted_runs(values, length, key=lambda run: run):
    runs = np.split(values, range(length, values.size, length))
    return np.concatenate([run[np.argsort(key(run), kind="stable")] for run in runs])


def digits(values, bit, bits):
    """Of signed keys, whose sign bit a radix sort inverts."""
    return (values.astype(np.int64) + (1 << 31)) >> bit & (1 << bits) - 1


def exclusive_sums(values, axis=0):
    return (values.cumsum(axis) - values).astype(u64)


def lookback_state(wave_size, blocks):
    """A flag and a value for each block, after a wave's worth of padding."""
    return np.array([INVALID_PREFIX] * wave_size + [0] * blocks, u64)


def transform(rng, _, items, source, target):
    values = rng.integers(0, 1 << 31, int(2.3 * BLOCK * items)).astype(ELEMENTS[source])
    return Call(3, [values, u64(values.size), Result(values.astype(ELEMENTS[target])), FUNCTOR])


def init_histogram(rng, _):
    return Call(2, [Result(np.zeros(300, u32)), u32(300)])


def histogram(rng, _, where):
    bins, lowest, rows, columns = 100, 20, 2, 5001
    samples = rng.integers(0, 256, (rows, columns), np.uint8)
    counts = np.histogram(samples, bins + 1, (lowest, lowest + 2 * bins + 2))[0][:bins].astype(u32)
    result = Result(counts, before=np.zeros(bins, u32))
    to_bin = u32([bins, lowest, lowest + 2 * bins, 1 << 31, 0, 0]).tobytes()  # The last three divide by two.
    if where == "global":
        return Call((3, rows), [samples, u32(columns), u32(columns), result, to_bin, u32(bins.bit_length())])
    sizes = map(u32, (columns, rows, columns, 1))
    return Call((2, rows), [samples, *sizes, result, to_bin, u32(bins)], dynamic_lds=4 * bins)


def merge_splits(values, run, tile):
    """For each tile of the merge of two runs, how many of the elements before it come from the first run."""
    from_first = np.argsort(values, kind="stable") < run
    return np.array([from_first[:start].sum() for start in range(0, values.size + tile, tile)], u32)


def merge_partition(rng, _, workgroup, tile):
    values = sorted_runs(keys(rng, np.int64, int(6.6 * tile)), 4 * tile)
    splits = merge_splits(values, 4 * tile, tile)
    return Call(1, [values, u32(values.size), u32(splits.size), Result(splits), FUNCTOR, u32(4 * tile)], workgroup)


def merge_by_path(rng, _, workgroup, items):
    tile = workgroup * items
    values = sorted_runs(keys(rng, np.int64, int(2.6 * tile)), 2 * tile)
    arguments = [values, Result(np.sort(values)), None, None, u32(values.size), u32(2 * tile), FUNCTOR]
    return Call(3, [*arguments, merge_splits(values, 2 * tile, tile)], workgroup)


def merge(rng, _):
    values = sorted_runs(keys(rng, np.int64, 1700), 512)
    return Call(7, [values, Result(sorted_runs(values, 1024)), None, None, u32(values.size), u32(512), FUNCTOR])


def block_sort(rng, _, items):
    values = keys(rng, np.int64, int(1.7 * BLOCK * items))
    return Call(2, [values, Result(sorted_runs(values, BLOCK * items)), None, None, u32(values.size), FUNCTOR])


def radix_block_sort(rng, _, workgroup, items):
    values, bit = keys(rng, np.int32, int(0.9 * workgroup * items)), rng.integers(0, 23)
    result = Result(sorted_runs(values, values.size, lambda run: digits(run, bit, 9)))
    return Call(1, [values, result, None, None, u32(values.size), u32(bit), u32(9)], workgroup)


def radix_merge(rng, _, workgroup, masked):
    key = (lambda run: run & 0xFFF0) if masked == "true" else (lambda run: run)
    values = sorted_runs(keys(rng, np.int32, int(1.7 * workgroup)), workgroup, key)
    arguments = [values, Result(sorted_runs(values, values.size, key)), None, None, u64(values.size), u32(workgroup)]
    return Call(2, [*arguments, u32(0xFFF0) if masked == "true" else FUNCTOR], workgroup)


def radix_pass(rng, _, stage, items, bits):
    """Two batches: one of two blocks, and one of a block that isn't full."""
    values, bit = keys(rng, np.int32, int(2.4 * BLOCK * items)), 32 - bits
    batches = np.split(digits(values, bit, bits), [2 * BLOCK * items])
    counts = np.array([np.bincount(batch, minlength=1 << bits) for batch in batches], u64)
    shape = list(map(u32, (bit, bits, 2, 1)))
    if stage == "fill_digit_counts":
        return Call(2, [values, u64(values.size), Result(counts), *shape])
    result = Result(sorted_runs(values, values.size, lambda run: digits(run, bit, bits)))
    starts = [exclusive_sums(counts), exclusive_sums(counts.sum(0))]
    return Call(2, [values, result, None, None, u64(values.size), *starts, *shape])


def scan_batches(rng, _, bits):
    counts = rng.integers(0, 1 << 40, (300, 1 << bits), u64)
    return Call(1 << bits, [Result(exclusive_sums(counts), before=counts), Result(counts.sum(0)), u32(len(counts))])


def scan_digits(rng, _, bits):
    counts = rng.integers(0, 1 << 40, 1 << bits, u64)
    return Call(1, [Result(exclusive_sums(counts), before=counts)], counts.size)


def reduce(rng, _):
    values = rng.normal(size=int(2.4 * REDUCE_ITEMS))
    maxima = np.maximum.reduceat(values, range(0, values.size, REDUCE_ITEMS))
    return Call(3, [values, u64(values.size), Result(maxima), np.float64(0), FUNCTOR])


def init_lookback(rng, wave_size):
    state = lookback_state(wave_size, 300)
    return Call(2, [Result(state, defined_bits=0xFF), u32(300), Result(u32([0])), u32(0), None])


def whole_floats(rng, count):
    """Their sums are exact in any order."""
    return rng.integers(-100, 100, count).astype(np.float32)


def single_scan(rng, _):
    values = whole_floats(rng, int(0.9 * SCAN_ITEMS))
    return Call(1, [values, u64(values.size), np.float32(0), Result(values.cumsum()), FUNCTOR])


def lookback_scan(rng, wave_size):
    values = whole_floats(rng, int(3.4 * SCAN_ITEMS))
    state = [lookback_state(wave_size, 4), u32(4), u32([0])]
    arguments = [values, Result(values.cumsum()), u64(values.size), np.float32(0), FUNCTOR, *state]
    return Call(4, [*arguments, None, None, np.bool_(False), np.bool_(False)])


def unique(rng, wave_size):
    values = rng.integers(-1, 2, int(3.4 * SELECT_ITEMS), np.int16) * np.int16(12345)
    kept = values[np.append(True, values[1:] != values[:-1])]
    arguments = [values, None, None, Result(kept), None, Result(u64([kept.size])), u64([0]), u64(values.size), FUNCTOR]
    return Call(4, [*arguments, lookback_state(wave_size, 4), u32(4), u32([0]), FUNCTOR])


# A function takes a random generator, the wave size and the groups of its pattern.
KERNELS = [
    (r"transform_kernel<256u, \d+u, empty_type", None),
    (r"transform_kernel<256u, (\d+)u, ([\w ]+), [\w ]+\*, ([\w ]+)\*", transform),
    (r"init_histogram_kernel", init_histogram),
    (r"histogram_(shared|global)_kernel", histogram),
    (r"device_mergepath_partition_kernel<(\d+)u, (\d+)u", merge_partition),
    (r"block_merge_kernel<(\d+)u, (\d+)u", merge_by_path),
    (r"block_merge_kernel<256u", merge),
    (r"block_sort_kernel<256u, (\d+)u", block_sort),
    (r"sort_single_kernel<(\d+)u, (\d+)u", radix_block_sort),
    (r"radix_block_merge_kernel<(\d+)u, .*?radix_merge_compare<false, (\w+)", radix_merge),
    (r"(fill_digit_counts|sort_and_scatter)_kernel<256u, (\d+)u, (\d+)u", radix_pass),
    (r"scan_batches_kernel<256u, 2u, (\d+)u", scan_batches),
    (r"scan_digits_kernel<(\d+)u", scan_digits),
    (r"block_reduce_kernel", reduce),
    (r"init_lookback_scan_state_kernel", init_lookback),
    (r"single_scan_kernel", single_scan),
    (r"lookback_scan_kernel", lookback_scan),
    (r"partition_kernel", unique),
]


def make_argument(argument):
    if isinstance(argument, Result):
        return Buffer(b"\xcd" * argument.answer.nbytes if argument.before is None else argument.before.tobytes())
    if isinstance(argument, np.ndarray):
        return Buffer(argument.tobytes())
    if isinstance(argument, np.generic):
        return by_value(argument.tobytes())
    return "null" if argument is None else by_value(argument)


def make_inputs(kernel, demangled, wave_size, seed):
    """A launch, or None for a kernel that has nothing to do. Only the buffers that have answers are compared."""
    name = re.sub(r"^void |rocprim::|detail::", "", demangled)
    match, make_call = next((match, make) for pattern, make in KERNELS if (match := re.match(pattern, name)))
    if not make_call:
        return None
    groups = [int(group) if group.isdigit() else group for group in match.groups()]
    call = make_call(np.random.default_rng([seed, *kernel.encode()]), wave_size, *groups)
    across, *down = np.atleast_1d(call.workgroups)
    grid, local = [across * call.workgroup, *down], [call.workgroup] + [1] * len(down)
    launch = Launch(kernel, grid, local, list(map(make_argument, call.arguments)), dynamic_lds=call.dynamic_lds)
    results = {at: argument for at, argument in enumerate(call.arguments) if isinstance(argument, Result)}
    return Inputs(
        launch,
        element_types={at: result.answer.dtype for at, result in results.items()},
        answers={at: result.answer.ravel() for at, result in results.items()},
        defined_bits={at: result.defined_bits for at, result in results.items() if result.defined_bits},
    )
