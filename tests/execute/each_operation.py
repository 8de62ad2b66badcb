#!/usr/bin/python3
"""Test each operation, intrinsic and atomic at each type on edge values, against the host.

A test is named TYPE/OPERATION, as in v2i16/udiv. Its kernel applies the operation to several mixes of divergent (d),
uniform (u) and constant (c) operands. It runs twice: in whole waves, and with one work-item in each workgroup, so that
the uniform operands take every value too.
"""

import itertools
import math
import random
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import host
import ir
from harness import runner
from harness.runner import Case
from harness.tools import CommandFailure, Failure
from ir import FLAT, GLOBAL, I32, LDS, PRIVATE, Aggregate, Float, Pointer, Value
from operations import ANY, OPERATIONS, Operation, conversions

SCALAR_TYPES = "i1 i5 i8 i16 i24 i32 i48 i64 i77 i128 half bfloat float double"
VECTOR_TYPES = "v4i1 v3i8 v4i8 v2i16 v3i16 v2i32 v1i64 v2i64 v3i19 v2half v3half v2bfloat v2float v3float v2double"
ROWS = 1024
GROUP_SIZE = 64
CONSTANT_FORMS = 3  # For each place that a constant can take.

INTEGER_ATOMICS = "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat"
FLOAT_ATOMICS = "xchg fadd fsub fmax fmin fmaximum fminimum"
COMMUTING_ATOMICS = "add sub and or xor max min umax umin"
# Where an atomic's cell is, and the address space that it is reached through.
CELLS = {
    "global": (GLOBAL, GLOBAL),
    "lds": (LDS, LDS),
    "private": (PRIVATE, PRIVATE),
    "flat-global": (GLOBAL, FLAT),
    "flat-lds": (LDS, FLAT),
    "flat-private": (PRIVATE, FLAT),
}

OUT, IN, TABLE = (Value(Pointer(GLOBAL), name) for name in ("%out", "%in", "%table"))
LDS_CELLS = Value(Pointer(LDS), "@cells")
GLOBALS = f"@cells = internal addrspace(3) global [{GROUP_SIZE} x i64] poison, align 8\n"


def atomic_operations(value_type):
    """Each sets the cell to operand 0, and gives what the atomic returned and what it left."""

    def atomic(name, steps, roles, **more):
        text = f"store {{T}} {{0}}, {{cell}}; {steps}; %.new = load {{T}}, {{cell}}; "
        text += "%.a = insertvalue {R} poison, {T} %.old, 0; insertvalue {R} %.a, {T} %.new, 1"
        return Operation(name, None, text, roles, lambda _: Aggregate((value_type, value_type)), **more)

    is_float = isinstance(value_type.element, Float)
    is_pair = is_float and value_type.length == 2 and value_type.bits == 32
    if not is_pair and (value_type.length or value_type.bits not in (8, 16, 32, 64)):
        return
    ordering = 'syncscope("agent") monotonic'
    for cell in CELLS:
        for name in (FLOAT_ATOMICS if is_float else INTEGER_ATOMICS).split()[is_pair:]:
            steps = f"%.old = atomicrmw {name} {{cell}}, {{T}} {{1}} {ordering}"
            yield atomic(f"atomic-{name}-in-{cell}", steps, (ANY, ANY), either_zero=name in ("fmax", "fmin"))
        if not is_float:
            # Half of the comparisons succeed, and the flag is folded into the old value.
            steps = "%.odd = trunc {T} {1} to i1; %.guess = select i1 %.odd, {T} {0}, {T} {1}; "
            steps += f"%.pair = cmpxchg {{cell}}, {{T}} %.guess, {{T}} {{2}} {ordering} monotonic; "
            steps += "%.seen = extractvalue {{ {T}, i1 }} %.pair, 0; %.done = extractvalue {{ {T}, i1 }} %.pair, 1; "
            steps += "%.flag = sext i1 %.done to {T}; %.old = xor {T} %.seen, %.flag"
            yield atomic(f"cmpxchg-in-{cell}", steps, (ANY, ANY, ANY))
    for name in [] if is_float else COMMUTING_ATOMICS.split():
        text = f"atomicrmw {name} {{shared}}, {{T}} {{0}} {ordering}; freeze {{T}} {{0}}"
        yield Operation(f"atomic-{name}-contended", None, text, (ANY,))


def operations_on(value_type):
    yield from (operation for operation in OPERATIONS if operation.applies(value_type))
    for target in SCALAR_TYPES.split():
        yield from conversions(value_type.element, ir.parse_type(target))
    yield from atomic_operations(value_type)


