"""Print kernels of random inline assembly, with their results: random_statements.py SEED COUNT [agprs]

A statement first overwrites all that its constraints allow, then folds its inputs into one scalar and one vector sum,
and last derives each output from a sum. So any operand in a wrong register changes the result.
"""

import random
import sys
from dataclasses import dataclass

LANES = 8
MASK = 2**32 - 1


@dataclass
class Value:
    name: str
    words: int
    lanes: list
    is_uniform: bool


@dataclass
class Operand:
    bank: str
    words: int
    code: str


class Kernel:
    def __init__(self, name, chance, banks):
        self.chance, self.banks = chance, banks
        self.name, self.lines, self.count, self.block = name, [], 0, "entry"
        self.values = [Value("%t", 1, list(range(LANES)), False), Value("%n", 1, [77] * LANES, True)]
        self.values += [Value("%wide", 2, [0x1234567890] * LANES, True), Value("5", 1, [5] * LANES, True)]
        self.values.append(Value("81985529216486895", 2, [81985529216486895] * LANES, True))

    def fresh(self):
        self.count += 1
        return f"x{self.count}"

    def emit(self, text):
        name = "%" + self.fresh()
        self.lines.append(f"{name} = {text}")
        return name

    def claim(self, taken, bank, words):
        """Some of these registers are ones that the compiler keeps for itself."""
        choices = {"s": [*range(0, 12), 30, 34, 36, 40, 42, 70], "v": [*range(0, 12), 30, 40, 42], "a": range(0, 8)}[
            bank
        ]
        free = [n for n in choices if n % words == 0 and not {(bank, n), (bank, n + words - 1)} & taken]
        if not free:
            return None
        first = self.chance.choice(free)
        taken |= {(bank, first), (bank, first + words - 1)}
        return f"{bank}[{first}:{first + words - 1}]"

    def operand(self, taken):
        bank = self.chance.choice(self.banks)
        words = 1 if bank == "a" else self.chance.choice([1, 1, 2])
        named = self.chance.random() < 0.3 and self.claim(taken, bank, words)
        return Operand(bank, words, f"{{{named}}}" if named else bank)

    def pick(self, operand):
        return self.chance.choice(
            [v for v in self.values if v.words == operand.words and (v.is_uniform or operand.bank != "s")]
        )

    def statement(self):
        chance, taken = self.chance, set()
        pairs = {name: self.claim(taken, name[0], 2) for name in ("s_sum", "s_part", "v_sum", "v_part")}
        low = {name: f"{name[0]}{pair[2:].split(':')[0]}" for name, pair in pairs.items()}
        trashed = list(filter(None, (self.claim(taken, chance.choice("sv"), 1) for _ in range(chance.randrange(4)))))
        input_registers = set(taken)
        outputs = [self.operand(taken) for _ in range(chance.randint(1, 4))]
        tied = [number for number in range(len(outputs)) if chance.random() < 0.4]
        early = [number for number in range(len(outputs)) if number not in tied and chance.random() < 0.3]
        # An input may be in the register of an output only if all are written last.
        inputs = [self.operand(taken if tied or early else input_registers) for _ in range(chance.randrange(5))]
        inputs += [Operand(outputs[number].bank, outputs[number].words, str(number)) for number in tied]
        chance.shuffle(inputs)
        given = [self.pick(operand) for operand in inputs]

        text = [f"{register[0]}_mov_b32 {register}, -3" for register in trashed]
        text += [f"s_mov_b64 {pairs['s_sum']}, 1", f"v_lshlrev_b64 {pairs['v_sum']}, 0, 1"]
        text += [write(outputs[number], number, 9, pairs, low) for number in early]
        scalar, vector = 1, [1] * LANES
        for number, (operand, value) in enumerate(zip(inputs, given, strict=True), len(outputs)):
            parts = [lane >> (7 if operand.words == 2 else 0) & MASK for lane in value.lanes]
            text += read(operand, number, pairs, low)
            if operand.bank == "s":
                scalar = (scalar * 2 ^ parts[0]) & MASK
            else:
                vector = [(total * 2 ^ part) & MASK for total, part in zip(vector, parts, strict=True)]
        text += [write(output, number, number + 1, pairs, low) for number, output in enumerate(outputs)]

        codes = [("=&" if number in early else "=") + output.code for number, output in enumerate(outputs)]
        codes += [operand.code for operand in inputs] + [f"~{{{name}}}" for name in [*pairs.values(), *trashed, "scc"]]
        types = [f"i{32 * output.words}" for output in outputs]
        result_type = types[0] if len(types) == 1 else "{" + ", ".join(types) + "}"
        arguments = ", ".join(f"i{32 * value.words} {value.name}" for value in given)
        joined = "\\0A".join(text)
        call = self.emit(f'call {result_type} asm "{joined}", "{",".join(codes)}"({arguments})')
        return [
            Value(
                call if len(types) == 1 else self.emit(f"extractvalue {result_type} {call}, {number}"),
                output.words,
                [(total << number + 1) % 2 ** (32 * output.words) for total in sums],
                output.bank == "s",
            )
            for number, output in enumerate(outputs)
            for sums in [[scalar] * LANES if output.bank == "s" else vector]
        ]

    def in_some_lanes(self):
        before, inside, after, bound = self.block, self.fresh(), self.fresh(), self.chance.randint(0, LANES)
        self.lines += [f"br i1 {self.emit(f'icmp ult i32 %t, {bound}')}, label %{inside}, label %{after}", f"{inside}:"]
        results = self.statement()
        self.lines += [f"br label %{after}", f"{after}:"]
        self.block = after
        for result in results:
            other = self.pick(Operand("v", result.words, ""))
            result.name = self.emit(f"phi i{32 * result.words} [{result.name}, %{inside}], [{other.name}, %{before}]")
            result.lanes, result.is_uniform = result.lanes[:bound] + other.lanes[bound:], False
        return results

    def text(self):
        for _ in range(self.chance.randint(3, 14)):
            self.values += self.in_some_lanes() if self.chance.random() < 0.25 else self.statement()
            if self.chance.random() < 0.1:
                self.lines.append("call void @elsewhere()")
        total, expected = "0", [0] * LANES
        for value in self.values:
            word = value.name
            if value.words == 2:
                word = self.emit(f"trunc i64 {self.emit(f'lshr i64 {word}, 7')} to i32")
            total = self.emit(f"add i32 {self.emit(f'mul i32 {total}, 3')}, {word}")
            expected = [
                (3 * a + (b >> 7 * (value.words - 1))) & MASK for a, b in zip(expected, value.lanes, strict=True)
            ]
        body = "\n  ".join(self.lines)
        return f"""
define internal i32 @{self.name}.body(i32 %t, i32 inreg %n, i64 inreg %wide) {{
entry:
  {body}
  ret i32 {total}
}}

; LAUNCH: {self.name} {LANES} u32:77 u64:0x1234567890 => {expected}
define amdgpu_kernel void @{self.name}(ptr addrspace(1) %out, i32 %n, i64 %wide) {{
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  {body}
  %again = call i32 @{self.name}.body(i32 %t, i32 inreg %n, i64 inreg %wide)
  %twice = add i32 %again, %again
  %result = sub i32 %twice, {total}
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %result, ptr addrspace(1) %mine
  ret void
}}"""


