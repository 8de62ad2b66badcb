"""Reading AMDGPU code objects with libraries that share nothing with lanec."""

import io
from functools import cached_property
from pathlib import Path
from typing import Any

import msgpack
from elftools.elf.elffile import ELFFile

NT_AMDGPU_METADATA = 32


class CodeObject:
    """A relocatable or linked object."""

    def __init__(self, path: Path) -> None:
        self.data = path.read_bytes()
        self.elf: Any = ELFFile(io.BytesIO(self.data))  # type: ignore[no-untyped-call,unused-ignore]

    def symbol_table(self, name: str) -> list[Any]:
        section = self.elf.get_section_by_name(name)
        return list(section.iter_symbols()) if section else []

    @cached_property
    def symbols(self) -> dict[str, Any]:
        return {symbol.name: symbol for symbol in self.symbol_table(".symtab")}

    @cached_property
    def functions(self) -> dict[str, Any]:
        return {
            name: symbol
            for name, symbol in self.symbols.items()
            if symbol["st_info"]["type"] == "STT_FUNC" and symbol["st_shndx"] != "SHN_UNDEF"
        }

    def contents(self, symbol: Any) -> bytes:
        section = self.elf.get_section(symbol["st_shndx"])
        start = section["sh_offset"] + symbol["st_value"] - section["sh_addr"]
        return self.data[start : start + symbol["st_size"]]

    @cached_property
    def relocation_sections(self) -> list[Any]:
        return [section for section in self.elf.iter_sections() if section["sh_type"] in ("SHT_RELA", "SHT_REL")]

    @cached_property
    def metadata(self) -> dict[str, Any]:
        """The AMDGPU note, or nothing if there is none."""
        for section in self.elf.iter_sections("SHT_NOTE"):
            for note in section.iter_notes():
                if note["n_name"] == "AMDGPU" and note["n_type"] == NT_AMDGPU_METADATA:
                    return dict(msgpack.unpackb(note["n_descdata"]))
        return {}

    @cached_property
    def kernels(self) -> dict[str, dict[str, Any]]:
        return {kernel[".name"]: kernel for kernel in self.metadata.get("amdhsa.kernels", [])}

    def explicit_arguments(self, kernel: str) -> list[dict[str, Any]]:
        arguments = self.kernels[kernel].get(".args", [])
        return [argument for argument in arguments if not argument[".value_kind"].startswith("hidden_")]
