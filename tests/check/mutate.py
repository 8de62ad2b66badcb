#!/usr/bin/python3
"""Delete waits and hazard instructions from llc's code, and count how many deletions lanec-check reports.

Each round deletes one instruction from each function, in llc's machine IR. llc judges whether it was needed: its passes
for waits and hazards run again, without its memory model, and the deletion is wrong if they then make up for it.
The code is the corpus's, or with --random that of tests/hazards, which has many more kinds of hazard.
"""

import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "hazards"))

import against_llc
from findings import is_fault_of_llc, run_checker
from harness import corpus
from harness.runner import FAILED, Case, Options, Result, exit_status, make_parser, parse_options, run_cases
from harness.tools import TRIPLE, Failure, Workspace, cached_path, fingerprint, publish, with_one_level

LAST_PASS = "amdgpu-wait-sgpr-hazards"
PASSES = f"si-insert-waitcnts,post-RA-hazard-rec,{LAST_PASS}"
PADDING = re.compile(
    r"S_WAIT\w+.*|S_NOP \d+|V_NOP|\$sgpr_null = S_MOV_B32 0|\$(vgpr\d+) = V_MOV_B32_e32 (?:undef |killed )\$\1\b"
)
LEAST_RATE = 0.95

REPORTED = "wrong and reported"
MISSED = "wrong and missed"
ALSO_REPORTED = "reported, though llc leaves it"
HARMLESS = "for the memory model, or redundant"


@dataclass(frozen=True)
class Function:
    name: str
    head: str
    body: list[str]

    def without(self, line: int) -> "Function":
        return Function(self.name, self.head, self.body[:line] + self.body[line + 1 :])

    def padding(self) -> Counter[str]:
        return Counter(found[0] for line in self.body if (found := PADDING.search(line)))


@dataclass(frozen=True)
class Module:
    ir: str
    functions: list[Function]

    @staticmethod
    def parse(text: str) -> "Module":
        # llc can't read back the implicit operands that it narrows for wave32. It narrows them again.
        text = re.sub(r"(implicit[\w -]* \$vcc)_lo", r"\1", text)
        ir, *documents = re.split(r"^---\n(?=name:)", text, flags=re.MULTILINE)
        parts = [document.partition("\nbody:") for document in documents]
        return Module(ir, [Function(head.split()[1].strip("'"), head, body.split("\n")) for head, _, body in parts])

    def text(self) -> str:
        return self.ir + "".join(f"---\n{each.head}\nbody:" + "\n".join(each.body) for each in self.functions)


def llc(workspace: Workspace, *words: str | Path) -> str:
    return workspace.run("llc-22", f"-mtriple={TRIPLE}", *workspace.target.flags, *words)


def corpus_module(workspace: Workspace, bitcode: Path) -> Module:
    flags = [*with_one_level(["-O2", *workspace.module_flags]), f"-stop-after={LAST_PASS}"]
    cached = cached_path(
        "llc", fingerprint("llc-22"), " ".join([workspace.mcpu, *flags]).encode(), bitcode.read_bytes()
    )
    if not cached.exists():
        llc(workspace, *flags, bitcode, "-o", "original.mir")
        publish(workspace.folder / "original.mir", cached)
    return Module.parse(cached.read_text())


def random_module(workspace: Workspace, rng: random.Random, count: int) -> Module:
    chip, wave_size = workspace.target.chip, workspace.target.wave_size
    templates = [each for each in against_llc.TEMPLATES if {chip, f"{chip}/{wave_size}"} & set(each.chips)]
    if not templates:
        raise Failure(f"tests/hazards has no instructions for {chip}")
    kinds = ["amdgpu_kernel" if against_llc.is_kernel(number) else "" for number in range(count)]
    parts = ["--- |\n", *(f"  define {kind} void @f{number}() {{ ret void }}\n" for number, kind in enumerate(kinds))]
    parts.append("...\n")
    for number in range(count):
        text = against_llc.their_text(number, against_llc.random_function(rng, templates, chip, wave_size))
        is_entry = "true" if against_llc.is_kernel(number) else "false"
        parts.append(text.replace("body:", f"machineFunctionInfo: {{isEntryFunction: {is_entry}}}\nbody:"))
    return Module.parse(llc(workspace, f"-run-pass={PASSES}", workspace.write("random.mir", "".join(parts)), "-o", "-"))


def examine(workspace: Workspace, name: str, module: Module) -> tuple[dict[str, str], list[Counter[str]]]:
    """The checker's first finding in each function, and the padding that each has once llc's passes have run again."""
    source = workspace.write(f"{name}.mir", module.text())
    llc(workspace, f"-start-after={LAST_PASS}", "-filetype=obj", source, "-o", f"{name}.o")
    findings = {
        found.function: found.text
        for found in reversed(run_checker(workspace, workspace.folder / f"{name}.o"))
        if found.topic in ("wait", "hazard") and not is_fault_of_llc(workspace.target.chip, found)
    }
    repaired = Module.parse(llc(workspace, f"-run-pass={PASSES}", source, "-o", "-"))
    return findings, [function.padding() for function in repaired.functions]


