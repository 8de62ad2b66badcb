#!/usr/bin/python3
"""Compile every operation with every ordering, scope and address space, and compare the sequences with llc's.

Both compilers are stopped once they have applied the memory model, where each wait still says what the model requires
rather than what happens to be in flight. Cache bits, write-backs and invalidations must be the same, and lanec must
wait for at least what llc waits for at each point.
"""

import itertools
import random
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from harness.runner import FAILED, PASSED, Case, Options, Result, exit_status, make_parser, parse_options, run_cases
from harness.tools import TRIPLE, CommandFailure, Workspace

RDNA = ["gfx1010", "gfx1030", "gfx1100", "gfx1151", "gfx1201"]
CDNA = ["gfx90a", "gfx942", "gfx950"]
CHIPS = ["gfx900", "gfx908", *CDNA, *RDNA]
SPACES = {"flat": 0, "global": 1, "local": 3, "private": 5}
WIDTHS = ["singlethread", "wavefront", "workgroup", "cluster", "agent"]
SCOPES = [*WIDTHS, "", *(f"{width}-one-as" for width in WIDTHS), "one-as"]
LOAD_ORDERINGS = ["unordered", "monotonic", "acquire", "seq_cst"]
STORE_ORDERINGS = ["unordered", "monotonic", "release", "seq_cst"]
FENCE_ORDERINGS = ["acquire", "release", "acq_rel", "seq_cst"]
FENCE_LIMITS = {"all": "", "global": ", !mmra !1", "local": ", !mmra !2", "both": ", !mmra !{!1, !2}"}
METADATA = """
!0 = !{i32 1}
!1 = !{!"amdgpu-synchronize-as", !"global"}
!2 = !{!"amdgpu-synchronize-as", !"local"}
"""


def atomic_bodies(pointer: str, sync: str, has_updates: bool) -> Iterator[tuple[str, str]]:
    for ordering in LOAD_ORDERINGS:
        yield f"load.{ordering}", f"%r = load atomic i32, {pointer} {sync} {ordering}, align 4"
    for ordering in STORE_ORDERINGS:
        yield f"store.{ordering}", f"store atomic i32 %v, {pointer} {sync} {ordering}, align 4"
    for ordering in ["monotonic", *FENCE_ORDERINGS] if has_updates else []:
        yield f"exchange.{ordering}", f"%r = atomicrmw xchg {pointer}, i32 %v {sync} {ordering}"
        yield f"add_unused.{ordering}", f"%unused = atomicrmw add {pointer}, i32 %v {sync} {ordering}"
        for failure in LOAD_ORDERINGS[1:]:
            compare = f"%pair = cmpxchg {pointer}, i32 0, i32 %v {sync} {ordering} {failure}"
            yield f"compare.{ordering}.{failure}", f"{compare}\n%r = extractvalue {{i32, i1}} %pair, 0"


def ordinary_bodies(pointer: str) -> Iterator[tuple[str, str]]:
    for volatile, hint in itertools.product(["", "volatile"], ["", ", !nontemporal !0"]):
        name = f"{volatile or 'plain'}{'.streaming' if hint else ''}"
        yield f"load.{name}", f"%r = load {volatile} i32, {pointer}{hint}"
        yield f"store.{name}", f"store {volatile} i32 %v, {pointer}{hint}"


def define(name: str, pointer: str, body: str) -> tuple[str, str]:
    """Arguments and results are in registers, so the body makes the function's only access."""
    name = name.replace("-", "_")
    return name, f"define i32 @{name}({pointer}, i32 %v) {{\n{body}\nret i32 {'%r' if '%r =' in body else '0'}\n}}\n"


def all_functions() -> Iterator[tuple[str, str]]:
    for space, number in SPACES.items():
        pointer = f"ptr addrspace({number}) %p"
        for name, body in ordinary_bodies(pointer):
            yield define(f"{name}.{space}", pointer, body)
        for scope in SCOPES:
            for name, body in atomic_bodies(pointer, f'syncscope("{scope}")', has_updates=space != "private"):
                yield define(f"{name}.{scope or 'system'}.{space}", pointer, body)
    for ordering, scope, (limit, tags) in itertools.product(FENCE_ORDERINGS, SCOPES, FENCE_LIMITS.items()):
        yield define(
            f"fence.{ordering}.{scope or 'system'}.{limit}", "ptr %p", f'fence syncscope("{scope}") {ordering}{tags}'
        )


@dataclass
class Sequence:
    """Accesses and cache controls with their bits, and the counters that must be zero around each."""

    steps: list[tuple[str, int]] = field(default_factory=list)
    waits: list[set[str]] = field(default_factory=lambda: [set()])

    def add(self, mcpu: str, opcode: str, number: int) -> None:
        """`number` is the immediate of a wait, or the cache bits of a memory instruction."""
        if opcode.startswith("s_wait"):
            self.waits[-1] |= zeroed_counters(mcpu, opcode, number)
        elif step := describe_step(mcpu, opcode, number):
            self.steps.append(step)
            self.waits.append(set())

    def covers(self, other: "Sequence") -> bool:
        return self.steps == other.steps and all(map(set.issuperset, self.waits, other.waits))

    def __str__(self) -> str:
        words = []
        for waits, step in itertools.zip_longest(self.waits, self.steps):
            words += [f"wait({' '.join(sorted(waits))})"] if waits else []
            words += [f"{step[0]}({step[1]})"] if step else []
        return " ".join(words) or "nothing"


