"""Running the compilers and LLVM's tools in a scratch folder."""

import hashlib
import os
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness.targets import Target

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path.home() / ".cache/lanec"
TRIPLE = "amdgcn-amd-amdhsa"
CHIPS = ["gfx1100", "gfx942"]
COMPILERS = {
    "lanec": [],
    "llc": [],
    "llc-O1": ["-O1"],
    "llc-O0": ["-O0"],
    "llc-scratch": ["-disable-promote-alloca-to-lds"],
}
LANEC_TIMEOUT_SECONDS = 60
OTHER_TIMEOUT_SECONDS = 600

Word = str | Path


class Failure(Exception):
    """A command or a check failed; the message says how."""


class CommandFailure(Failure):
    def __init__(self, program: str, status: int, errors: str) -> None:
        ending = f"died of signal {-status}" if status < 0 else f"exited with {status}"
        message = errors.partition("PLEASE submit")[0]  # LLVM's stack dumps follow these words.
        super().__init__(f"{program} {ending}: {message.strip()[:1500]}")
        self.status = status


def cached_path(kind: str, *inputs: bytes) -> Path:
    """Where the cache keeps the file that the inputs determine."""
    key = hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in inputs)).hexdigest()
    return CACHE / kind / key[:32]


def publish(file: Path, cached: Path) -> None:
    """Copy a file into the cache, which other processes may be reading."""
    cached.parent.mkdir(parents=True, exist_ok=True)
    partial = cached.with_suffix(f".{os.getpid()}")
    shutil.copyfile(file, partial)
    partial.replace(cached)


def fingerprint(program: str) -> bytes:
    """Something that changes when an installed program is upgraded."""
    status = os.stat(shutil.which(program) or program)
    return f"{program} {status.st_size} {status.st_mtime_ns}".encode()


def with_one_level(flags: Sequence[str]) -> list[str]:
    """The flags with only the last of their optimization levels."""
    levels = [flag for flag in flags if flag.startswith("-O")]
    return [*levels[-1:], *(flag for flag in flags if flag not in levels)]


@dataclass(frozen=True)
class Programs:
    """Where lanec's programs are, and the flags to add to each run of the compiler."""

    folders: Sequence[Path]
    lanec_flags: Sequence[str] = ()

    def with_flags(self, *flags: str) -> "Programs":
        return Programs(self.folders, [*flags, *self.lanec_flags])

    def find(self, name: str) -> Path:
        for folder in self.folders:
            if (folder / name).exists():
                return folder / name
        raise Failure(f"no {name} in {' or '.join(map(str, self.folders))}; run ./dev build, or pass --bin")


@dataclass(frozen=True)
class Workspace:
    """A folder for one case's files. In one that is kept, `commands.sh` lists every command that was run."""

    folder: Path
    programs: Programs
    mcpu: str
    keep: bool
    module_flags: Sequence[str] = ()  # What the modules' front end asks of any code generator.
    compiled: dict[tuple[str, Path, str], Path] = field(default_factory=dict)  # Outputs that need not be made again.

    @property
    def target(self) -> Target:
        return Target.parse(self.mcpu)

    def log(self, *words: str) -> None:
        if self.keep:
            with (self.folder / "commands.sh").open("a") as log:
                print(shlex.join(words), file=log)

    def run(self, *command: Word) -> str:
        words = [str(word) for word in command]
        self.log(*words)
        program = Path(words[0]).name
        timeout = LANEC_TIMEOUT_SECONDS if program == "lanec" else OTHER_TIMEOUT_SECONDS
        try:
            result = subprocess.run(
                words, cwd=self.folder, capture_output=True, text=True, errors="replace", timeout=timeout
            )
        except subprocess.TimeoutExpired:
            raise Failure(f"{program} did not finish in {timeout} seconds") from None
        if result.returncode != 0:
            raise CommandFailure(program, result.returncode, result.stderr)
        return result.stdout

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def compile_command(self, compiler: str, module: Path, filetype: str, output: Word) -> list[Word]:
        common: list[Word] = [*self.target.flags, f"-filetype={filetype}", module, "-o", output]
        if compiler == "lanec":
            flags = with_one_level([*self.module_flags, *self.programs.lanec_flags])
            return [self.programs.find("lanec"), *flags, *common]
        return ["llc-22", *with_one_level(["-O2", *self.module_flags, *COMPILERS[compiler]]), *common]

    def check_object(self, code: Path) -> None:
        """Raise a Failure if lanec-check finds anything. It is no CommandFailure, which may stand for a refusal."""
        command = [str(self.programs.find("lanec-check")), str(code)]
        self.log(*command)
        result = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if result.returncode != 0:
            raise Failure(f"lanec-check exited with {result.returncode}: {(result.stdout + result.stderr)[:1500]}")

    def compile(self, compiler: str, module: Path, filetype: str = "hsaco") -> Path:
        """Compile a module to an `asm`, `obj` or `hsaco` file. llc's results come from the cache."""
        if (compiler, module, filetype) in self.compiled:
            return self.compiled[compiler, module, filetype]
        output = self.folder / f"{module.stem}.{compiler}.{filetype}"
        if compiler == "lanec":
            self.run(*self.compile_command(compiler, module, filetype, output.name))
            if filetype in ("obj", "hsaco"):
                self.check_object(output)
            return output
        options = " ".join([compiler, self.mcpu, filetype, *self.module_flags]).encode()
        cached = cached_path("llc", fingerprint("llc-22"), options, module.read_bytes())
        if cached.exists():
            shutil.copyfile(cached, output)
            return output
        if filetype == "hsaco":
            self.run("ld.lld-22", "-shared", self.compile(compiler, module, "obj").name, "-o", output.name)
        else:
            self.run(*self.compile_command(compiler, module, filetype, output.name))
        publish(output, cached)
        return output
