"""Compile configurations to LLVM IR with Triton, which needs no GPU for that. bench/corpus/build.py runs this.

    emit_ir.py CHIP WAVE_SIZE FOLDER NAME...

writes FOLDER/NAME.ll, and FOLDER/NAME.json with what a launch needs.
"""

import json
import re
import sys
from pathlib import Path

from triton import knobs
from triton._C.libtriton import ir
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource, make_backend

import kernels
from configurations import CONFIGURATIONS

LAUNCH_FORMAT_VERSION = 1


def make_source(configuration):
    """The kernel, with what Triton would know of its arguments at a launch."""
    kernel = getattr(kernels, configuration.kernel)
    words = configuration.signature.split()
    signature = dict(zip(kernel.arg_names, (word.removesuffix("/16") for word in words), strict=False))
    attributes = {}
    for index, word in enumerate(words):
        if word.startswith("*") or word.endswith("/16"):
            attributes[index,] = [["tt.divisibility", 16]]
        if word.startswith("*") and configuration.small_tensors:
            attributes[index,].append(["tt.pointer_range", 32])
    signature |= dict.fromkeys(configuration.constants, "constexpr")
    return ASTSource(kernel, signature, configuration.constants, attributes)


def compile_to_llvm_ir(configuration, target):
    """Run Triton's stages up to its code generator."""
    knobs.amd.use_async_copy = configuration.async_copy
    # Triton gives RDNA 1 the buffer resources of gfx9, which lack the resource level and mean other bounds there.
    knobs.amd.use_buffer_ops = not target.arch.startswith("gfx101")
    source, backend = make_source(configuration), make_backend(target)
    options = backend.parse_options(configuration.options)
    context = ir.context()
    ir.load_dialects(context)
    backend.load_dialects(context)
    helpers = backend.get_codegen_implementation(options)
    module = source.make_ir(target, options, helpers, backend.get_module_map(), context)
    metadata = {}
    for stage in (backend.make_ttir, backend.make_ttgir, backend.make_llir):
        module = stage(module, metadata, options)
    launch = {
        "version": LAUNCH_FORMAT_VERSION,
        "kernel": configuration.kernel,
        "workgroup_size": options.num_warps * target.warp_size,
        "dynamic_lds_bytes": metadata["shared"],
        # Triton adds two pointers, to global scratch and to a profiler's buffer. These kernels use neither.
        "arguments": [*configuration.signature.split(), "null", "null"],
        "constants": configuration.constants,
    }
    return re.sub(r'directory: "[^"]*"', 'directory: "."', module), launch


def main():
    chip, wave_size, folder, *names = sys.argv[1:]
    by_name = {configuration.name: configuration for configuration in CONFIGURATIONS}
    for name in names:
        text, launch = compile_to_llvm_ir(by_name[name], GPUTarget("hip", chip, int(wave_size)))
        Path(folder, f"{name}.ll").write_text(text)
        Path(folder, f"{name}.json").write_text(json.dumps(launch, indent=1) + "\n")


if __name__ == "__main__":
    main()
