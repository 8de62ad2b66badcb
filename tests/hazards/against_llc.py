#!/usr/bin/python3
"""Resolve the hazards of random machine code with lanec, and check that llc then finds none left.

The code has branches and loops, and few registers, so that most instructions depend on each other.
"""

import random
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from harness.runner import FAILED, PASSED, Case, Options, Result, exit_status, make_parser, parse_options, run_cases
from harness.tools import TRIPLE, Workspace
from instructions import ALL, GFX9, TEMPLATES, XNACK, Template

# How llc spells what lanec may insert.
INSERTED = [
    (r"s_nop", "S_NOP 0"),
    (r"s_nop \{immediate=(\d+)\}", r"S_NOP \1"),
    (r"s_waitcnt_depctr \{immediate=(\d+)\}", r"S_WAITCNT_DEPCTR \1"),
    (r"\$null = s_mov_b32 0.*", "$sgpr_null = S_MOV_B32 0"),
    (r"s_waitcnt_vscnt \$null", "S_WAITCNT_VSCNT undef $sgpr_null, 0"),
    (r"v_nop", "V_NOP_e32 implicit $exec"),
    (r"\$v(\d+) = v_mov_b32 \$v\d+", r"$vgpr\1 = V_MOV_B32_e32 $vgpr\1, implicit $exec"),
]


@dataclass(frozen=True)
class Instruction:
    ours: str
    theirs: str


@dataclass(frozen=True)
class Block:
    instructions: list[Instruction]
    successors: list[int]


def choose_registers(rng: random.Random, field: str, wave_size: int) -> tuple[str, str]:
    """A field of a template, in our spelling and in llc's."""
    mask = wave_size // 32
    if field == "size":
        return str(wave_size), str(wave_size)
    if field in ("vcc", "exec"):
        return f"${106 if field == 'vcc' else 126}*{mask}", f"${field}{'_lo' if mask == 1 else ''}"
    bank = "s" if field[0] == "m" else field[0]
    size = mask if field[0] == "m" else int(field.partition("x")[2] or 1)
    # Wide accumulators may not overlap in part.
    first = rng.choice([0, size]) if size > 4 else rng.randrange(0, 6, min(size, 4 if bank == "s" else 2))
    return f"${bank}{first}*{size}", "$" + "_".join(f"{bank}gpr{first + index}" for index in range(size))


def instantiate(rng: random.Random, template: Template, wave_size: int) -> Instruction:
    fields = sorted(set(re.findall(r"\{(\w+)\}", template.ours)))
    chosen = {field: choose_registers(rng, field, wave_size) for field in fields}
    ours = template.ours.format_map({field: both[0] for field, both in chosen.items()})
    return Instruction(ours, template.theirs.format_map({field: both[1] for field, both in chosen.items()}))


def random_function(rng: random.Random, templates: list[Template], mcpu: str, wave_size: int) -> list[Block]:
    templates = rng.sample(templates, 6)
    # On gfx908 llc takes the longest latency of all the MFMAs that it passes on its way back to the one that matters.
    shapes = [found[0] for template in templates if (found := re.search(r"v_mfma\w+", template.ours))]
    if mcpu == "gfx908":
        templates = [template for template in templates if "mfma" not in template.ours or shapes[0] in template.ours]
    count = rng.choice([1, 2, 4])
    # Where paths meet, llc pairs the distance to one MFMA with the latency of another, and so asks for too much.
    may_branch = not any("mfma" in template.ours for template in templates)
    blocks = []
    for index in range(count):
        body = [instantiate(rng, rng.choice(templates), wave_size) for _ in range(rng.randint(1, 10))]
        successors = [index + 1]
        target = rng.randint(1, count)
        if may_branch and target != index + 1:
            body.append(Instruction(f"s_cbranch_scc1 ^{target}", f"S_CBRANCH_SCC1 %bb.{target}, implicit undef $scc"))
            successors.append(target)
        blocks.append(Block(body, successors))
    return [*blocks, Block([Instruction("s_endpgm", "S_ENDPGM 0")], [])]


def is_kernel(number: int) -> bool:
    return number % 4 != 0


def our_text(functions: list[list[Block]], mcpu: str, wave_size: int) -> str:
    """Each instruction's `line` is its place in its block, counted from one."""
    lines = ["mir 1", f"target amdgcn {mcpu} wave_size={wave_size} may_replay_faults={int(mcpu in XNACK)}"]
    for number, blocks in enumerate(functions):
        lines.append(f"{'kernel' if is_kernel(number) else 'function'} @f{number}() final {{")
        for index, block in enumerate(blocks):
            lines.append(f"^{index}: linear to " + " ".join(f"^{successor}" for successor in block.successors))
            for place, instruction in enumerate(block.instructions, 1):
                operands, _, attributes = instruction.ours.removesuffix(">>").partition("<<")
                lines.append(f"{operands} {{{attributes} line={place}}}")
        lines.append("}")
    return "\n".join(lines)


