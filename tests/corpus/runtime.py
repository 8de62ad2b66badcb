#!/usr/bin/python3
"""Run the programs of runtime/, which need the host's services or images, through ROCm's device library.

clang compiles them as it does the corpus. The expected results come from the C and OpenCL standards.
"""

import itertools
import shlex
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench/corpus"))

import build

from harness import runner
from harness.runner import Case
from harness.simulator import Buffer, Image, Launch, simulate_and_print
from harness.tools import CommandFailure, Failure, cached_path, fingerprint, publish

PROGRAMS = Path(__file__).with_name("runtime")
DOWNLOADS = Path.home() / ".cache/amdgpu-corpus/downloads"
WITHOUT_IMAGES = ("gfx942", "gfx950", "gfx9-4-generic")


def expect(actual, expected, tolerance=0.0):
    if not (np.allclose(actual, expected, 0, tolerance) if tolerance else np.array_equal(actual, expected)):
        raise Failure(f"found {actual!r}, expected {expected!r}")


def expect_fault(run, launch, *phrases):
    try:
        run(launch)
    except CommandFailure as failure:
        if failure.status == 1 and all(phrase in str(failure) for phrase in phrases):
            return
        raise
    raise Failure("the kernel did not fault")


def opencl_conversions(run):
    _, text = run(Launch("conversions", [1], [1], ["i32:5", "f32:2.5"]))
    lines = ["int: -5|    5|5    |0xfa|10|f|%", f"narrow and wide: -1 65531 {5 << 40}"]
    lines += ["float: 2.500000 2.50e+03 0.625 text", "vector: 2.5,1.0,2.0,3.0 5,-1,2 5,-7"]
    expect(text.splitlines(), lines)


def hip_conversions(run):
    _, text = run(Launch("conversions", [1], [1], ["i32:5", "f32:2.5"]))
    long_string = "a string that is longer than the seven words of one packet's slot"
    expect(text, f"int: -5|    5|5    |0xfa|f|%|{5 << 40}\nfloat: 2.500000 2.50e+03 {long_string} te\n")


def every_item(run, options=()):
    _, text = run(Launch("every_item", [384], [128], [], options=options))
    expect(sorted(text.splitlines()), sorted(f"item {number}" for number in range(384) if number % 3))


def every_item_with_weak_memory(run):
    every_item(run, ["--weak-memory", "1"])


def asserts(run):
    run(Launch("asserts", [128], [64], ["i32:-1"]))
    expect_fault(run, Launch("asserts", [128], [64], ["i32:70"]), "item 70: assertion failed\n", "the kernel trapped")


def sums_of(run, kernel, *arguments, options=()):
    buffers, _ = run(Launch(kernel, [64], [64], [Buffer(bytes(256)), *arguments], options=options))
    return np.frombuffer(buffers[0], np.int32)


