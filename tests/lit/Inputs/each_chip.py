"""Compile one test for each chip, check its code with FileCheck, and run its kernels.

    each_chip.py FILE [--after PASS|asm] [--prefix NAME] [--check-not PATTERN] [--chips A,B] [lanec's options]

With --after, FileCheck reads the machine IR after that pass, where instructions have the same names on all chips.
Lines with a chip's name as their prefix, such as GFX900, hold for that chip alone. The file may also have these lines:

    ; LAUNCH: KERNEL WORK_ITEMS ARG... => WORDS
    ; MODEL: Python that WORDS may use

A kernel's first parameter is a zeroed buffer that must come to hold WORDS, a Python list of integers and floats in
which `items` is the range of work-items. The ARGs are lanec-run's for the other parameters. `words` is a buffer whose
word i is i, and `bytes` one whose byte i is i.
"""

import argparse
import os
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

CHIPS = os.environ.get("LANEC_TEST_CHIPS", "gfx900,gfx90a,gfx942,gfx1030,gfx1100,gfx1201")
BUFFERS = {"words": struct.pack("<16384I", *range(16384)), "bytes": bytes(range(256))}
# The lines that come before each function's text would match checks that are meant for its instructions.
PREAMBLE = re.compile(r"^(; after|mir|target|plan|symbol) .*\n", re.MULTILINE)


def as_word(number):
    return struct.unpack("<I", struct.pack("<f", number))[0] if isinstance(number, float) else number % 2**32


def read_launches(text):
    names = {}
    exec("\n".join(re.findall(r"^; MODEL: (.*)", text, re.MULTILINE)), names)
    for line in re.findall(r"^; LAUNCH: (.*)", text, re.MULTILINE):
        command, expected = line.split(" => ")
        kernel, count, *arguments = command.split()
        words = eval(expected, names | {"items": range(int(count))})
        yield kernel, count, arguments, [as_word(word) for word in words]


def check_launch(folder, kernel, count, arguments, expected):
    """Return what went wrong, if anything did."""
    given = [f"in:{argument}" if argument in BUFFERS else argument for argument in arguments]
    command = ["lanec-run", "code", kernel, "--global", count, "--local", count, f"out:{4 * len(expected)}:out", *given]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if run.returncode != 0:
        return run.stderr
    found = struct.unpack(f"<{len(expected)}I", (folder / "out").read_bytes())
    for index, (word, wanted) in enumerate(zip(found, expected, strict=True)):
        if word != wanted:
            return f"word {index} is {word:#x}, and should be {wanted:#x}"
    return None


def check_chip(chip, options, flags, launches, folder):
    """Yield all that goes wrong."""
    lanec = ["lanec", "--verify", f"-mcpu={chip}", *flags, options.file]
    printing = [f"--print-after={options.after}"] if options.after not in (None, "asm") else []
    output = ["-filetype=hsaco", "-o", folder / "code"]
    build = subprocess.run([*lanec, *printing, *output], capture_output=True, text=True)
    if build.returncode != 0:
        yield f"lanec's status is {build.returncode}: {build.stderr[-1000:]}"
        return
    findings = subprocess.run(["lanec-check", folder / "code"], capture_output=True, text=True)
    if findings.returncode != 0:
        yield findings.stdout + findings.stderr
    if options.after:
        code = PREAMBLE.sub("", build.stderr) if printing else subprocess.check_output([*lanec, "-o", "-"], text=True)
        prefixes = options.prefix or f"CHECK,{chip.upper()}"
        command = ["FileCheck", options.file, f"--check-prefixes={prefixes}", "--allow-unused-prefixes"]
        command += [f"--implicit-check-not={pattern}" for pattern in options.check_not]
        check = subprocess.run(command, input=code, capture_output=True, text=True)
        if check.returncode != 0:
            yield check.stderr
    for kernel, count, arguments, expected in launches:
        if fault := check_launch(folder, kernel, count, arguments, expected):
            yield f"{kernel} {' '.join(arguments)}: {fault}"


def main():
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("file", type=Path)
    parser.add_argument("--after")
    parser.add_argument("--prefix")
    parser.add_argument("--check-not", action="append", default=[])
    parser.add_argument("--chips", default=CHIPS)
    options, flags = parser.parse_known_args()
    launches = list(read_launches(options.file.read_text()))
    if not launches and not options.after:
        sys.exit("there is nothing to check")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for buffer, content in BUFFERS.items():
            (folder / buffer).write_bytes(content)
        faults = [
            f"{chip}: {fault}"
            for chip in options.chips.split(",")
            for fault in check_chip(chip, options, flags, launches, folder)
        ]
    sys.exit("\n".join(faults) or None)


main()