def respell(line: str, block: Block) -> Instruction:
    if place := re.search(r"line=(\d+)", line):
        return block.instructions[int(place[1]) - 1]
    return next(
        Instruction(line, found.expand(theirs)) for ours, theirs in INSERTED if (found := re.fullmatch(ours, line))
    )


def read_back(text: str, originals: list[Block]) -> list[Block]:
    bodies = re.split(r"^\^.*\n", text, flags=re.MULTILINE)[1:]
    return [
        Block([respell(line, block) for line in re.findall(r"^  (.*)", body, re.MULTILINE)], block.successors)
        for body, block in zip(bodies, originals, strict=True)
    ]


def their_text(number: int, blocks: list[Block]) -> str:
    lines = ["---", f"name: f{number}", "body: |"]
    for index, block in enumerate(blocks):
        lines += [
            f"  bb.{index}:",
            "    successors: " + ", ".join(f"%bb.{successor}" for successor in block.successors),
        ]
        lines += [f"    {instruction.theirs}" for instruction in block.instructions]
    return "\n".join([*lines, "...\n"])


def run_llc(workspace: Workspace, name: str, functions: list[list[Block]], wave_size: int) -> list[str]:
    """The bodies of the functions, once llc has resolved their hazards."""
    parts = ["--- |\n"]
    for number in range(len(functions)):
        parts.append(f"  define {'amdgpu_kernel' if is_kernel(number) else ''} void @f{number}() {{ ret void }}\n")
    parts += ["...\n", *(their_text(number, blocks) for number, blocks in enumerate(functions))]
    source = workspace.write(name, "".join(parts))
    target = [f"-mtriple={TRIPLE}", f"-mcpu={workspace.mcpu}", f"-mattr=+wavefrontsize{wave_size}"]
    output = workspace.run(
        "llc-22", *target, "-run-pass=post-RA-hazard-rec,amdgpu-wait-sgpr-hazards", source, "-o", "-"
    )
    return [part.partition("\n...")[0] for part in output.split("\nbody:")[1:]]


def padding(body: str) -> list[str]:
    return re.findall(r"S_NOP \d+|S_WAITCNT_\w+|null = S_MOV|V_NOP|V_MOV_B32_e32 (?:undef |killed )?\$vgpr", body)


def cost(body: str) -> int:
    """Wait states, with any other inserted instruction as one."""
    return sum(int(word[6:]) + 1 if word.startswith("S_NOP") else 1 for word in padding(body))


def is_available(template: Template, mcpu: str, wave_size: int) -> bool:
    # In wave64 on gfx11, llc waits directly after it rewrites a lane mask, and lanec before the next read.
    if mcpu.startswith("gfx11") and wave_size == 64 and re.search("cndmask|div_fmas", template.ours):
        return False
    return mcpu in template.chips or f"{mcpu}/{wave_size}" in template.chips


def check(options: Options, workspace: Workspace, case: Case) -> Iterator[Result]:
    wave_size: int = case.subject
    rng = random.Random(f"{options.seed} {case.mcpu} {wave_size}")
    templates = [template for template in TEMPLATES if is_available(template, case.mcpu, wave_size)]
    functions = [random_function(rng, templates, case.mcpu, wave_size) for _ in range(options.count)]
    source = workspace.write("input.mir", our_text(functions, case.mcpu, wave_size))
    texts = workspace.run(workspace.programs.find("lanec-opt"), "--passes=hazards", source).split("mir 1\n")[1:]
    resolved = [read_back(text, blocks) for text, blocks in zip(texts, functions, strict=True)]
    ours = [their_text(number, blocks) for number, blocks in enumerate(resolved)]
    for number, rechecked in enumerate(run_llc(workspace, "resolved.mir", resolved, wave_size)):
        if cost(rechecked) == cost(ours[number]) and len(padding(rechecked)) == len(padding(ours[number])):
            yield Result(f"{case.name}/f{number}", PASSED)
        else:
            yield Result(f"{case.name}/f{number}", FAILED, f"llc adds to\n{ours[number]}and makes{rechecked}")
    if options.verbose:
        theirs = sum(map(cost, run_llc(workspace, "unresolved.mir", functions, wave_size)))
        print(f"{case.mcpu} {case.name}: lanec inserts {sum(map(cost, ours))} wait states, and llc {theirs}")


def main() -> int:
    parser = make_parser(__doc__)
    parser.add_argument("--count", type=int, default=2000, help="functions for each chip and wave size")
    parser.add_argument("--seed", type=int, default=0)
    options = parse_options(parser)
    options.mcpu = parser.parse_args().mcpu or ALL
    cases = [Case(f"wave{size}", mcpu, size) for mcpu in options.mcpu for size in ([64] if mcpu in GFX9 else [32, 64])]
    again = ["--seed", str(options.seed), "--count", str(options.count)]
    return exit_status(run_cases(options, cases, check, lambda _: again))


if __name__ == "__main__":
    sys.exit(main())
