"""The static figures of each kernel in an object, from llvm-objdump and the metadata."""

import re
from dataclasses import dataclass
from pathlib import Path

from harness.code_object import CodeObject
from harness.targets import Target
from harness.tools import Workspace

MEMORY_INSTRUCTION = re.compile(
    r"(s_(buffer_)?(load|store|atomic)|(global|flat|scratch|t?buffer)_(load|store|atomic)|image_"
    r"|ds_(?!b?permute|swizzle|nop))"
)


@dataclass(frozen=True)
class RegisterFile:
    """What one SIMD has. Vector registers are handed out in granules."""

    max_waves: int
    vector_registers: int
    granule: int
    scalar_registers: int | None = None  # From gfx10, every wave has a full set.

    def occupancy(self, vgprs: int, sgprs: int) -> int:
        granules = max(1, -(-vgprs // self.granule))
        waves = min(self.max_waves, self.vector_registers // (granules * self.granule))
        return min(waves, self.scalar_registers // max(1, sgprs)) if self.scalar_registers else waves


# The first row that matches counts. RDNA's figures are for wave32.
REGISTER_FILES = {
    "gfx90a|gfx942|gfx950|gfx9-4-generic": RegisterFile(8, 512, 8, 800),
    "gfx9.*": RegisterFile(10, 256, 4, 800),
    "gfx101.|gfx10-1-generic": RegisterFile(20, 1024, 8),
    "gfx110[01]|gfx1151|gfx12.*": RegisterFile(16, 1536, 24),
    "gfx1.*": RegisterFile(16, 1024, 16),
}

Figures = dict[str, int]


def register_file(target: Target) -> RegisterFile:
    file = next(file for chips, file in REGISTER_FILES.items() if re.fullmatch(chips, target.chip))
    if "wave64" in target.modes:
        return RegisterFile(file.max_waves, file.vector_registers // 2, file.granule // 2)
    return file


def mnemonics_by_function(workspace: Workspace, path: Path, code_object: CodeObject) -> dict[str, list[str]]:
    """Each function's instructions, without the padding that follows it."""
    listing = workspace.run("llvm-objdump-22", "-d", *workspace.target.flags, path.name)
    functions: dict[str, list[str]] = {}
    current: list[str] = []
    end = 0
    for label, mnemonic, address in re.findall(r"^\w+ <(.*)>:$|^\t(\S+).*// (\w+):", listing, re.M):
        if symbol := code_object.functions.get(label):
            current = functions[label] = []
            end = symbol["st_value"] + symbol["st_size"]
        elif mnemonic and int(address, 16) < end:
            current.append(mnemonic)
    return functions


def measure_code(workspace: Workspace, path: Path) -> dict[str, Figures]:
    """The figures by function. Only kernels have registers, scratch and occupancy, and theirs cover their callees."""
    code_object = CodeObject(path)
    figures = {
        name: {
            "instructions": len(mnemonics),
            "memory_instructions": sum(1 for mnemonic in mnemonics if MEMORY_INSTRUCTION.match(mnemonic)),
        }
        for name, mnemonics in mnemonics_by_function(workspace, path, code_object).items()
    }
    for name, kernel in code_object.kernels.items():
        vgprs, sgprs = kernel[".vgpr_count"], kernel[".sgpr_count"]
        figures[name] |= {
            "vgprs": vgprs,
            "sgprs": sgprs,
            "scratch_bytes": kernel[".private_segment_fixed_size"],
            "occupancy": register_file(workspace.target).occupancy(vgprs, sgprs),
        }
    return figures
