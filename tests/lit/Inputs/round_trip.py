"""Check that llvm-mc makes of lanec's assembly the same code as lanec's own object has: round_trip.py FILE CHIP..."""

import re
import subprocess
import sys


def output(*command, given=None):
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def listing(code_object):
    """llvm-mc names the section where lanec names a local function, so relocations are compared by their type."""
    text = output("llvm-objdump", "--disassemble", "--reloc", "-", given=code_object).decode()
    return re.sub(r"(R_AMDGPU_\w+).*", r"\1", text)


for chip in sys.argv[2:]:
    lanec = ["lanec", f"-mcpu={chip}", sys.argv[1], "-o", "-"]
    assembled = output("llvm-mc", "-triple=amdgcn-amd-amdhsa", f"-mcpu={chip}", "-filetype=obj", given=output(*lanec))
    if listing(assembled) != listing(output(*lanec, "-filetype=obj")):
        sys.exit(f"{chip}: the assembly and the object differ")