def read(operand, number, pairs, low):
    unit = "s" if operand.bank == "s" else "v"
    total, part = low[f"{unit}_sum"], low[f"{unit}_part"]
    fetch = {
        ("s", 1): f"s_mov_b32 {part}, ${number}",
        ("s", 2): f"s_lshr_b64 {pairs['s_part']}, ${number}, 7",
        ("v", 1): f"v_mov_b32 {part}, ${number}",
        ("v", 2): f"v_lshrrev_b64 {pairs['v_part']}, 7, ${number}",
        ("a", 1): f"v_accvgpr_read_b32 {part}, ${number}",
    }[operand.bank, operand.words]
    double = f"s_lshl_b32 {total}, {total}, 1" if unit == "s" else f"v_lshlrev_b32 {total}, 1, {total}"
    return [fetch, double, f"{unit}_xor_b32 {total}, {total}, {part}"]


def write(operand, number, shift, pairs, low):
    return {
        ("s", 1): f"s_lshl_b32 ${number}, {low['s_sum']}, {shift}",
        ("s", 2): f"s_lshl_b64 ${number}, {pairs['s_sum']}, {shift}",
        ("v", 1): f"v_lshlrev_b32 ${number}, {shift}, {low['v_sum']}",
        ("v", 2): f"v_lshlrev_b64 ${number}, {shift}, {pairs['v_sum']}",
        (
            "a",
            1,
        ): f"v_lshlrev_b32 {low['v_part']}, {shift}, {low['v_sum']}\\0Av_accvgpr_write_b32 ${number}, {low['v_part']}",
    }[operand.bank, operand.words]


first_seed, count = int(sys.argv[1]), int(sys.argv[2])
print('target triple = "amdgcn-amd-amdhsa"\ndefine internal void @elsewhere() noinline { ret void }')
for seed in range(first_seed, first_seed + count):
    print(Kernel(f"seed{seed}", random.Random(seed), "svva" if sys.argv[3:] else "svv").text())