def zeroed_counters(mcpu: str, opcode: str, immediate: int) -> set[str]:
    if opcode != "s_waitcnt":
        # lanec selects no ray-tracing instruction, so its code has none in flight.
        return set(re.findall(r"_(load|store|sample|ds|km|vs)cnt", opcode))
    is_gfx11 = mcpu.startswith("gfx11")
    vm, lgkm = (immediate >> 10, immediate >> 4 & 63) if is_gfx11 else (immediate & 15, immediate >> 8 & 15)
    return {name for name, count in (("vm", vm), ("lgkm", lgkm)) if count == 0}


def describe_step(mcpu: str, opcode: str, bits: int) -> tuple[str, int] | None:
    if opcode.startswith("ds_"):
        return "lds", 0
    if access := re.match(r"(?:global|flat|scratch|buffer)_(load|store|atomic)", opcode):
        return access[1], bits & ~1 if access[1] == "atomic" else bits  # An atomic's lowest bit asks for its result.
    if opcode.startswith(("buffer_", "global_")):
        return opcode, bits if mcpu in ("gfx942", "gfx950", "gfx1201") else 0  # The other chips don't encode them.
    return None


def llc_sequences(workspace: Workspace, module: Path, flags: list[str]) -> dict[str, Sequence]:
    sequences = {}
    text = workspace.run("llc-22", *flags, "-stop-after=si-memory-legalizer", module, "-o", "-")
    for name, body in re.findall(r"^name: +(\S+)$.*?^body:(.*?)^\.\.\.", text, re.MULTILINE | re.DOTALL):
        sequence = sequences[name] = Sequence()
        for opcode, operands in re.findall(r"^ +(?:.* = )?([A-Z]\w+)(.*?)(?:,? implicit| ::|$)", body, re.MULTILINE):
            numbers = [int(number) for number in re.findall(r" (\d+)", operands)] or [0]
            has_swizzle_operand = re.match("BUFFER_(LOAD|STORE)", opcode)
            sequence.add(
                workspace.mcpu, opcode.lower().removesuffix("_soft"), numbers[-2 if has_swizzle_operand else -1]
            )
    return sequences


def lanec_sequences(workspace: Workspace, module: Path, flags: list[str]) -> dict[str, Sequence]:
    command = [str(workspace.programs.find("lanec")), *workspace.programs.lanec_flags, *flags, str(module)]
    command += ["--verify", "--print-after=memory-model", "-filetype=null"]
    workspace.log(*command)
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        raise CommandFailure("lanec", result.returncode, result.stderr[-1500:])
    sequences = {}
    for name, body in re.findall(r"^function @([\w.]+)(.*?)^}", result.stderr, re.MULTILINE | re.DOTALL):
        sequence = sequences[name] = Sequence()
        for opcode, rest in re.findall(r"^  (?:.* = )?(\w+)(.*)", body, re.MULTILINE):
            number = re.search(r"immediate=(\d+)" if opcode.startswith("s_wait") else r"cache=(\d+)", rest)
            sequence.add(workspace.mcpu, opcode, int(number[1]) if number else 0)
    return sequences


def check(options: Options, workspace: Workspace, case: Case) -> Iterator[Result]:
    rng = random.Random(f"{case.mcpu} {case.name}")
    functions = {name: text for name, text in all_functions() if rng.random() < options.sample}
    module = workspace.write("matrix.ll", "".join(functions.values()) + METADATA)
    flags = [f"-mtriple={TRIPLE}", f"-mcpu={case.mcpu}", *case.subject]
    ours, theirs = lanec_sequences(workspace, module, flags), llc_sequences(workspace, module, flags)
    for name in filter(re.compile(options.part_filter).search, functions):
        difference = f"lanec has {ours[name]}; llc has {theirs[name]}"
        if ours[name] == theirs[name]:
            yield Result(f"{case.name}/{name}", PASSED)
        else:
            yield Result(f"{case.name}/{name}", "stronger" if ours[name].covers(theirs[name]) else FAILED, difference)


def main() -> int:
    parser = make_parser(__doc__)
    parser.add_argument("--sample", type=float, default=1, help="the share of the matrix to try")
    options = parse_options(parser)
    options.mcpu = parser.parse_args().mcpu or CHIPS
    cases = [Case("default", mcpu, []) for mcpu in options.mcpu]
    cases += [Case("cumode", mcpu, ["-mattr=+cumode"]) for mcpu in options.mcpu if mcpu in RDNA]
    cases += [Case("tgsplit", mcpu, ["-mattr=+tgsplit"]) for mcpu in options.mcpu if mcpu in CDNA]
    return exit_status(run_cases(options, cases, check))


if __name__ == "__main__":
    sys.exit(main())
