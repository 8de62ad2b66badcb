#!/usr/bin/python3
"""Call each AMDGPU intrinsic that LLVM lists. lanec must compile what llc does, and its code must give llc's results.

passed: the results are equal.   compiled: both compile it, and the results can't be compared.
lacking: the chip lacks it.   extra: only lanec compiles it.   refused: llc compiles it, and lanec refuses it by design.
"""

import os
import random
import re
import struct
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from harness import runner
from harness.runner import PASSED, Case, Result
from harness.simulator import Buffer, Launch, simulate
from harness.tools import TRIPLE, CommandFailure, Failure, cached_path, fingerprint, publish
from intrinsic_calls import MOST_ARGUMENTS, REGION_BYTES, ROW_BYTES, Kernel, overloads_of, read_intrinsics

# docs/support.md gives the reasons.
REFUSED = re.compile(
    r"exp($|\.)|interp|kill|wqm|softwqm|strict.wqm|ps.live|live.mask|init\.|lds.(direct|param)|pops|s.wait.event"
    r"|ds.ordered|ds.(add|sub).gs|(s.)?cluster|image.bvh|ds.bvh|(if|else|loop|end.cf|if.break|lds.kernel.id)$"
    r"|s.barrier.(init|join|leave|signal.var)|s.get.named.barrier|image.*\.cd\.|image.msaa.load.x"
)
IMAGELESS_CHIPS = ["gfx942", "gfx950", "gfx9-4-generic"]  # llc silently drops their image accesses.
# These can't be called from a kernel with ordinary operands.
UNCALLED = re.compile(r"cs.chain|set.inactive.chain|call.whole.wave|reloc.constant")
# Their results depend on the time or on the code's place, or they need what the kernel doesn't set up.
# llc's stochastic conversions to fp4 lose the bytes that they should keep.
INCOMPARABLE = re.compile(
    r"s.(getpc|mem|setreg|sendmsg|sethalt|barrier.(signal|wait))|dead|image|ds.gws|.*\.ptr$|make.buffer|addrspacecast"
    r"|cvt.scalef32.sr.pk.fp4"
)
# Images differ by dimension only in their number of addresses.
RARE_DIMENSIONS = re.compile(
    r"image\.(?!(load|store|sample|sample.d|atomic.add)\.\w+$).*\.(1d|3d|cube|\ddarray|2darraymsaa)\b"
)


def compile_with_llc(workspace, module):
    """The code object, or nothing if llc fails. That is cached too."""
    failed = cached_path("llc-failures", fingerprint("llc-22"), workspace.mcpu.encode(), module.read_bytes())
    if not failed.exists():
        try:
            return workspace.compile("llc", module)
        except CommandFailure:
            publish(workspace.write("failed", ""), failed)
    return None


def is_fit_for_chip(workspace, module):
    """llc writes some instructions for chips that lack them, and then the assembler refuses its assembly."""
    assembly = workspace.compile("llc", module, "asm")
    try:
        workspace.run("llvm-mc-22", f"--triple={TRIPLE}", *workspace.target.flags, "--filetype=null", assembly)
    except CommandFailure:
        return False
    return True


def launch_of(name, wave_size):
    """Every half of the input is a moderate float, and so is every wider float."""
    data = random.Random(name)
    numbers = [data.choice([-1, 1]) * data.uniform(0.25, 3) for _ in range(4099)]
    block = struct.pack(f"<{len(numbers)}e", *numbers)
    given = (block * (MOST_ARGUMENTS + 1))[: MOST_ARGUMENTS * REGION_BYTES]
    out = bytes(3 * REGION_BYTES) + given[64:][:REGION_BYTES] + bytes(REGION_BYTES)
    return Launch("test", [wave_size], [wave_size], [Buffer(out), Buffer(given), "i32:7"])


def require_same(found, expected):
    for start in range(0, len(expected), 4):
        if found[start : start + 4] != expected[start : start + 4]:
            region, rest = divmod(start, REGION_BYTES)
            words = [data[start : start + 4][::-1].hex() for data in (found, expected)]
            raise Failure(
                f"region {region}, row {rest // ROW_BYTES}, byte {rest % ROW_BYTES}: {words[0]}, not {words[1]}"
            )


def judge(workspace, intrinsic, overloads):
    wave_size = workspace.target.wave_size
    module = workspace.write("test.ll", Kernel(intrinsic, overloads, workspace.target).text())
    theirs = compile_with_llc(workspace, module)
    try:
        ours = workspace.compile("lanec", module)
    except CommandFailure as failure:
        if failure.status != 1 or "internal error" in str(failure):
            raise
        is_dropped = intrinsic.name.startswith("image") and workspace.target.chip in IMAGELESS_CHIPS
        if not theirs or is_dropped or not is_fit_for_chip(workspace, module):
            return "lacking", str(failure)
        if REFUSED.match(intrinsic.name):
            return "refused", str(failure)
        raise
    if not theirs:
        return "extra", "llc fails"
    if INCOMPARABLE.match(intrinsic.name):
        return "compiled", ""
    launch = launch_of(intrinsic.name, wave_size)
    try:
        expected = simulate(workspace, theirs, launch)[0]
    except CommandFailure as failure:
        return "compiled", f"llc's code: {failure}"
    require_same(simulate(workspace, ours, launch)[0], expected)
    return PASSED, ""


def check(options, workspace, case):
    yield Result(case.name, *judge(workspace, *case.subject))


def main():
    parser = runner.make_parser(__doc__)
    parser.add_argument("--sample", type=float, default=1, metavar="SHARE", help="test only this share of the calls")
    options = runner.parse_options(parser)
    options.programs = options.programs.with_flags("--verify")
    os.environ["LLVM_DISABLE_SYMBOLIZATION"] = "1"  # llc refuses by aborting.
    cases = [
        Case("-".join([intrinsic.name, *overloads]), mcpu, (intrinsic, overloads))
        for mcpu in options.mcpu
        for intrinsic in read_intrinsics()
        if not UNCALLED.match(intrinsic.name) and not RARE_DIMENSIONS.match(intrinsic.name)
        for overloads in overloads_of(intrinsic)
    ]
    cases = [case for case in cases if random.Random(case.name + case.mcpu).random() < options.sample]
    return runner.exit_status(runner.run_cases(options, cases, check))


if __name__ == "__main__":
    sys.exit(main())
