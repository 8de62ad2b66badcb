"""Weakening assembly by one cache control, cache bit or wait at a time."""

import re
from dataclasses import dataclass

CACHE_CONTROL = re.compile(r"(buffer|global)_(gl[01]_inv|inv|invl2|wb|wbl2|wbinv\w*)\b")
ACCESS = re.compile(r"(?:global|flat)_(load|store|atomic)")
CACHE_BIT = re.compile(r" (glc|dlc|sc0|sc1|scope:\w+)")
IGNORED = ("s_delay_alu", "s_clause", "s_nop", "s_wait_alu", "s_waitcnt_depctr", ";")


@dataclass(frozen=True)
class Deletion:
    kind: str
    # The weakened assembly. A wait may also guard a register, and then it is delayed instead: the second choice.
    choices: list[list[str]]


def separate_waits(line):
    """The waits of an instruction, one counter each."""
    if line.startswith("s_waitcnt "):
        return [f"s_waitcnt {count}" for count in line.split()[1:]]
    if match := re.fullmatch(r"s_wait_(\w+)_dscnt (\w+)", line):
        counts = int(match[2], 0)
        return [f"s_wait_{match[1]} {counts >> 8}", f"s_wait_dscnt {counts & 0xFF}"]
    return [line]


def normalize(assembly):
    """The lines, with the code's comments and timing hints dropped. The metadata keeps its indentation."""
    code, marker, metadata = assembly.partition(".amdgpu_metadata")
    lines = [line.partition(";")[0].strip() for line in code.splitlines()]
    kept = [line for line in lines if line and not line.startswith(IGNORED)]
    return [wait for line in kept for wait in separate_waits(line)] + [marker + metadata]


def is_wait(line):
    return line.startswith("s_wait")


def ordered_thing(line):
    """What a wait before this instruction would hold back, if it is a matter of ordering."""
    if CACHE_CONTROL.match(line):
        return "an invalidation" if "inv" in line else "a write-back"
    if line.startswith("s_barrier"):
        return "a barrier"
    if line.startswith("ds_"):
        return "LDS access"
    if match := ACCESS.match(line):
        return "a load" if match[1] == "load" else "a store or atomic"
    return None


def delete_wait(lines, index):
    held = next(place for place in range(index, len(lines)) if not is_wait(lines[place]))
    thing = ordered_thing(lines[held])
    if thing is None:
        return
    end = held + 1
    while CACHE_CONTROL.match(lines[end]) or lines[end].startswith("s_barrier"):
        end += 1
    counter = re.search(r"(\w\w|lgkm|load|store|sample|bvh|exp)cnt", lines[index].replace("waitcnt", ""))[0]
    delayed = lines[:index] + lines[index + 1 : end] + [lines[index]] + lines[end:]
    yield Deletion(f"wait on {counter} before {thing}", [lines[:index] + lines[index + 1 :], delayed])


def delete_bits(lines, index):
    line = lines[index]
    access = ACCESS.match(line)[1]
    for match in CACHE_BIT.finditer(line):
        if access == "atomic" and match[1] in ("glc", "sc0"):
            continue  # It asks for the old value.
        weakened = line[: match.start()] + line[match.end() :]
        yield Deletion(f"{match[1]} on {access}s", [[*lines[:index], weakened, *lines[index + 1 :]]])


def all_deletions(assembly):
    lines = normalize(assembly)
    for index, line in enumerate(lines):
        if CACHE_CONTROL.match(line):
            yield Deletion(line, [lines[:index] + lines[index + 1 :]])
        elif ACCESS.match(line):
            yield from delete_bits(lines, index)
        elif is_wait(line):
            yield from delete_wait(lines, index)
