"""Remembering the results of cases that passed, by the content of everything that decides them."""

import functools
import hashlib
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from harness.tools import ROOT, Workspace, cached_path, publish

DESCRIPTIONS = (".cl", ".program_test", ".json")  # The files beside a module that say how to test it.


@functools.cache
def file_digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


@functools.cache
def harness_digest() -> bytes:
    """Of the running harness's own code, and the lists beside it."""
    loaded = {Path(name).resolve() for module in sys.modules.values() if (name := getattr(module, "__file__", None))}
    files = {path for path in loaded if path.is_relative_to(ROOT)} | set(
        Path(sys.argv[0]).resolve().parent.glob("*.toml")
    )
    return b"".join(map(file_digest, sorted(files)))


class Memory:
    """One case's entry. Making it compiles the module; the workspace keeps the output for the check."""

    def __init__(self, workspace: Workspace, compiler: str, module: Path, filetypes: Sequence[str], *settings: str):
        for filetype in filetypes:
            workspace.compiled[compiler, module, filetype] = workspace.compile(compiler, module, filetype)
        inputs = [path.read_bytes() for path in (module, *workspace.compiled.values())]
        inputs += [path.read_bytes() for path in map(module.with_suffix, DESCRIPTIONS) if path.exists()]
        if "hsaco" in filetypes:
            inputs.append(file_digest(workspace.programs.find("lanec-run")))
        self.workspace = workspace
        self.path = cached_path("results", harness_digest(), repr([workspace.mcpu, *settings]).encode(), *inputs)

    def recall(self) -> list[list[str]] | None:
        return json.loads(self.path.read_text()) if self.path.exists() else None

    def store(self, results: Sequence[Sequence[str]]) -> None:
        publish(self.workspace.write("results.json", json.dumps(results)), self.path)
