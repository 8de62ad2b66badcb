"""For each chip that lanec lists, and each of its modes: the header and the descriptor's modes must be llc's, and
llvm-mc must turn our assembly into our object's code and descriptor."""

import re
import subprocess
import sys
from pathlib import Path

SOURCE, SCRATCH = sys.argv[1:]
TRIPLE = "amdgcn-amd-amdhsa"
MODES = {
    "gfx906": ["+sramecc,-xnack"],
    "gfx90a": ["+tgsplit"],
    "gfx950": ["+xnack,-sramecc,+tgsplit"],
    "gfx1010": ["+xnack,+cumode", "+wavefrontsize64"],
    "gfx12-generic": ["+wavefrontsize64"],
}
MODE_FIELDS = r"\.amd(?:gcn_target|hsa_(?:tg_split|wavefront_size32|workgroup_processor_mode)) .*"


def output_of(*command):
    return subprocess.check_output(command, text=True)


def summary(path):
    """e_flags, and the bytes of the code and of the descriptor."""
    text = output_of("llvm-readelf", "--file-header", "--hex-dump=.text", "--hex-dump=.rodata", path)
    return re.search(r"Flags:.*", text)[0], sorted(text.split("Hex dump")[1:], key=len)


def check(chip, features):
    flags = [f"-mcpu={chip}", f"-mattr={features}"]
    for compiler in ("lanec", "llc"):
        output_of(compiler, *flags, SOURCE, "-o", f"{SCRATCH}.{compiler}.s")
        assemble = ["llvm-mc", f"-triple={TRIPLE}", *flags, "-filetype=obj"]
        output_of(*assemble, f"{SCRATCH}.{compiler}.s", "-o", f"{SCRATCH}.{compiler}.o")
    output_of("lanec", *flags, SOURCE, "-filetype=obj", "-o", f"{SCRATCH}.o")
    ours = summary(f"{SCRATCH}.o")
    assert ours == summary(f"{SCRATCH}.lanec.o"), f"{flags}: llvm-mc disagrees"
    assert ours[0] == summary(f"{SCRATCH}.llc.o")[0], f"{flags}: llc has other flags"
    modes = [sorted(re.findall(MODE_FIELDS, Path(f"{SCRATCH}.{name}.s").read_text())) for name in ("lanec", "llc")]
    assert modes[0] == modes[1], f"{flags}: {modes}"


refusal = subprocess.run(["lanec", "-mcpu=gfx803", SOURCE], capture_output=True, text=True).stderr
chips = re.findall(r"gfx[\w-]+", refusal.partition("the choices are")[2])
for chip in chips:
    for features in ["", *MODES.get(chip, [])]:
        check(chip, features)
print(len(chips), "chips")
