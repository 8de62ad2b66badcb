#!/usr/bin/python3
"""Link lanec's kernels and functions with llc's, for random signatures, and compare with a program that is all llc's.

The kernel holds values across its call. The function writes out what it was given, needs many registers, and calls back
into the kernel's module.
"""

import random
import re
import sys
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from harness import runner
from harness.runner import Case
from harness.simulator import Buffer, Launch, simulate
from harness.tools import TRIPLE, Failure

ITEMS, GROUP_SIZE, CELL_BYTES, ROW_CELLS = 80, 40, 256, 48
ROW_BYTES = CELL_BYTES * ROW_CELLS
SCALARS = ["i8", "i16", "i32", "i64", "half", "bfloat", "float", "double", "ptr", "ptr addrspace(3)"]
ODD_TYPES = ["i1", "i24", "i48", "i96", "i128", "<2 x i1>", "<5 x i1>", "<3 x i24>"]
GLOBAL, PRIVATE = "ptr addrspace(1)", "ptr addrspace(5)"
LIMITS = '"amdgpu-flat-work-group-size"="1,64" "amdgpu-agpr-alloc"="0"'
# On these chips llc's callers put `inreg` arguments over the scratch descriptor, where its callees don't look for them.
SCRATCH_THROUGH_BUFFER = r"gfx(90|9-generic|10)"
# llc's kernel can't know how many registers a function in another object uses, so it is told.
CLAIM_REGISTERS = 'call void asm sideeffect "", "~{{v255}},~{{s101}}{}"()'
HAS_AGPRS = r"gfx9(08|0a|42|50|-4)"


def random_type(rng, depth=0):
    roll = rng.random()
    if roll < 0.4 or depth == 2:
        return rng.choice(SCALARS)
    if roll < 0.7:
        return f"<{rng.choice([1, 2, 3, 4, 5, 8] if depth else [1, 2, 3, 4, 5, 7, 8, 16])} x {rng.choice(SCALARS)}>"
    if roll < 0.8 and depth == 0:
        return rng.choice(ODD_TYPES)
    if roll < 0.87:
        return f"[{rng.randint(1, 3)} x {random_type(rng, 2)}]"
    return "{" + ", ".join(random_type(rng, depth + 1) for _ in range(rng.randint(1, 3))) + "}"


@dataclass
class Parameter:
    type: str
    passing: str = ""

    @property
    def in_memory(self):
        return self.passing in ("byval", "byref", "sret")

    def spelt(self, name=""):
        return (
            f"{PRIVATE} {self.passing}({self.type}) {name}" if self.in_memory else f"{self.type} {self.passing} {name}"
        )


def random_parameter(rng, ways):
    kind = random_type(rng)
    if kind in ("i1", "i8", "i16") and rng.random() < 0.7:
        return Parameter(kind, rng.choice(["zeroext", "signext"]))
    return Parameter(kind, "" if kind in ODD_TYPES else rng.choice(ways))


