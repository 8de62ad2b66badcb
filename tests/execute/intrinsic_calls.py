"""LLVM's list of AMDGPU intrinsics, and a kernel that calls one with divergent, uniform and constant operands."""

import itertools
import json
import random
import re
import subprocess
from dataclasses import dataclass

from harness.tools import TRIPLE, cached_path, fingerprint

INCLUDES = "/usr/include/llvm-22"
ROW_BYTES = 128  # the widest operand
REGION_BYTES = 64 * ROW_BYTES
MOST_ARGUMENTS = 16
STYLES = ["divergent", "uniform", "constant"]
SCALARS = {"f16": "half", "bf16": "bfloat", "f32": "float", "f64": "double", "bfloat": "bfloat"}
POINTERS = {"ptr": 0, "global_ptr": 1, "local_ptr": 3, "flat_ptr": 0, "constant_ptr": 4, "AMDGPUBufferRsrcTy": 8}
MOVED = "i32; i64; float; double; i16; half; v2f16; v2bf16; v3i32; v8i8; p1; v4f64"

# The types for an intrinsic's overloaded places, by the first pattern that matches the start of its name.
OVERLOADS = {
    r"(readlane|readfirstlane|writelane|permlane|update.dpp|mov.dpp8|set.inactive|strict.wwm|dead)": MOVED,
    r"wave.shuffle": "i32; float; i16",
    r"wave.reduce.f": "float",
    r"(ballot|inverse.ballot)": "MASK",
    r"icmp": "MASK i32; MASK i64; MASK i16",
    r"fcmp": "MASK float; MASK double; MASK half",
    r"(div.scale|div.fmas|rsq.clamp)": "float; double",
    r"bitop3": "i32; i16",
    r"frexp.exp": "i32 float; i32 double; i16 half",
    r"(ubfe|sbfe|sffbh|mul\.)": "i32",
    r"addrspacecast": "p3 p0; p0 p3",
    r"make.buffer.rsrc": "p8 p1; p8 p0",
    r"(ds.append|ds.consume)": "p3",
    r"load.to.lds": "p1; p7",
    r"s.prefetch": "p4; p1",
    r"global.atomic": "float p1 float",
    r"flat.atomic": "float p0 float",
    r"ds.read.tr(4|8)": "v2i32",
    r"ds.read.tr6": "v3i32",
    r"ds.read.tr16": "v4f16; v4i16; v4bf16",
    r"global.load.tr.b64": "v2i32; i32",
    r"global.load.tr.b128": "v8i16; v8f16; v4bf16",
    r"mfma.scale": "v8i32 v8i32",
    r"wmma.f32.16x16x16.f16": "v8f32 v16f16; v4f32 v16f16; v8f32 v8f16; v4f32 v4f16",
    r"wmma.f32.16x16x16.bf16": "v8f32 v16i16; v4f32 v16i16; v8f32 v8i16; v4f32 v4i16",
    r"wmma.f32.16x16x16": "v8f32 v2i32; v4f32 i32",
    r"wmma.f16.16x16x16": "v16f16 v16f16; v8f16 v16f16; v8f16 v8f16; v4f16 v4f16",
    r"wmma.bf16.16x16x16": "v16i16 v16i16; v8i16 v16i16; v8i16 v8i16; v4i16 v4i16",
    r"wmma.i32.16x16x(16|32)": "v8i32 v4i32; v4i32 v4i32; v8i32 v2i32; v4i32 v2i32; v8i32 i32; v4i32 i32",
    r"swmmac.f32.16x16x32.f16": "v8f32 v8f16 v16f16 i16; v4f32 v4f16 v8f16 i8",
    r"swmmac.f32.16x16x32.bf16": "v8f32 v8i16 v16i16 i16; v4f32 v4i16 v8i16 i8",
    r"swmmac.f32.16x16x32": "v8f32 v2i32 v4i32 i16; v4f32 i32 v2i32 i8",
    r"swmmac.f16.16x16x32": "v8f16 v8f16 v16f16 i16; v4f16 v4f16 v8f16 i8",
    r"swmmac.bf16.16x16x32": "v8i16 v8i16 v16i16 i16; v4i16 v4i16 v8i16 i8",
    r"swmmac.i32.16x16x32.iu8": "v8i32 v2i32 v4i32 i16; v4i32 i32 v2i32 i8",
    r"swmmac.i32.16x16x32.iu4": "v8i32 i32 v2i32 i16; v4i32 i32 i32 i16",
    r"swmmac.i32.16x16x64": "v8i32 v2i32 v4i32 i32; v4i32 i32 v2i32 i16",
    r"(raw|struct).*atomic.fadd": "float; double; v2f16; v2bf16",
    r"(raw|struct).*atomic.f": "float; double",
    r"(raw|struct).*(format|tbuffer)": "float; v3f32; v4i32; v4f16",
    r"(raw|struct).ptr.buffer.(load|store)|s.buffer.load": "i8; half; i32; v2bf16; v3f32; v2i64; v8f32",
    r"image.atomic.pk.add.f16": "v2f16 i32 v8i32; v4f16 i32 v8i32",
    r"image.atomic.pk.add.bf16": "v2bf16 i32 v8i32",
    r"image.atomic.(f|.*flt)": "float i32 v8i32",
    r"image.atomic": "i32 i32 v8i32; i64 i16 v8i32",
    r"image.bvh.intersect": "i32 v3f32",
    r"image.msaa.load.x": "float i32 v8i32",
    r"image.(load|store|msaa|getres)": "v4f32 i32 v8i32; v4f16 i16 v8i32",
    r"image.*\.(b|c?d)\..*nortn": "float float v8i32 v4i32",
    r"image.*nortn": "float v8i32 v4i32",
    r"image.*\.(b|c?d)\.": "v4f32 float float v8i32 v4i32",
    r"image": "v4f32 float v8i32 v4i32; v4f16 half v8i32 v4i32",
}
DEFAULT_TYPES = {"anyfloat": ["float", "double", "half"], "anyint": ["i32", "i64"], "any": ["i32", "i64"]}