@dataclass(frozen=True)
class Column:
    """ROWS values in a buffer."""

    type: object
    start: int

    @property
    def stride(self):
        return 1 << (ir.storage_type(self.type).bits // 8 - 1).bit_length()

    @property
    def end(self):
        return self.start + ROWS * self.stride

    def address(self, builder, buffer, row):
        return builder.offset(builder.offset(buffer, self.start), builder.binary("mul", row, self.stride))

    def load(self, builder, buffer, row):
        stored = builder.load(ir.storage_type(self.type), self.address(builder, buffer, row), self.stride)
        return builder.cast("trunc", stored, self.type)

    def pack(self, rows):
        size = ir.storage_type(self.type).element.bits // 8
        cells = (b"".join(pattern.to_bytes(size, "little") for pattern in row) for row in rows)
        return b"".join(cell.ljust(self.stride, b"\0") for cell in cells)

    def patterns(self, data, row):
        size = ir.storage_type(self.type).element.bits // 8
        starts = (self.start + row * self.stride + index * size for index in range(self.type.length or 1))
        return [int.from_bytes(data[start : start + size], "little") for start in starts]

    def describe(self, data, row):
        scalar = self.type.element
        patterns = self.patterns(data, row)
        texts = [f"{p:#x} ({scalar.decode(p)})" if isinstance(scalar, Float) else f"{p:#x}" for p in patterns]
        return f"<{', '.join(texts)}>" if self.type.length else texts[0]


class Test:
    """The kernel for one operation at one type. A form has "d", "u" or a constant for each operand."""

    def __init__(self, operation, value_type, seed):
        self.operation, self.type = operation, value_type
        self.kernel = "test_" + re.sub(r"\W", "_", operation.name)
        self.random = random.Random(f"{seed} {operation.name} {value_type}")
        self.operands = []
        for role in operation.roles:
            self.operands.append(Column(role.type(value_type), self.operands[-1].end if self.operands else 0))
        self.choices = [role.patterns(role.type(value_type).element) for role in operation.roles]
        self.input = self._make_input()
        self.results = []  # Pairs of a form and a column.
        self.text = self._make_kernel()

    def _make_input(self):
        """Every pair of values for the first two operands, as far as the rows go."""
        length = self.type.length or 1
        tuples = list(itertools.product(*self.choices[:2]))
        self.random.shuffle(tuples)
        chosen = list(itertools.islice(itertools.cycle(tuples), ROWS * length))
        columns = [*zip(*chosen, strict=True), *(self.random.choices(c, k=len(chosen)) for c in self.choices[2:])]
        return b"".join(
            column.pack(patterns[row * length : (row + 1) * length] for row in range(ROWS))
            for column, patterns in zip(self.operands, columns, strict=True)
        )

    def _constant(self, position):
        column, length = self.operands[position], self.type.length or 1
        patterns = self.random.choices(self.choices[position], k=length)
        return ir.constant(column.type, patterns if self.random.random() < 0.5 else patterns[:1] * length)

    def _forms(self):
        count = len(self.operands)
        letters = ["".join(form) for form in itertools.product("du", repeat=count) if count < 4 or form[2] == form[3]]
        for position, others in itertools.product(range(count), "du"):
            letters += [others * position + "c" + others * (count - position - 1)] * (
                CONSTANT_FORMS if count > 1 else 1
            )
        fixed = [role.guard is None for role in self.operation.roles]
        for others in "du" * CONSTANT_FORMS * 2 * any(fixed):
            letters.append("".join("c" if is_fixed else others for is_fixed in fixed))
        for form in [*letters, "c" * count]:
            yield [self._constant(position) if letter == "c" else letter for position, letter in enumerate(form)]

    def _cell(self, builder, row, lane):
        """Neighbouring work-items have neighbouring cells, so that narrow atomics contend for a word."""
        home, space = CELLS[self.operation.name.partition("-in-")[2]]
        if home == PRIVATE:
            pointer = builder.alloca(self.type, 8)
        else:
            pointer = builder.offset(*((TABLE, row) if home == GLOBAL else (LDS_CELLS, lane)), unit=self.type)
        return builder.cast("addrspacecast", pointer, Pointer(space))

    def _add_result(self, form, value_type):
        self.results.append((form, Column(value_type, self.results[-1][1].end if self.results else 0)))
        return self.results[-1][1]

    def _make_kernel(self):
        builder = ir.Builder()
        lane = builder.intrinsic(I32, "amdgcn.workitem.id.x")
        first_row = builder.binary("mul", builder.intrinsic(I32, "amdgcn.workgroup.id.x"), Value(I32, "%group_size"))
        row = builder.binary("add", first_row, lane)
        loaded = [
            {"u": column.load(builder, IN, first_row), "d": column.load(builder, IN, row)} for column in self.operands
        ]
        places = {"cell": self._cell(builder, row, lane)} if "{cell}" in self.operation.text else {}
        for form in self._forms():
            if "{shared}" in self.operation.text:
                places["shared"] = builder.offset(OUT, self._add_result(form, self.type).start)
            operands = [values.get(kind, kind) for values, kind in zip(loaded, form, strict=True)]
            result = self.operation.emit(builder, self.type, operands, **places)
            for part in builder.fields(result) if isinstance(result.type, Aggregate) else [result]:
                column = self._add_result(form, part.type)
                widened = builder.cast(self.random.choice(["zext", "sext"]), part, ir.storage_type(part.type))
                builder.store(widened, column.address(builder, OUT, row), column.stride)
        builder.emit("ret void")
        return builder.finish(host.kernel_signature(self.kernel, [str(OUT), f"{IN.type} noalias %in", str(TABLE)]))

    def _equivalent(self, scalar, actual, expected):
        if actual == expected or not isinstance(scalar, Float):
            return actual == expected
        got, wanted = scalar.decode(actual), scalar.decode(expected)
        if math.isnan(got) or math.isnan(wanted):
            return math.isnan(got) and math.isnan(wanted)
        return abs(actual - expected) <= self.operation.ulps or (self.operation.either_zero and got == wanted)

    def _compare(self, actual, expected, group_size):
        differs = np.frombuffer(actual, np.uint8) != np.frombuffer(expected, np.uint8)
        for form, column in self.results:
            for row in np.flatnonzero(differs[column.start : column.end].reshape(ROWS, -1).any(axis=1)).tolist():
                got, wanted = column.patterns(actual, row), column.patterns(expected, row)
                if got == wanted:
                    raise Failure(f"the padding after the result at %out + {column.start} was overwritten")
                if all(self._equivalent(column.type.element, *pair) for pair in zip(got, wanted, strict=True)):
                    continue
                rows = {"d": row, "u": row - row % group_size}
                operands = [
                    f"{kind} {operand.describe(self.input, rows[kind])}" if kind in rows else f"c {kind.name}"
                    for kind, operand in zip(form, self.operands, strict=True)
                ]
                raise Failure(
                    f"({', '.join(operands)}) gives {column.describe(actual, row)}, and on the host "
                    f"{column.describe(expected, row)}; the result is stored at %out + {column.start}"
                )

    def check(self, workspace, code_object, host_program):
        out = b"\x5a" * self.results[-1][1].end
        for size in (GROUP_SIZE, 1):
            run = host.Run(self.kernel, ROWS // size, size, out, self.input, bytes(8 * ROWS))
            expected = host.run_on_host(workspace, host_program, run)
            self._compare(host.run_on_simulator(workspace, code_object, run), expected, size)


def module_text(tests):
    return "\n".join([host.MODULE_HEADER, host.ID_DECLARATIONS, GLOBALS, *(test.text for test in tests)])


def check(options, workspace, case):
    def compile_tests(tests):
        return workspace.compile(options.compiler, workspace.write("operations.ll", module_text(tests)))

    sampler = random.Random(f"{options.seed} {case.name}")
    chosen = [op for op in operations_on(case.subject) if sampler.random() < options.sample]
    tests = [Test(op, case.subject, options.seed) for op in chosen if runner.wants_part(options, op.name)]
    if not tests:
        return
    host_program = host.compile_for_host(workspace, module_text(tests))
    try:
        whole = compile_tests(tests)
    except CommandFailure:
        whole = None  # Compile the kernels one by one, to find those at fault.
    for test in tests:
        yield runner.attempt(
            f"{case.name}/{test.operation.name}",
            lambda test=test: test.check(workspace, whole or compile_tests([test]), host_program),
        )


def main():
    parser = runner.make_parser(__doc__)
    parser.add_argument("--seed", type=int, default=0, help="chooses the constants and the sample")
    parser.add_argument("--sample", type=float, default=1, metavar="SHARE", help="run only this share of the tests")
    parser.add_argument("--type", action="append", help="test this type, such as i93 or v7half (repeatable)")
    options = runner.parse_options(parser)
    options.programs = options.programs.with_flags("--verify")
    names = options.type or f"{SCALAR_TYPES} {VECTOR_TYPES}".split()
    cases = [Case(name, mcpu, ir.parse_type(name)) for mcpu in options.mcpu for name in names]
    counts = runner.run_cases(options, cases, check, lambda case: [f"--seed={options.seed}", f"--type={case.name}"])
    return runner.exit_status(counts)


if __name__ == "__main__":
    sys.exit(main())
