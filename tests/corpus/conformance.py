#!/usr/bin/python3
"""Check the form of lanec's output for each module of the corpus, without running it.

assembly     llvm-mc turns our assembly into the instructions, descriptors and metadata of our own object
descriptors  our kernel descriptors are llc's, apart from registers, scratch, LDS and inst_pref_size
metadata     so is our metadata
loader       our linked code object has what the ROCm loader needs

A module may be refused only if llc fails on it too.
"""

import functools
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from harness import corpus, runner
from harness.code_object import CodeObject
from harness.runner import PASSED, Result
from harness.tools import TRIPLE, CommandFailure, Failure

DESCRIPTOR_BYTES = 64
ENTRY_OFFSET = slice(16, 24)
CODE_ALIGNMENT = 256
ELFOSABI_AMDGPU_HSA = 64
DYNAMIC_RELOCATIONS = {1: "ABS32_LO", 2: "ABS32_HI", 3: "ABS64", 6: "ABS32", 13: "RELATIVE64"}

# The descriptor's 32-bit words by byte offset, each with the bits that are a compiler's own choice.
DESCRIPTOR_WORDS = {
    0: ("group_segment_fixed_size", 0xFFFFFFFF),
    4: ("private_segment_fixed_size", 0xFFFFFFFF),
    8: ("kernarg_size", 0),
    44: ("compute_pgm_rsrc3", 0),
    48: ("compute_pgm_rsrc1", 0x3FF),  # The register counts.
    52: ("compute_pgm_rsrc2", 0x1),  # Whether there is scratch.
    56: ("kernel_code_properties", 0),
}
# What compute_pgm_rsrc3 holds of the same kind: accum_offset on CDNA, inst_pref_size from gfx11.
FREE_RSRC3_BITS = {"gfx90a": 0x3F, "gfx942": 0x3F, "gfx950": 0x3F, "gfx9-4": 0x3F, "gfx11": 0x3F0, "gfx12": 0xFF0}
FREE_METADATA = {
    ".sgpr_count",
    ".vgpr_count",
    ".agpr_count",
    ".sgpr_spill_count",
    ".vgpr_spill_count",
    ".private_segment_fixed_size",
    ".group_segment_fixed_size",
}


def require(condition, message):
    if not condition:
        raise Failure(message)


