"""How C becomes a program for each CPU target, and how that program runs. Debian's cross packages supply the rest."""

import hashlib
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

TOOLS = Path(__file__).resolve().parent
CACHE = Path.home() / ".cache/lanec/cpu"
CLANG = "clang-22"

Word = str | Path


class ToolError(Exception):
    """A step before the program's own run failed."""


def run_tool(*command: Word) -> None:
    try:
        result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    except FileNotFoundError:
        raise ToolError(f"{command[0]} is missing: ./dev test installs and builds what is needed") from None
    if result.returncode != 0:
        raise ToolError(f"{Path(command[0]).name} exited with {result.returncode}: {result.stderr.strip()}")


def cached(suffix: str, key: Sequence[Word | bytes], *command: Word) -> Path:
    """The file that a command writes to its last argument, which is added here. The key determines its contents."""
    digest = hashlib.sha256(repr(key).encode()).hexdigest()[:32]
    file = CACHE / f"{digest}{suffix}"
    if not file.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        partial = file.with_name(f"{os.getpid()}-{file.name}")
        run_tool(*command, partial)
        partial.replace(file)
    return file


@dataclass(frozen=True)
class Target:
    triple: str
    debian_name: str  # of the C library's and GCC's folders
    clang_flags: Sequence[str]
    emulator: Sequence[str] = ()
    linker: Sequence[str] = ("ld.lld-22", "-z", "execstack")
    has_glibc: bool = True
    lanec_flags: Sequence[str] = ()

    @property
    def clang(self) -> list[str]:
        headers = [] if self.is_host else ["-nostdlibinc", f"-idirafter/usr/{self.debian_name}/include"]
        return [CLANG, f"--target={self.triple}", "-fno-pic", *self.clang_flags, *headers]

    @property
    def is_host(self) -> bool:
        return self.debian_name == f"{os.uname().machine}-linux-gnu"

    def folders(self) -> tuple[Path, Path]:
        """Those of the C library and of GCC's."""
        narrow = "32" if self.triple.startswith("sparc") else ""
        versions = sorted(Path(f"/usr/lib/gcc{'' if self.is_host else '-cross'}/{self.debian_name}").glob("[0-9]*"))
        if not versions:
            raise ToolError(f"GCC's library for {self.debian_name} is missing: ./dev test installs it")
        library = f"/usr/lib/{self.debian_name}" if self.is_host else f"/usr/{self.debian_name}/lib{narrow}"
        return Path(library), versions[-1] / narrow

    def compile_with_clang(self, source: Path, flags: Sequence[str], suffix: str = ".o") -> Path:
        """An object, or bitcode for the suffix .bc. The source's headers must not change."""
        command = [*self.clang, *flags, "-c", *(["-emit-llvm"] if suffix == ".bc" else [])]
        return cached(suffix, [*command, source.read_bytes()], *command, source, "-o")

    def link(self, objects: Sequence[Path], program: Path) -> None:
        if not self.has_glibc:
            runtime = self.compile_with_clang(TOOLS / "leon/runtime.c", ["-O2", "-ffreestanding", "-mhard-float"])
            run_tool(*self.linker, "-o", program, *objects, runtime)
            return
        libc, gcc = self.folders()
        first = [libc / "crt1.o", libc / "crti.o", gcc / "crtbeginT.o"]
        libraries = [f"-L{libc}", f"-L{gcc}", "-(", "-lm", "-lc", "-latomic", "-lgcc", "-lgcc_eh", "-)"]
        last = [gcc / "crtend.o", libc / "crtn.o"]
        run_tool(*self.linker, "-static", "-o", program, *first, *objects, *libraries, *last)

    def command(self, program: Path) -> list[Word]:
        return [*self.emulator, program]


MIPS_FLAGS = ["-march=mips32r2", "-mno-abicalls", "-G0"]
IS_X86_HOST = os.uname().machine == "x86_64"

TARGETS = {
    "sparc": Target(
        "sparc-unknown-elf",
        "sparc64-linux-gnu",
        ["-mcpu=leon3"],
        emulator=["qemu-sparc", "-cpu", "LEON3"],
        linker=["sparc64-linux-gnu-ld", "-m", "elf32_sparc"],
        has_glibc=False,
    ),
    "mips": Target("mips-linux-gnu", "mips-linux-gnu", MIPS_FLAGS, ["qemu-mips"]),
    "mipsel": Target("mipsel-linux-gnu", "mipsel-linux-gnu", MIPS_FLAGS, ["qemu-mipsel"]),
    "i686": Target("i686-linux-gnu", "i686-linux-gnu", ["-march=pentium4", "-msse2"], ["qemu-i386"]),
    "x86_64": Target("x86_64-linux-gnu", "x86_64-linux-gnu", [], [] if IS_X86_HOST else ["qemu-x86_64"]),
}

# Debian's C library for SPARC needs a V8+ processor, on which our V8 code runs too.
SPARC_WITH_GLIBC = replace(TARGETS["sparc"], emulator=["qemu-sparc32plus"], has_glibc=True)