def triangles(numbers):
    return [number * (number + 1) // 2 for number in numbers]


def allocates(run):
    expect(sums_of(run, "allocates"), triangles(1999 if item == 5 else item for item in range(64)))


def reverses_grid(run):
    values = np.arange(512, dtype=np.int32)
    buffers, _ = run(Launch("reverses_grid", [512], [128], [Buffer(values.tobytes())]))
    expect(np.frombuffer(buffers[0], np.int32), values[::-1])


def recurses(run):
    expect(sums_of(run, "recurses", "i32:3"), triangles(range(3, 67)))
    expect_fault(run, Launch("recurses", [1], [1], [Buffer(bytes(4)), "i32:200"]), "--stack-size")
    expect(sums_of(run, "recurses", "i32:200", options=["--stack-size", "65536"]), triangles(range(200, 264)))


def sizes_alloca(run):
    expect(sums_of(run, "sizes_alloca", "i32:100"), triangles(range(100, 164)))


SIZES = {"image1d": [7], "image1d_array": [7, 3], "image2d": [7, 5], "image2d_array": [7, 5, 3], "image3d": [7, 5, 3]}


def texel_and_weights(coordinate, size, addressing, is_linear):
    """OpenCL 1.2, section 8.2, for an unnormalized coordinate. A place of None is the border."""
    first = int(np.floor(coordinate - 0.5 * is_linear))
    fraction = coordinate - 0.5 - first
    for place, weight in [(first, 1 - fraction), (first + 1, fraction)] if is_linear else [(first, 1)]:
        places = {
            "clamp": place if 0 <= place < size else None,
            "clamp_to_edge": min(max(place, 0), size - 1),
            "repeat": place % size,
            "mirrored_repeat": min(place % (2 * size), ~place % (2 * size)),
        }
        yield places[addressing], weight


def sample_by_the_standard(texels, kind, point, addressing, is_linear):
    sizes = SIZES[kind]
    axes = [texel_and_weights(at, size, addressing, is_linear) for at, size in zip(point, sizes, strict=False)]
    if kind.endswith("array"):
        axes[-1] = [(int(np.clip(np.rint(point[len(sizes) - 1]), 0, sizes[-1] - 1)), 1)]
    color = np.zeros(4)
    for corner in itertools.product(*axes):
        places, weights = zip(*corner, strict=True)
        if None not in places:
            color += np.prod(weights) * texels[places[::-1]]
    return color


def samples(run):
    rng = np.random.default_rng(1)
    modes = ["clamp", "clamp_to_edge", "repeat", "mirrored_repeat"]
    for (kind, sizes), addressing, is_linear in itertools.product(SIZES.items(), modes, [False, True]):
        texels = rng.random([*sizes[::-1], 4], np.float32)
        # Odd sixteenths are exact in the hardware's weights, and never on the edge of a texel.
        points = (rng.integers(-80, 120, (32, 4)) * 2 + 1) / 16
        given = points.copy()
        is_normalized = "repeat" in addressing
        for axis in range(len(sizes) - kind.endswith("array") if is_normalized else 0):
            given[:, axis] /= sizes[axis]
        sampler = (
            f"sampler:{'' if is_normalized else 'un'}normalized:{addressing}:{'linear' if is_linear else 'nearest'}"
        )
        image = Image(texels.tobytes(), kind, sizes, "rgba", "float")
        arguments = [Buffer(bytes(512)), image, sampler, Buffer(given.astype(np.float32).tobytes())]
        buffers, _ = run(Launch(f"sample_{kind}", [32], [32], arguments))
        expected = [sample_by_the_standard(texels, kind, point, addressing, is_linear) for point in points]
        expect(np.frombuffer(buffers[0], np.float32), np.ravel(expected), 1e-6)


def copy(run, kernel, source, order, channel_type, expected):
    """Copy the image into one of another format."""
    target = Image(bytes(expected.nbytes), source.kind, source.size, order, channel_type)
    buffers, _ = run(Launch(kernel, source.size, [1], [target, source]))
    expect(np.frombuffer(buffers[0], expected.dtype), expected.ravel())


def copies_each_type(run):
    for kind, sizes in [*SIZES.items(), ("image1d_buffer", [70])]:
        texels = np.random.default_rng(2).integers(0, 256, (np.prod(sizes), 4), np.uint8)
        source = Image(texels.tobytes(), kind, sizes, "bgra", "unorm_int8")
        copy(run, f"copy_{kind}", source, "rgba", "unorm_int16", texels[:, [2, 1, 0, 3]].astype(np.uint16) * 257)


def converts_formats(run):
    def convert(kernel, source_format, values, target_format, expected):
        source = Image(values.tobytes(), "image2d", [len(values), 1], *source_format.split())
        copy(run, kernel, source, *target_format.split(), expected)

    floats = np.array([-2, -0.5, 0.25, 1.5], np.float32)
    convert("copy_image2d", "r float", floats, "r snorm_int8", np.array([-127, -64, 32, 127], np.int8))
    convert("copy_image2d", "r float", floats, "r half_float", floats.astype(np.float16))
    convert("copy_halves", "a float", floats, "ra float", np.stack([0 * floats, floats], 1))
    convert("copy_image2d", "luminance float", floats[2:3], "rgba float", np.float32([0.25, 0.25, 0.25, 1]))
    convert("copy_image2d", "rgb unorm_short_565", np.uint16([31 << 11]), "argb unorm_int8", np.uint8([255, 255, 0, 0]))
    convert("copy_image2d", "intensity float", np.float32([0.5]), "srgba unorm_int8", np.uint8([188, 188, 188, 128]))
    convert("copy_integers", "r signed_int16", np.int16([-300, -5, 300]), "r signed_int8", np.int8([-128, -5, 127]))


def describes(run):
    image = Image(bytes(4 * 7 * 5 * 3), "image3d", [7, 5, 3], "bgra", "unorm_int8")
    buffers, _ = run(Launch("describe", [1], [1], [Buffer(bytes(24)), image]))
    expect(np.frombuffer(buffers[0], np.int32), [7, 5, 3, 0, 1, 1])


HIP_CHECKS = [hip_conversions, every_item, every_item_with_weak_memory, asserts]
# A program, clang's flags for it, and its checks.
MODULES = {
    "printf": ("printf.cl", "-Xclang -mlink-builtin-bitcode-postopt", [opencl_conversions, every_item]),
    "services": ("services.hip", "-nogpuinc", [*HIP_CHECKS, allocates, reverses_grid, recurses, sizes_alloca]),
    "buffered": ("services.hip", "-nogpuinc -mprintf-kind=buffered", [hip_conversions, every_item]),
    "images": ("images.cl", "", [samples, copies_each_type, converts_formats, describes]),
}


def to_bitcode(workspace, source, more_flags):
    libraries, key = build.find_device_libs(DOWNLOADS)
    language = build.LANGUAGE_FLAGS[source.suffix[1:]].format(mcpu=workspace.target.chip)
    flags = f"{build.COMMON_FLAGS} {language} {more_flags}"
    if "wave64" in workspace.target.modes:
        flags += " -mwavefrontsize64"
    cached = cached_path("runtime", fingerprint(build.CLANG), key.encode(), flags.encode(), source.read_bytes())
    if not cached.exists():
        workspace.run(build.CLANG, *shlex.split(flags), f"--rocm-device-lib-path={libraries}", source, "-o", "clang.bc")
        publish(workspace.folder / "clang.bc", cached)
    return workspace.write("program.bc", cached.read_bytes())


def check(options, workspace, case):
    file, flags, checks = case.subject
    code_object = workspace.compile(options.compiler, to_bitcode(workspace, PROGRAMS / file, flags))

    def run(launch):
        return simulate_and_print(workspace, code_object, launch)

    for function in checks:
        if runner.wants_part(options, function.__name__):
            yield runner.attempt(f"{case.name}/{function.__name__}", lambda function=function: function(run))


def main():
    options = runner.parse_options(runner.make_parser(__doc__))
    cases = [
        Case(name, mcpu, module)
        for mcpu in options.mcpu
        for name, module in MODULES.items()
        if name != "images" or not mcpu.startswith(WITHOUT_IMAGES)
    ]
    return runner.exit_status(runner.run_cases(options, cases, check))


if __name__ == "__main__":
    sys.exit(main())