# Operands that can't be random, by position. A list gives one for each style; `%place` is 32 times the lane.
BUFFER_START = r"(raw|struct)\."
OPERANDS = {
    r"mfma.scale": {3: [0, 2, 4], 4: [1, 3, 4], 5: [1, 2, 0], 6: ["%scales", "127", "0"], 7: [2, 3, 0]}
    | {8: ["%scales", "%scales", "0"]},
    r"mfma.f32.(32x32x1|16x16x1|4x4x1)f32": {3: [0, 1, 1], 4: [0, 1, 0], 5: [0, 3, 5]},
    r"smfmac": {4: [0, 0, 1], 5: [0, 1, 0]},
    r"wmma.b?f16.16x16x16.b?f16$": {3: [0]},
    r"cvt.*(scalef32.f(16|32)|fp4|sr.*[fb][pf]8)|cvt.f32.[bf][fp]8": {"immediates": [1, 2, 3]},
    r"bitop3": {3: [0x96, 0xCA, 0x1B]},
    r"update.dpp": {2: [0x111, 0x1B, 0x140], 3: [15, 5, 15], 4: [15, 15, 9]},
    r"mov.dpp8": {1: [0xFAC688, 0x053977, 0x123456]},
    r"mov.dpp": {1: [0x111, 0x1B, 0x140], 2: [15], 3: [15], 4: [1]},
    r"ds.swizzle": {1: [0x801B, 0x041F, 0x101F]},
    r"(readlane|writelane)": {1: ["%some_lane", "%some_lane", "5"]},
    r"wave.shuffle": {1: ["%other_lane", "%some_lane", "5"]},
    r"ds.b?permute": {0: ["%other_place"]},
    r"icmp": {2: [36, 38, 33]},
    r"fcmp": {2: [4, 11, 6]},
    r"image.store": {1: [15]},
    r"image.(gather|msaa)": {0: [1, 2, 8]},
    r"image.(?!atomic|bvh)": {0: [15]},
    r"(global.load|load.to).lds": {2: [4, 2, 4], 3: [0, 8, 16]},
    r"s.barrier.(signal|wait)$|s.barrier.signal.isfirst|s.get.barrier.state": {0: [-1]},
    r"s.(get|set)reg": {0: [0x1801]},
    r"s.sendmsg.rtn": {0: [128]},
    r"s.sendmsg": {0: [1]},
    r"s.buffer.load": {1: ["%place", "%some_place", "8"]},
}
# llc gives the first inline constants as if they filled one half, and folds a sum of a constant to that constant.
WITHOUT_CONSTANTS = r"fdot2.bf16.bf16|wave.reduce.(add|sub|xor)"
# Operands that must be the same in all lanes.
UNIFORM = {
    r"writelane": [0],
    r"permlanex?16$": [2, 3],
    r"(global.load|load.to|.*buffer.load).lds": [1],
    r"(s\.(?!buffer.load)|ds.append|ds.consume|inverse.ballot)": range(MOST_ARGUMENTS),
}


@dataclass(frozen=True)
class Intrinsic:
    """A type is a name from LLVM's list, or the number of an overloaded place whose type it repeats."""

    name: str
    results: list
    parameters: list
    immediates: list


