"""The static figures of each kernel in an object, from llvm-objdump and the metadata."""

import re
from dataclasses import dataclass
from pathlib import Path

from harness.code_object import CodeObject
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


REGISTER_FILES = {
    "gfx900": RegisterFile(10, 256, 4, 800),
    "gfx90a": RegisterFile(8, 512, 8, 800),
    "gfx942": RegisterFile(8, 512, 8, 800),
    "gfx1030": RegisterFile(16, 1024, 16),
    "gfx1100": RegisterFile(16, 1536, 24),
    "gfx1201": RegisterFile(16, 1536, 24),
}

Figures = dict[str, int]


def mnemonics_by_function(workspace: Workspace, path: Path, code_object: CodeObject) -> dict[str, list[str]]:
    """Each function's instructions, without the padding that follows it."""
    listing = workspace.run("llvm-objdump-22", "-d", f"--mcpu={workspace.mcpu}", path.name)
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
            "occupancy": REGISTER_FILES[workspace.mcpu].occupancy(vgprs, sgprs),
        }
    return figures