def waits_for_lds_alone(chip: str, text: str) -> bool:
    other_counters = 0xFC07 if chip.startswith("gfx11") else 0xC07F
    counts = re.search(r"S_WAITCNT (\d+)", text)
    return int(counts[1]) & other_counters == other_counters if counts else "S_WAIT_DSCNT" in text


def has_loaded_address(function: Function, line: int, access: str) -> bool:
    """Whether the nearest instruction above that writes the address of this LDS load is a load."""
    address = re.findall(r"vgpr\d+", access.partition(" = ")[2])[0]
    writers = (text for text in reversed(function.body[:line]) if re.search(rf"{address}(?!\d).* = ", text))
    return bool(re.search("_LOAD|_READ", next(writers, "")))


def excuse(chip: str, function: Function, line: int) -> str | None:
    """Why llc puts back a wait that neither a register nor a hazard needs, where the next instruction shows that."""
    following = next((text for text in function.body[line + 1 :] if not PADDING.search(text)), "")
    if " = DS_READ" in following and waits_for_lds_alone(chip, function.body[line]):
        return None if has_loaded_address(function, line, following) else "between two LDS loads into one register"
    if "S_WAITCNT " in function.body[line] and re.search("S_BARRIER|BUFFER_(WBINVL1|GL._INV)", following):
        return "for memory, before a barrier or an invalidation"
    if re.search("STORECNT|VSCNT|S_WAITCNT 3952", function.body[line]) and "S_SETPC_B64_return" in following:
        return "for stores, before a return"
    return None


def judge(chip: str, function: Function, line: int, is_needed: bool, is_reported: bool) -> tuple[str, str]:
    if is_reported:
        return (REPORTED if is_needed else ALSO_REPORTED), ""
    if not is_needed:
        return HARMLESS, ""
    if reason := excuse(chip, function, line):
        return reason, ""
    context = [f"{'>' if index == line else ' '}{text[:150]}" for index, text in enumerate(function.body)]
    return MISSED, "\n".join(["", *context[max(line - 5, 0) : line + 3]])


def check(options: Options, workspace: Workspace, case: Case) -> Iterator[Result]:
    rng = random.Random(f"{options.seed} {case.mcpu} {case.name}")
    module = corpus_module(workspace, case.subject) if case.subject else random_module(workspace, rng, options.random)
    alarms, padding_before = examine(workspace, "intact", module)
    for name, text in alarms.items():
        yield Result(f"{case.name}/{name}", FAILED, f"a finding with nothing deleted: {text}")
    untried = []
    for function in module.functions:
        lines = [index for index, text in enumerate(function.body) if PADDING.search(text)]
        untried.append([] if function.name in alarms else rng.sample(lines, len(lines)))
    for round_number in range(min(options.rounds, max(map(len, untried), default=0))):
        chosen = [lines.pop() if lines else None for lines in untried]
        mutants = [
            each if line is None else each.without(line) for each, line in zip(module.functions, chosen, strict=True)
        ]
        findings, padding_after = examine(workspace, f"round{round_number}", Module(module.ir, mutants))
        for index, (function, line) in enumerate(zip(module.functions, chosen, strict=True)):
            if line is not None:
                deleted = function.padding() - mutants[index].padding()
                is_needed = padding_after[index] + deleted != padding_before[index]
                yield Result(
                    f"{case.name}/{function.name}",
                    *judge(workspace.target.chip, function, line, is_needed, function.name in findings),
                )


def main() -> int:
    parser = make_parser(__doc__)
    corpus.add_options(parser, ["darktable-buffers", "pyopencl", "rocprim", "triton"])
    parser.add_argument("--random", type=int, metavar="N", help="use N random functions for each chip, not the corpus")
    parser.add_argument("--rounds", type=int, default=3, help="deletions from each function")
    parser.add_argument("--seed", type=int, default=0)
    options = parse_options(parser)
    cases = [Case("random", mcpu, None) for mcpu in options.mcpu] if options.random else corpus.cases(options)
    again = ["--seed", str(options.seed), "--rounds", str(options.rounds)]
    counts = run_cases(
        options,
        cases,
        check,
        lambda case: [*again, *(corpus.suite_option(case) if case.subject else ["--random", str(options.random)])],
    )
    total = sum(counts.values(), Counter())
    wrong, deletions = total[REPORTED] + total[MISSED], total.total() - total[FAILED]
    reported = total[REPORTED] + total[ALSO_REPORTED]
    print(f"reported: {total[REPORTED]} of {wrong} wrong deletions, and {reported} of all {deletions}")
    return exit_status(counts) or int(total[REPORTED] < LEAST_RATE * wrong)


if __name__ == "__main__":
    sys.exit(main())