def read_intrinsics():
    cached = cached_path("intrinsics", fingerprint("llvm-tblgen-22"))
    if not cached.exists():
        command = ["llvm-tblgen-22", f"-I{INCLUDES}", "--dump-json", f"{INCLUDES}/llvm/IR/Intrinsics.td"]
        records = json.loads(subprocess.check_output(command))
        names = [name for name in records["!instanceof"]["Intrinsic"] if name.startswith("int_amdgcn_")]
        cached.parent.mkdir(parents=True, exist_ok=True)
        cached.write_text(json.dumps([describe(records, name) for name in names]))
    return [Intrinsic(*fields) for fields in json.loads(cached.read_text())]


def describe(records, name):
    def type_of(reference):
        record = records[reference["def"]]
        if record["Number"] is not None:
            return record["Number"]
        if "LLVMQualPointerType" in record["!superclasses"]:
            return f"p{record['Sig'][1] if len(record['Sig']) > 1 else 0}"
        return record["!name"].removeprefix("llvm_").removesuffix("_ty")

    record = records[name]
    properties = [records[reference["def"]] for reference in record["IntrProperties"]]
    return [
        record["LLVMName"].removeprefix("llvm.amdgcn.") or name.removeprefix("int_amdgcn_").replace("_", "."),
        [type_of(reference) for reference in record["RetTypes"]],
        [type_of(reference) for reference in record["ParamTypes"]],
        [item["ArgNo"] - 1 for item in properties if "ImmArg" in item["!superclasses"]],
    ]


def look_up(table, name, default):
    return next((value for pattern, value in table.items() if re.match(pattern, name)), default)


def overloads_of(intrinsic):
    """Each choice of types for the overloaded places."""
    places = [kind for kind in intrinsic.results + intrinsic.parameters if str(kind).startswith("any")]
    choices = [choice.split() for choice in look_up(OVERLOADS, intrinsic.name, "").split(";")]
    choices = [choice for choice in choices if len(choice) == len(places)]
    if choices:
        return choices
    defaults = [DEFAULT_TYPES.get(kind, ["p1" if kind == "anyptr" else "v4i32"]) for kind in places]
    return [list(choice) for choice in itertools.islice(zip(*defaults, strict=False), 3)] or [[]]


def spell(name):
    if vector := re.fullmatch(r"v(\d+)(\w+)", name):
        return f"<{vector[1]} x {spell(vector[2])}>"
    if name in POINTERS or re.fullmatch(r"p\d", name):
        return f"ptr addrspace({POINTERS.get(name, name[1])})"
    return SCALARS.get(name, name)


def constant_of(type_, data):
    if vector := re.fullmatch(r"<(\d+) x (.*)>", type_):
        elements = (f"{vector[2]} {constant_of(vector[2], data)}" for _ in range(int(vector[1])))
        return f"<{', '.join(elements)}>" if data.random() < 0.7 else "zeroinitializer"
    if type_[0] == "i":
        return str(data.choice([1, 3, 0x3C00, 0x3F800000, -2]) % 2 ** int(type_[1:]))
    return data.choice(["1.0", "-2.0", "1.5", "0.0"])