class Body:
    """A function's instructions, which read and write the cells of the work-item's rows."""

    def __init__(self):
        self.lines = []

    def value(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def cell(self, row, index, offset=0):
        return self.value(f"getelementptr i8, {GLOBAL} {row}, i32 {index * CELL_BYTES + offset}")

    def read(self, kind, row, index):
        stored = kind.replace("i1>", "i8>") if kind != "i1" else "i8"
        value = self.value(f"load {stored}, {GLOBAL} {self.cell(row, index)}")
        return value if stored == kind else self.value(f"trunc {stored} {value} to {kind}")

    def write(self, parameter, value, index):
        kind = parameter.type
        if parameter.in_memory:
            value = self.value(f"load {kind}, {PRIVATE} {value}")
        if parameter.passing in ("zeroext", "signext") or kind.endswith(("i1", "i1>")):
            wide = kind.replace("i1>", "i32>") if kind.endswith(">") else "i32"
            extension = "sext" if parameter.passing == "signext" else "zext"
            kind, value = wide, self.value(f"{extension} {kind} {value} to {wide}")
        self.lines.append(f"store {kind} {value}, {GLOBAL} {self.cell('%out', index)}")

    def hold(self, row, index, count):
        return [self.value(f"load i32, {GLOBAL} {self.cell(row, index, 4 * word)}") for word in range(count)]

    def release(self, values, index):
        for word, value in enumerate(values):
            self.lines.append(f"store i32 {value}, {GLOBAL} {self.cell('%out', index, 4 * word)}")

    def text(self):
        return "".join(f"  {line}\n" for line in self.lines)


class Program:
    def __init__(self, seed, mcpu):
        self.claim = CLAIM_REGISTERS.format(",~{a255}" if re.match(HAS_AGPRS, mcpu) else "")
        self.rng = rng = random.Random(seed)
        ways = ["", "", "", "byval", "byref"] + ["inreg"] * rng.choice([0, 0, 2])
        if re.match(SCRATCH_THROUGH_BUFFER, mcpu):
            ways = ways[:5]
        self.parameters = [random_parameter(rng, ways) for _ in range(rng.choice([1, 3, 6, 12, 20]))]
        self.result = random_parameter(rng, ["", "", "", "sret"])
        self.visibility = rng.choice(["hidden", "protected", ""])
        self.is_indirect = rng.random() < 0.3
        self.held = [rng.choice([0, 5, 60]) for _ in range(4)]
        self.stack = rng.choice(["", "[20 x i32], align 4", "[3 x i32], align 128", "i32, i32 %words, align 4"])

    def signature(self, callee, rows, names, sret):
        listed = [self.result.spelt(sret)] if self.result.in_memory else []
        listed += [parameter.spelt(name) for parameter, name in zip(self.parameters, names, strict=True)]
        listed += [f"{GLOBAL} {row}" for row in rows]
        returned = "void" if self.result.in_memory else f"{self.result.passing} {self.result.type}"
        return f"{returned} {callee}({', '.join(listed)})"

    def header(self):
        names = [f"%p{index}" for index in range(len(self.parameters))]
        return f"{self.visibility} {self.signature('@callee', ['%in', '%out'], names, '%sret')}"

    def callee_module(self):
        body = Body()
        body.lines.append("%x = call i32 @llvm.amdgcn.workitem.id.x()")
        body.lines.append("%group = call i32 @llvm.amdgcn.workgroup.id.x()")
        body.lines.append("%words = add i32 %group, 3")
        held = [*body.hold("%in", 30, self.held[0]), "%x", "%group"]
        if self.stack:
            local = body.value(f"alloca {self.stack}, addrspace(5)")
            body.lines.append(f"store volatile i32 %x, {PRIVATE} {local}")
        if self.held[1]:
            body.lines.append(f"call void @callback({GLOBAL} %in, {GLOBAL} %out)")
        if self.stack:
            held.append(body.value(f"load volatile i32, {PRIVATE} {local}"))
        for index, parameter in enumerate(self.parameters):
            body.write(parameter, f"%p{index}", index)
        body.release(held, 30)
        result = body.read(self.result.type, "%in", 31)
        if self.result.in_memory:
            body.lines += [f"store {self.result.type} {result}, {PRIVATE} %sret", "ret void"]
        else:
            body.lines.append(f"ret {self.result.type} {result}")
        return (
            f'target triple = "{TRIPLE}"\ndeclare hidden void @callback({GLOBAL}, {GLOBAL}) {LIMITS}\n'
            f"define {self.header()} {LIMITS} {{\n{body.text()}}}\n"
        )

    def argument(self, body, parameter, index):
        value = body.read(parameter.type, "%inputs" if parameter.passing == "inreg" else "%in", index)
        if not parameter.in_memory:
            return value
        copy = body.value(f"alloca {parameter.type}, addrspace(5)")
        body.lines.append(f"store {parameter.type} {value}, {PRIVATE} {copy}")
        return copy

    def kernel_body(self):
        body = Body()
        x = body.value("call i32 @llvm.amdgcn.workitem.id.x()")
        group = body.value("call i32 @llvm.amdgcn.workgroup.id.x()")
        item = body.value(f"add i32 {body.value(f'mul i32 {group}, {GROUP_SIZE}')}, {x}")
        start = body.value(f"mul i32 {item}, {ROW_BYTES}")
        body.lines += [f"%{row} = getelementptr i8, {GLOBAL} %{row}puts, i32 {start}" for row in ("in", "out")]
        vectors, scalars = body.hold("%in", 32, self.held[2]), body.hold("%inputs", 33, self.held[3])
        arguments = [self.argument(body, parameter, index) for index, parameter in enumerate(self.parameters)]
        result = body.value(f"alloca {self.result.type}, addrspace(5)")
        callee = body.value(f"load volatile ptr, {GLOBAL} @table") if self.is_indirect else "@callee"
        call = f"call {self.signature(callee, ['%in', '%out'], arguments, result)}"
        # Some lanes sit the call out, and must find their registers as they left them.
        body.lines.append(f"br i1 {body.value(f'icmp ne i32 {x}, 7')}, label %call, label %done\ncall:")
        if self.result.in_memory:
            body.lines.append(call)
        else:
            result = body.value(call)
        body.write(self.result, result, 31)
        body.lines.append("br label %done\ndone:")
        body.release(vectors, 32)
        body.release(scalars, 33)
        return body.text()

    def kernel_module(self, compiler):
        callback = Body()
        callback.release(
            [*callback.hold("%in", 34, self.held[1]), callback.value("call i32 @llvm.amdgcn.workitem.id.x()")], 34
        )
        claim = self.claim if compiler != "lanec" else ""
        return (
            f'target triple = "{TRIPLE}"\n@table = protected addrspace(1) global ptr @callee\n'
            f"declare {self.header()} {LIMITS}\n"
            f"define hidden void @callback({GLOBAL} %in, {GLOBAL} %out) {LIMITS} {{\n{callback.text()}  ret void\n}}\n"
            f"define amdgpu_kernel void @kernel({GLOBAL} %inputs, {GLOBAL} %outputs) {LIMITS} {{\n"
            f"{self.kernel_body()}  {claim}\n  ret void\n}}\n"
        )


def check(options, workspace, case):
    program = Program(case.subject, case.mcpu)
    inputs = Buffer(program.rng.randbytes(ITEMS * ROW_BYTES))
    launch = Launch("kernel", [ITEMS], [GROUP_SIZE], [inputs, Buffer(bytes(ITEMS * ROW_BYTES))])

    def run(caller, callee):
        kernel = workspace.compile(caller, workspace.write("kernel.ll", program.kernel_module(caller)), "obj")
        function = workspace.compile(callee, workspace.write("callee.ll", program.callee_module()), "obj")
        linked = workspace.folder / f"{caller}-{callee}.hsaco"
        workspace.run("ld.lld-22", "-shared", kernel.name, function.name, "-o", linked.name)
        return simulate(workspace, linked, launch)[1]

    def compare(caller, callee):
        found = run(caller, callee)
        if found != expected:
            first = next(index for index, (a, b) in enumerate(zip(found, expected, strict=True)) if a != b)
            cell, byte = divmod(first % ROW_BYTES, CELL_BYTES)
            raise Failure(f"work-item {first // ROW_BYTES} differs in byte {byte} of cell {cell}")

    expected = run("llc", "llc")
    for pair in [("lanec", "llc"), ("llc", "lanec"), ("lanec", "lanec")]:
        if runner.wants_part(options, "-".join(pair)):
            yield runner.attempt(f"{case.name}/{'-'.join(pair)}", lambda pair=pair: compare(*pair))


def main():
    parser = runner.make_parser(__doc__)
    parser.add_argument("--count", type=int, default=10, help="how many seeds")
    parser.add_argument("--start", type=int, default=0, help="the first seed")
    options = runner.parse_options(parser)
    options.programs = options.programs.with_flags("--verify")
    seeds = range(options.start, options.start + options.count)
    cases = [Case(f"seed{seed}", mcpu, seed) for seed in seeds for mcpu in options.mcpu]
    counts = runner.run_cases(options, cases, check, lambda case: ["--start", str(case.subject), "--count", "1"])
    return runner.exit_status(counts)


if __name__ == "__main__":
    sys.exit(main())
