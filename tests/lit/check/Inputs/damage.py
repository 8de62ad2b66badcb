"""Damage an object, and see what lanec-check makes of it.

damage.py faults FILE    one fault at a time in the linked object of object.ll; each must be named
damage.py random FILE    seeded changes of bytes, and truncations; none may crash the checker
"""

import io
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from elftools.elf.elffile import ELFFile

RANDOM_FILES = 1500
# Offsets in the ELF structures.
E_SHOFF, E_FLAGS, SH_TYPE, P_FLAGS, P_VADDR, R_INFO = 40, 48, 4, 4, 16, 8


def faults(data):
    """Yield the place and the new bytes of each fault, and words of its finding."""
    elf = ELFFile(io.BytesIO(data))
    symbol = elf.get_section_by_name(".symtab").get_symbol_by_name("kernel.kd")[0]
    (descriptor,) = elf.address_offsets(symbol["st_value"])
    code = next(index for index, segment in enumerate(elf.iter_segments()) if segment["p_flags"] & 1)
    code_header = elf["e_phoff"] + code * elf["e_phentsize"]

    def section_type(name):
        return elf["e_shoff"] + elf.get_section_index(name) * elf["e_shentsize"] + SH_TYPE

    def after(key):
        return data.index(key) + len(key)

    yield descriptor + 2, b"\2", "it asks for 131076 bytes of LDS, of at most 65536"
    yield descriptor, b"\x08", ".group_segment_fixed_size is 4, but the descriptor says 8"
    yield descriptor + 7, b"\1", "bytes of scratch, of at most"
    yield descriptor + 12, b"\2", "bit 97 is reserved"
    yield descriptor + 16, bytes([data[descriptor + 16] ^ 4]), "its entry is not aligned to 256 bytes"
    yield descriptor + 20, b"\1", "its entry lies in no executable section"
    yield descriptor + 44, b"\x3f", "its AGPRs start at 256"
    yield descriptor + 48, b"\x3f", "a workgroup of 1024 can't be launched with 512 VGPRs"
    yield descriptor + 52, b"\x81", "user SGPRs, but counts 0"
    yield descriptor + 52, bytes([data[descriptor + 52] & ~1]), "doesn't enable the private segment"
    yield descriptor + 56, b"\x09", "which gfx942 sets up itself"
    yield after(b"amdhsa--gfx94"), b"0", "but the ELF header says gfx942"
    yield after(b".wavefront_size"), b"\x20", ".wavefront_size is 32, but the descriptor says 64"
    yield after(b".kernarg_segment_align"), b"\3", ".kernarg_segment_align is 3"
    yield after(b"global_"), b"B", "the unknown kind 'global_Buffer'"
    yield after(b".symbol\xa9"), b"K", "'Kernel.kd', which is no kernel descriptor"
    yield after(b"amdhsa.kernels"), b"\0", "malformed metadata"
    yield section_type(".note"), b"\1", "no AMDGPU note describes the kernel"
    yield section_type(".symtab"), b"\1", "there is no .symtab"
    yield (
        elf.get_section_by_name(".dynstr")["sh_offset"] + elf.get_section_by_name(".dynstr").data().index(b"kernel.kd"),
        b"K",
        "not in .dynsym",
    )
    yield E_SHOFF, bytes(8), "there are no section headers"
    yield E_FLAGS, b"\x5f", "a generic target needs"
    yield code_header + P_FLAGS, b"\4", "the code lies in no executable segment"
    yield code_header + P_VADDR, bytes(8), "don't ascend"
    yield (
        elf.get_section_by_name(".rela.dyn")["sh_offset"] + R_INFO,
        b"\5",
        "R_AMDGPU_REL64, which the loader can't apply",
    )


def check_faults(data, folder):
    for place, new, words in faults(data):
        (folder / "code").write_bytes(data[:place] + new + data[place + len(new) :])
        run = subprocess.run(["lanec-check", folder / "code"], capture_output=True, text=True)
        if run.returncode != 1 or words not in run.stdout:
            yield f"expected '{words}', and got {run.returncode}: {run.stdout}{run.stderr}"


def check_random(data, folder):
    rng = random.Random(0)
    for number in range(RANDOM_FILES):
        damaged = bytearray(data[: rng.randrange(1, len(data))] if number % 20 == 0 else data)
        for _ in range(rng.choice([1, 2, 8, 64])):
            damaged[rng.randrange(len(damaged))] = rng.choice([0, 0xFF, rng.randrange(256)])
        (folder / str(number)).write_bytes(damaged)
    run = subprocess.run(["lanec-check", *map(str, range(RANDOM_FILES))], cwd=folder, capture_output=True)
    if run.returncode != 2 or not run.stdout or b"Sanitizer" in run.stderr:
        yield f"lanec-check's status is {run.returncode}: {run.stderr[-2000:]!r}"


with tempfile.TemporaryDirectory() as name:
    check = {"faults": check_faults, "random": check_random}[sys.argv[1]]
    sys.exit("\n".join(check(Path(sys.argv[2]).read_bytes(), Path(name))) or None)