class Kernel:
    """`out` has a region for each style's results, one for memory that the call may change, and one for LDS."""

    def __init__(self, intrinsic, overloads, target):
        wave_size = target.wave_size
        overloads = [f"i{wave_size}" if name == "MASK" else name for name in overloads]
        remaining = iter(overloads)

        def resolve(kind):
            return spell(overloads[kind] if isinstance(kind, int) else next(remaining) if "any" in kind else kind)

        self.intrinsic, self.wave_size = intrinsic, wave_size
        self.results = [resolve(kind) for kind in intrinsic.results]
        self.parameters = [resolve(kind) for kind in intrinsic.parameters]
        self.data = random.Random(intrinsic.name)
        self.word_format = 0x74 if target.chip.startswith("gfx9") else 22  # one f32
        self.lines = []

    def add(self, text):
        self.lines.append(f"  %v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def fixed_operands(self):
        name = self.intrinsic.name
        if not re.match(BUFFER_START, name):
            return look_up(OPERANDS, name, {})
        # After the descriptor: [LDS address, size,] [index,] offset, scalar offset, [format or offset,] policy.
        first = 2 if "cmpswap" in name else 0 if "load" in name else 1
        operands = [None, [4, 2, 4]] if name.endswith("lds") else []
        operands += [["0"]] if name.startswith("struct") else []
        operands += [["%place"], ["%far_place", "0", "16"]]
        operands += [[self.word_format]] if "tbuffer" in name else [[0, 4, 16]] if name.endswith("lds") else []
        return {first: ["DESCRIPTOR"]} | {first + 1 + index: value for index, value in enumerate(operands) if value}

    def operand(self, position, style):
        type_, name = self.parameters[position], self.intrinsic.name
        fixed = self.fixed_operands()
        is_immediate = position in self.intrinsic.immediates
        choices = fixed.get(position, fixed.get("immediates") if is_immediate and type_ != "i1" else None)
        if choices == ["DESCRIPTOR"] or (name.startswith("s.buffer") and position == 0):
            return "%descriptor" if "ptr" in type_ else "%descriptor_words"
        if choices:
            return str(choices[STYLES.index(style) % len(choices)])
        if is_immediate:
            return str(self.data.randrange(2)) if type_ == "i1" and not name.startswith(("ds.", "image")) else "0"
        is_uniform = style != "divergent" or position in look_up(UNIFORM, name, [])
        if type_.startswith("ptr") and not re.match(next(iter(OVERLOADS)), name):
            space = type_[-2]
            base = {"1": "%memory", "3": "@lds", "8": "%descriptor"}.get(space)
            base = base or self.add(
                f"addrspacecast ptr addrspace(8) %descriptor to {type_}"
                if space == "7"
                else f"addrspacecast ptr addrspace(1) %memory to {type_}"
            )
            place = "%some_place" if position in look_up(UNIFORM, name, []) else "%place"
            return base if space == "8" else self.add(f"getelementptr i8, {type_} {base}, i32 {place}")
        if type_ == "i1":
            return self.add(f"icmp ult i32 {'%some_lane' if is_uniform else '%other_lane'}, 13")
        if style == "constant" and not type_.startswith("ptr") and not re.match(WITHOUT_CONSTANTS, name):
            return constant_of(type_, self.data)
        region = self.add(f"getelementptr i8, ptr addrspace(4) %in, i32 {position * REGION_BYTES}")
        row = (
            region if is_uniform else self.add(f"getelementptr [{ROW_BYTES} x i8], ptr addrspace(4) {region}, i32 %id")
        )
        return self.add(f"load {type_}, ptr addrspace(4) {row}, align 16")

    def call(self, style):
        operands = ", ".join(f"{type_} {self.operand(index, style)}" for index, type_ in enumerate(self.parameters))
        returned = "void" if not self.results else ", ".join(self.results)
        returned = f"{{{returned}}}" if len(self.results) > 1 else returned
        call = f"call {returned} @llvm.amdgcn.{self.intrinsic.name}({operands})"
        if not self.results:
            self.lines.append(f"  {call}")
            return
        result = self.add(call)
        for index, type_ in enumerate(self.results):
            part = self.add(f"extractvalue {returned} {result}, {index}") if len(self.results) > 1 else result
            if type_ == "i1":
                part, type_ = self.add(f"zext i1 {part} to i32"), "i32"
            start = STYLES.index(style) * REGION_BYTES + index * 48
            place = self.add(f"getelementptr i8, ptr addrspace(1) %row, i32 {start}")
            self.lines.append(f"  store {type_} {part}, ptr addrspace(1) {place}, align 16")

    def text(self):
        for style in STYLES:
            self.call(style)
        wait = '  fence syncscope("workgroup") seq_cst'
        calls = "\n".join(self.lines)
        return f"""target triple = "{TRIPLE}"
@lds = internal addrspace(3) global [4096 x i8] poison, align 16
define amdgpu_kernel void @test(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %some_lane) {{
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr [{ROW_BYTES} x i8], ptr addrspace(1) %out, i32 %id
  %place = shl i32 %id, 5
  %some_place = shl i32 %some_lane, 5
  %far_place = shl i32 %some_lane, 9
  %stride = mul i32 %id, 11
  %other_lane = and i32 %stride, {self.wave_size - 1}
  %other_place = shl i32 %other_lane, 2
  %exponents = and i32 %stride, 3
  %scales = xor i32 %exponents, u0x7e7f807d
  %memory = getelementptr i8, ptr addrspace(1) %out, i32 {3 * REGION_BYTES}
  %descriptor = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(\
ptr addrspace(1) %memory, i16 0, i64 {REGION_BYTES}, i32 u0x31027fac)
  %descriptor_bits = ptrtoint ptr addrspace(8) %descriptor to i128
  %descriptor_words = bitcast i128 %descriptor_bits to <4 x i32>
  %given = getelementptr <8 x i32>, ptr addrspace(4) %in, i32 %id
  %start = load <8 x i32>, ptr addrspace(4) %given
  %shared = getelementptr <8 x i32>, ptr addrspace(3) @lds, i32 %id
  store <8 x i32> %start, ptr addrspace(3) %shared, align 16
{wait}
{calls}
{wait}
  %end = load <8 x i32>, ptr addrspace(3) %shared, align 16
  %kept = getelementptr i8, ptr addrspace(1) %row, i32 {4 * REGION_BYTES}
  store <8 x i32> %end, ptr addrspace(1) %kept, align 16
  ret void
}}
"""
