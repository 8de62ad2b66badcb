"""Seeded launches for the corpus's kernels, chosen from the types and names of their parameters.

A parameter takes its value from the first row of RULES that matches "KERNEL:NAME", and otherwise from its type.
The rows keep indices inside the buffers, and keep work-items from writing what others read.
"""

import re
import zlib
from dataclasses import dataclass, field

import numpy as np

from harness.opencl import Type, parse_type
from harness.simulator import Buffer, Image, Launch, by_value

# The picture is smaller than the grid, so that edge tests diverge, and the grid is smaller than an image, so that no
# write is clamped onto another work-item's texel.
WIDTH, HEIGHT = 29, 27
GRID, WORKGROUP = (32, 32), (16, 8)
IMAGE_SIDE = 40
BUFFER_ELEMENTS = 1 << 14
LOCAL_BYTES = 1 << 14

# Kernels that index by one dimension only.
LINEAR_KERNELS = (
    r"global_bandwidth_.*|compute_(sp|dp|hp|integer|intfast|mp)_v\d+|evaluate|seed|draw|.*_second|gaussian_column_.*"
    r"|guided_filter_box_mean_x|hazeremoval_box_m.._x"
)
COLUMN_KERNELS = r"guided_filter_box_mean_y|hazeremoval_box_m.._y"
ROW_WORKGROUP_KERNELS = r".*_hblur|.*_horiz"
COLUMN_WORKGROUP_KERNELS = r".*_vblur|.*_vert|interpolation_resample"
SHAPES = [
    (LINEAR_KERNELS, (128,), (64,)),
    (COLUMN_KERNELS, (64,), (64,)),
    (ROW_WORKGROUP_KERNELS, GRID, (16, 1)),
    (COLUMN_WORKGROUP_KERNELS, GRID, (1, 16)),
    (r"gaussian_transpose_.*", GRID, (16, 16)),
    (r".*", GRID, WORKGROUP),
]

# Fujifilm's colour filter: 0 red, 1 green, 2 blue.
XTRANS = [
    [1, 1, 0, 1, 1, 2],
    [1, 1, 2, 1, 1, 0],
    [2, 0, 1, 0, 2, 1],
    [1, 1, 2, 1, 1, 0],
    [1, 1, 0, 1, 1, 2],
    [0, 2, 1, 2, 0, 1],
]
BAYER_FILTERS = [0x94949494, 0x61616161, 0x49494949, 0x16161616]