def require_equal(ours, theirs, where, peer):
    """Compare nested lists and maps, and name the first place where they differ."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key in sorted(ours.keys() | theirs.keys()):
            require_equal(ours.get(key), theirs.get(key), f"{where} {key}", peer)
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        for index, pair in enumerate(zip(ours, theirs, strict=True)):
            require_equal(*pair, f"{where}[{index}]", peer)
    else:
        require(ours == theirs, f"{where}: ours is {str(ours)[:300]}, {peer}'s is {str(theirs)[:300]}")


def descriptor(code_object, kernel):
    require(f"{kernel}.kd" in code_object.symbols, f"{kernel} has no descriptor")
    return code_object.contents(code_object.symbols[f"{kernel}.kd"])


def descriptor_words(code_object, kernel, mcpu=None):
    """The descriptor by field. Given a chip, leave out the bits that a compiler is free to choose."""
    data = descriptor(code_object, kernel)
    words = {}
    for offset in range(0, DESCRIPTOR_BYTES, 4):
        if offset in range(ENTRY_OFFSET.start, ENTRY_OFFSET.stop):
            continue
        name, free = DESCRIPTOR_WORDS.get(offset, (f"reserved word at {offset}", 0))
        if mcpu and name == "compute_pgm_rsrc3":
            free = next((mask for prefix, mask in FREE_RSRC3_BITS.items() if mcpu.startswith(prefix)), 0)
        word = int.from_bytes(data[offset : offset + 4], "little")
        words[name] = f"{word & ~free if mcpu else word:#010x}"
    return words


def function_relocations(code_object):
    """For each function, the types of its relocations by offset."""
    by_section = {
        section["sh_info"]: [(entry["r_offset"], entry["r_info_type"]) for entry in section.iter_relocations()]
        for section in code_object.relocation_sections
    }
    return {
        name: {
            offset - symbol["st_value"]: kind
            for offset, kind in by_section.get(symbol["st_shndx"], [])
            if 0 <= offset - symbol["st_value"] < symbol["st_size"]
        }
        for name, symbol in code_object.functions.items()
    }


def check_assembly(workspace, compiler, module, ours):
    assembly = workspace.compile(compiler, module, "asm")
    target = [f"-triple={TRIPLE}", *workspace.target.flags]
    workspace.run("llvm-mc-22", *target, "-filetype=obj", assembly.name, "-o", "assembled.o")
    theirs = CodeObject(workspace.folder / "assembled.o")
    require_equal(sorted(ours.functions), sorted(theirs.functions), "functions", "llvm-mc")
    for name, symbol in ours.functions.items():
        our_code, their_code = ours.contents(symbol), theirs.contents(theirs.functions[name])
        require(our_code, f"{name} has no size")
        if our_code != their_code:
            offset = next(
                at for at in range(0, len(our_code) + 4, 4) if our_code[at : at + 4] != their_code[at : at + 4]
            )
            window = slice(offset, offset + 8)
            require_equal(our_code[window].hex(" "), their_code[window].hex(" "), f"{name}+{offset:#x}", "llvm-mc")
    require_equal(function_relocations(ours), function_relocations(theirs), "relocations of", "llvm-mc")
    require_equal(ours.metadata, theirs.metadata, "metadata", "llvm-mc")
    for kernel in ours.kernels:
        require_equal(descriptor_words(ours, kernel), descriptor_words(theirs, kernel), kernel, "llvm-mc")


def check_descriptors(ours, theirs, mcpu):
    for kernel in theirs.kernels:
        require_equal(descriptor_words(ours, kernel, mcpu), descriptor_words(theirs, kernel, mcpu), kernel, "llc")


def check_metadata(ours, theirs):
    def comparable(code_object):
        kernels = {
            name: {key: "present" if key in FREE_METADATA else value for key, value in kernel.items()}
            for name, kernel in code_object.kernels.items()
        }
        return {**code_object.metadata, "amdhsa.kernels": kernels}

    require_equal(comparable(ours), comparable(theirs), "metadata", "llc")


def check_segments(linked):
    loads = list(linked.elf.iter_segments("PT_LOAD"))
    require(loads, "there is no PT_LOAD segment")
    end = 0
    for segment in loads:
        require(segment["p_vaddr"] >= end, "the PT_LOAD segments overlap or do not ascend")
        require(segment["p_offset"] + segment["p_filesz"] <= len(linked.data), "a segment runs past the file's end")
        end = segment["p_vaddr"] + segment["p_memsz"]
    for section in linked.elf.iter_sections():
        if section["sh_flags"] & 2 and section["sh_size"]:  # SHF_ALLOC
            require(any(load.section_in_segment(section) for load in loads), f"{section.name} is in no segment")


def check_kernel_symbols(linked, kernels):
    for table in (".symtab", ".dynsym"):
        sizes = {symbol.name: symbol["st_size"] for symbol in linked.symbol_table(table)}
        for kernel in kernels:
            require(sizes.get(f"{kernel}.kd") == DESCRIPTOR_BYTES, f"{table} has no 64-byte {kernel}.kd")
    for kernel in kernels:
        address = linked.symbols[f"{kernel}.kd"]["st_value"]
        entry = address + int.from_bytes(descriptor(linked, kernel)[ENTRY_OFFSET], "little", signed=True)
        require(address % DESCRIPTOR_BYTES == 0, f"{kernel}.kd is misaligned")
        require(kernel in linked.functions, f"{kernel} has no function symbol")
        require(entry == linked.functions[kernel]["st_value"], f"{kernel}.kd does not point to the kernel")
        require(entry % CODE_ALIGNMENT == 0, f"{kernel} is misaligned")


def check_loader(linked, relocatable, peer):
    require(linked.elf["e_type"] == "ET_DYN", "the file is not ET_DYN")
    require(linked.data[7] == ELFOSABI_AMDGPU_HSA, "the OS/ABI is not AMDGPU HSA")
    require_equal(linked.data[8], peer.data[8], "ABI version", "llc")
    for field in ("e_machine", "e_flags"):
        require_equal(linked.elf[field], peer.elf[field], field, "llc")
    require(linked.metadata, "there is no AMDGPU note")
    require_equal(linked.metadata, relocatable.metadata, "metadata", "the relocatable object")
    check_segments(linked)
    check_kernel_symbols(linked, linked.kernels)
    for section in linked.relocation_sections:
        for entry in section.iter_relocations():
            require(entry["r_info_type"] in DYNAMIC_RELOCATIONS, f"a relocation has type {entry['r_info_type']}")


def peer_object(workspace, module, ours):
    theirs = CodeObject(workspace.compile("llc", module, "obj"))
    # Where llc moves a stack object into LDS, it indexes that by all three work-item ids, and so asks for them.
    size = ".group_segment_fixed_size"
    if any(kernel[size] > ours.kernels.get(name, kernel)[size] for name, kernel in theirs.kernels.items()):
        return CodeObject(workspace.compile("llc-scratch", module, "obj"))
    return theirs


def check(options, workspace, case):
    module, compiler = case.subject, options.compiler
    try:
        ours = CodeObject(workspace.compile(compiler, module, "obj"))
    except CommandFailure as failure:
        if failure.status != 1 or runner.attempt("", lambda: workspace.compile("llc", module, "obj")).status == PASSED:
            raise
        yield Result(case.name, "refused, and by llc too", str(failure))
        return
    theirs = functools.cache(lambda: peer_object(workspace, module, ours))
    checks = {
        "assembly": lambda: check_assembly(workspace, compiler, module, ours),
        "descriptors": lambda: check_descriptors(ours, theirs(), workspace.target.chip),
        "metadata": lambda: check_metadata(ours, theirs()),
        "loader": lambda: check_loader(CodeObject(workspace.compile(compiler, module)), ours, theirs()),
    }
    for name, action in checks.items():
        if runner.wants_part(options, name):
            yield runner.attempt(f"{case.name}/{name}", action)


def main():
    parser = runner.make_parser(__doc__)
    corpus.add_options(parser, list(corpus.SUITES))
    options = runner.parse_options(parser)
    options.filetypes = ["obj", "asm"] + ["hsaco"] * runner.wants_part(options, "loader")
    return runner.exit_status(runner.run_cases(options, corpus.cases(options), check, corpus.suite_option))


if __name__ == "__main__":
    sys.exit(main())
