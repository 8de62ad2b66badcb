"""Run lanec-check on the cases of one file, and on what is left of each without a line that it needs.

    cases.py FILE

`; CASE: CHIP...` starts the body of a kernel, and `; FUNCTION: CHIP...` that of a function. A line may end in:

    ; needed: TEXT    without this line, or one wait state of this s_nop, there is a finding with the text
    ; finding: TEXT   there is a finding with the text

There may be no other finding.
"""

import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

FIRST_AGPR = {"gfx90a": 128, "gfx942": 64, "gfx950": 64}
KERNEL = """
.rodata
.p2align 6
.amdhsa_kernel {name}
  .amdhsa_next_free_vgpr 128
  .amdhsa_next_free_sgpr 64
  .amdhsa_user_sgpr_count 15
  {more}
.end_amdhsa_kernel
"""


def variants(lines):
    """Yield each body to check, with the texts of its findings."""
    yield lines, re.findall(r"; finding: (.*)", "\n".join(lines))
    for index, line in enumerate(lines):
        if needed := re.search(r"; needed: (.*)", line):
            nop = re.match(r"\s*s_nop ([1-9]\d*)", line)
            yield [*lines[:index], f"s_nop {int(nop[1]) - 1}" if nop else "", *lines[index + 1 :]], [needed[1]]


def assembly(name, kind, chip, lines):
    body = "\n".join(lines).replace(".L", f".L{name}_")
    text = f".text\n.p2align 8\n.type {name},@function\n{name}:\n{body}\n"
    if kind == "FUNCTION":
        return text
    more = f".amdhsa_accum_offset {FIRST_AGPR[chip]}" if chip in FIRST_AGPR else ""
    return text + "s_endpgm\n" + KERNEL.format(name=name, more=more)


def check_chip(target, cases, folder):
    chip, _, mode = target.partition("+")
    source = "".join(assembly(name, kind, chip, lines) for name, kind, lines, _ in cases)
    flags = [f"-mcpu={chip}", *(["-mattr=+wavefrontsize64"] if mode else [])]
    assemble = ["llvm-mc", "-triple=amdgcn-amd-amdhsa", *flags, "-filetype=obj", "-o", "code"]
    subprocess.run(assemble, cwd=folder, input=source, text=True, check=True)
    run = subprocess.run(["lanec-check", "code"], cwd=folder, stdout=subprocess.PIPE, text=True)
    if run.returncode not in (0, 1):
        yield f"{target}: lanec-check's status is {run.returncode}"
    for name, _, lines, expected in cases:
        found = re.findall(rf"^code: {name}\+.*", run.stdout, re.MULTILINE)
        is_as_expected = len(found) == len(expected) and all(map(str.__contains__, found, expected))
        if not is_as_expected:
            yield "\n".join([f"{target}: expected {expected}, found {found} in", *lines])


def main():
    by_chip = defaultdict(list)
    _, *parts = re.split(r"^; (CASE|FUNCTION): (.*)\n", Path(sys.argv[1]).read_text(), flags=re.MULTILINE)
    for kind, chips, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        for chip in chips.split():
            for lines, expected in variants(body.splitlines()):
                by_chip[chip].append((f"case{len(by_chip[chip])}", kind, lines, expected))
    with tempfile.TemporaryDirectory() as folder:
        faults = [fault for chip, cases in by_chip.items() for fault in check_chip(chip, cases, folder)]
    sys.exit("\n".join(faults) or None if by_chip else "there is nothing to check")


main()