# The VNG demosaicer's tables. An offset is y << 16 | x.
# Three neighbours (offset, weight, colour), three colours with their total weights, and the pixel's own colour.
VNG_LOOKUP_ROW = [3, 1, 2, 0, 0x10000, 1, 1, 0x10001, 3, 2, 0, 2, 1, 1, 2, 3, 3] + [0] * 15
# Eight gradients (two offsets, colour and weight, the gradient's number, -1), the end mark, and eight neighbours.
VNG_PROGRAM = [word for n in range(8) for word in (n % 3, 0x10000 + n // 3, n % 4 << 16 | 2, n, -1)]
VNG_PROGRAM += [(1 << 31) - 1] + [word for n in range(8) for word in (n % 2, 0x10000 * (n % 3), n % 4)]


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str  # "value", "buffer", "image", "image in a buffer" or "local"
    type: Type
    size: int


@dataclass(frozen=True)
class Inputs:
    launch: Launch
    element_types: dict[int, np.dtype]  # For each buffer that is compared, by its position.
    answers: dict[int, np.ndarray] = field(default_factory=dict)  # What is known without running any code.
    unordered: dict[int, int] = field(default_factory=dict)  # Buffers of records in any order, and a record's length.
    defined_bits: dict[int, int] = field(default_factory=dict)


# Each of these makes a rule: a function from a random generator and an element count to an array.


def one_of(*choices):
    return lambda rng, count: np.full(count, rng.choice(choices))


def integers(low, high):
    return lambda rng, count: rng.integers(low, high, count, endpoint=True)


def reals(low, high):
    return lambda rng, count: rng.uniform(low, high, count)


def repeating(*values):
    return lambda rng, count: np.resize(np.array(values), count)


def near(*values):
    return lambda rng, count: np.resize(np.array(values), count) + rng.uniform(-0.02, 0.02, count)


def curve(rng, count):
    """A smooth table, so that an index that rounding moves by one finds almost the same entry."""
    return 0.05 + np.linspace(0, 1, count) ** rng.uniform(0.8, 1.6)


def lab_picture(rng, count):
    return rng.uniform([20, -40, -40, 0], [90, 40, 40, 1], (count // 4, 4)).ravel()


def colour_profile(rng, count):
    """dt_colorspaces_iccprofile_info_cl_t: two matrices, the table's size, coefficients, a flag, and grey."""
    words = rng.uniform(0.1, 0.6, count).astype(np.float32)
    words.view(np.int32)[18] = 0x10000
    words.view(np.int32)[37] = rng.integers(2)
    return words


def region(rng, count):
    """dt_iop_roi_t or cairo_rectangle_int_t: x, y, width, height."""
    return np.resize(np.array([0, 0, WIDTH, HEIGHT], np.int32), count).view(np.float32)


def liquify_descriptor(rng, count):
    """The filter's size and resolution."""
    return np.resize(np.array([2, 100], np.int32), count).view(np.float32)


def ranlux_states(rng, count):
    """24 numbers of 24 bits, the carry, padding, and two counters."""
    states = np.zeros((count // 28 + 1, 28), np.float32)
    states[:, :24] = rng.integers(0, 1 << 24, (len(states), 24)) / (1 << 24)
    return states.ravel()[:count]


def resampling_plan(rng, count):
    """For each output position, where its length, its weights and its indices start; there are three taps."""
    position = np.arange(count // 3 + 1)
    return np.stack([position, 3 * position, 3 * position], axis=1).ravel()[:count]


RULES = [
    # clpeak and pyopencl.
    (r"compute_.p_.*:_[AB]", reals(-1.3, -0.7)),
    (r"compute_int.*:_A", integers(3, 1000)),
    (r"evaluate:order", reals(0, 9)),
    (r"evaluate:[xz]", reals(0.1, 30)),
    (r"draw:states", ranlux_states),
    (r"seed:seed", integers(0, 1 << 30)),
    # Sizes.
    (r"(guided_filter|hazeremoval)_.*:w", integers(1, 4)),
    (r".*:(i|in_|raw_)?width|.*:(w|wd2?|pw|r_wd|rin_wd)", one_of(WIDTH)),
    (r".*:(i|in_|raw_)?height|.*:(ht2?|ph|r_ht|rin_ht)", one_of(HEIGHT)),
    (r".*:length", integers(100, 300)),
    (r".*:blocksize", one_of(16)),
    (r".*:(rad|radius|P|sc|max_supp)", integers(1, 3)),
    (r"(.*Bspline.*|guide_laplacians|diffuse_.*):mult", one_of(1, 2, 4)),
    (r"markesteijn_.*:border", integers(6, 8)),
    (r".*:border", integers(3, 5)),
    (r".*:(map_size|level|size|num_patches)", integers(4, 8)),
    (r".*:(clusters|checker_[12])", integers(1, 4)),
    # Bilateral grids.
    (r".*:size[xyz123]", one_of(12)),
    (r".*:offset1", one_of(144)),
    (r".*:offset2", one_of(12)),
    (r".*:offset3", one_of(1)),
    (r".*:sigma_s", reals(3, 5)),
    # Modes and flags.
    (r".*:filters", one_of(*BAYER_FILTERS)),
    (r".*:xtrans", repeating(*np.ravel(XTRANS))),
    (r".*:allhex", integers(-1, 1)),
    (r".*:sgreen", one_of(2)),
    (r".*:dir", repeating(1, 0)),
    (r"wavelets_reconstruct:variant", one_of(0, 1)),
    (r".*:blend_mode", integers(0, 0x29)),
    (r".*:(blendif|flags)", integers(0, (1 << 31) - 1)),
    (r"blendop_display_channel:mask_display", one_of(*range(8, 128, 8))),
    (r".*:(mask_mode|mask_combine|orientation|preserve_colors)", integers(0, 7)),
    (r".*:(use_.*|process_.*|has_mask|apply_grey)", one_of(0, 1, 1)),
    # Tables and structures.
    (r".*:.*profile_info.*", colour_profile),
    (r".*:(.*lut[rgb]?|lut_.*|.?table.*|diff)", curve),
    (r"(retouch_.*|warp_kernel):(roi_.*|map_extent)", region),
    (r"warp_kernel:kdesc", liquify_descriptor),
    (r".*:[hv]meta", resampling_plan),
    (r".*:[hv](length|taps)", one_of(3)),
    (r".*:[hv]index", integers(0, HEIGHT - 1)),
    (r"vng_lin_interpolate:lookup", repeating(*VNG_LOOKUP_ROW)),
    (r"vng_interpolate:code", one_of(0)),
    (r"vng_interpolate:ips", repeating(*VNG_PROGRAM)),
    (r"markesteijn_.*:(maxval|homosum[12]?)", integers(0, 60)),
    # Geometry.
    (r"(lens_distort|rawoverexposed)_.*:pi", reals(3, 24)),
    (r".*:homograph", near(1, 0, 0, 0, 1, 0, 0, 0, 1)),
    (r"clip_rotate_.*:(mat|ma)", near(1, 0, 0, 1)),
    (r"clip_rotate_.*:(k|mb)", reals(0, 0.01)),
    (r"clip_rotate_.*:scale_(in|out)|ashift_.*:(in|out)_scale", reals(0.9, 1.1)),
    (r".*:r_scale", reals(0.2, 0.5)),
    (r".*:Labmax", reals(0.8, 1)),
    (r".*:Labmin", reals(0, 0.2)),
    (r"gaussian_column_.*:b[12]", reals(-0.4, 0.4)),
]

# Fast math lets compilers round differently, so its inputs must avoid what magnifies that: the differences of nearly
# black colours, colours far out of gamut, and JzAzBz's power of 134. darktable-buffers still covers those.
FAST_MATH_RULES = [
    (r"lowlight:in", lab_picture),
    (r"colorbalancergb:saturation_formula", one_of(1)),
    (r"colorbalancergb:in", reals(0.2, 0.8)),
    (r"colorbalancergb:matrix_in", near(0.3, 0.6, 0.1, 0, 0.2, 0.6, 0.2, 0, 0.1, 0.1, 0.6, 0)),
    (r"colorbalancergb:hue_rotation_matrix", near(1, 0, 0, 1)),
    (r"colorbalancergb:(shadows|highlights|midtones|midtones_Y|contrast|.*white.*)", reals(0.9, 1.1)),
    (r"colorbalancergb:(global_offset|vibrance|(chroma|brilliance|saturation)(_global)?)", reals(0.01, 0.05)),
    *RULES,
]


def read_source(path):
    """A module's source, after that of the other modules that it includes."""
    text = path.read_text()
    included = [path.with_name(name) for name in re.findall(r'#include "(\w+\.cl)"', text)]
    return "".join(file.read_text() for file in included if file.exists()) + text


def source_parameters(source, kernel):
    """The declarations between the kernel's parentheses, or none if a macro hides them."""
    source = re.sub(r"//[^\n]*|/\*.*?\*/", "", source, flags=re.S)
    match = re.search(rf"kernel\s+void\s+{kernel}\s*\(((?:[^()]|\([^()]*\))*)\)", source)
    return match[1].split(",") if match else []


def describe_parameter(argument, declaration):
    kinds = {"by_value": "value", "global_buffer": "buffer", "dynamic_shared_pointer": "local", "image": "image"}
    kind = kinds[argument[".value_kind"]]
    if kind == "buffer" and "image2d_t" in declaration:
        kind = "image in a buffer"
    type_name = re.match(r"(?:const |__global )*(\w+)", argument[".type_name"].replace("unsigned ", "u"))[1]
    # What has no built-in type is an enumeration by value, or a structure that is mostly floating point.
    stand_in = "int" if kind == "value" else "double" if type_name == "cdouble_t" else "float"
    name = re.findall(r"[A-Za-z_]\w*", declaration or "unnamed")[-1]
    return Parameter(name, kind, parse_type(type_name) or parse_type(stand_in), argument[".size"])


def choose_elements(rng, rules, kernel, parameter, count):
    for pattern, rule in rules:
        if re.fullmatch(pattern, f"{kernel}:{parameter.name}"):
            return rule(rng, count).astype(parameter.type.element)
    if parameter.type.is_float:
        # One value in sixteen of a picture is overexposed.
        rule = reals(0.1, 0.9) if parameter.kind == "value" else reals(0.02, 1.07)
    else:
        rule = integers(0, 2) if parameter.kind == "value" else integers(0, 3)
    return rule(rng, count).astype(parameter.type.element)


def make_argument(rng, rules, kernel, parameter):
    if parameter.kind == "local":
        return f"local:{LOCAL_BYTES}"
    if parameter.kind == "value":
        count = parameter.size // parameter.type.element.itemsize
        return by_value(choose_elements(rng, rules, kernel, parameter, count).tobytes())
    if parameter.kind == "buffer":
        count = BUFFER_ELEMENTS * parameter.type.stored_length
        return Buffer(choose_elements(rng, rules, kernel, parameter, count).tobytes())
    # darktable's tables are 256 texels square.
    side = 256 if re.search(r"lut|table|^diff$", parameter.name) else IMAGE_SIDE
    texels = choose_elements(rng, rules, kernel, parameter, 4 * side * side).tobytes()
    if parameter.kind == "image":
        return Image(texels, "image2d", [side, side], "rgba", "float")
    # The layout of bench/corpus/buffer_images.h.
    return Buffer(np.array([side, side, 0, 0], np.int32).tobytes() + texels)


def make_inputs(kernel, arguments, source, seed, fast_math):
    """A launch of the kernel, whose explicit arguments are described as in the code object's metadata."""
    rng = np.random.default_rng([seed, zlib.crc32(kernel.encode())])
    declarations = source_parameters(source, kernel) or [""] * len(arguments)
    parameters = [describe_parameter(*pair) for pair in zip(arguments, declarations, strict=True)]
    grid, workgroup = next(shape for pattern, *shape in SHAPES if re.fullmatch(pattern, kernel))
    rules = FAST_MATH_RULES if fast_math else RULES
    launch = Launch(kernel, grid, workgroup, [make_argument(rng, rules, kernel, parameter) for parameter in parameters])
    buffers = [position for position, argument in enumerate(launch.arguments) if isinstance(argument, Buffer)]
    return Inputs(launch, {position: parameters[position].type.element for position in buffers})
