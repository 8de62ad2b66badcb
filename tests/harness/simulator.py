"""Running a kernel with lanec-run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.tools import Workspace

INSTRUCTION_LIMIT = 200_000_000  # Far more than any test needs, and reached in seconds by an endless loop.


@dataclass(frozen=True)
class Buffer:
    """A pointer argument, with the bytes that it points to before the run."""

    data: bytes


# A string is an argument as lanec-run spells it, such as "i32:7" or "local:256".
Argument = Buffer | str


def by_value(data: bytes) -> str:
    return f"bytes:{data.hex()}"


@dataclass(frozen=True)
class Launch:
    kernel: str
    global_size: Sequence[int]
    local_size: Sequence[int]
    arguments: Sequence[Argument]
    global_offset: Sequence[int] = ()
    dynamic_lds: int = 0


def simulate(workspace: Workspace, code_object: Path, launch: Launch) -> dict[int, bytes]:
    """Run a kernel, and return what each buffer holds afterwards, by the argument's position."""
    words = ["--max-instructions", str(INSTRUCTION_LIMIT)]
    for option, sizes in [
        ("--global", launch.global_size),
        ("--local", launch.local_size),
        ("--global-offset", launch.global_offset),
    ]:
        if sizes:
            words += [option, ",".join(map(str, sizes))]
    if launch.dynamic_lds:
        words += ["--dynamic-lds", str(launch.dynamic_lds)]
    files = {}
    for index, argument in enumerate(launch.arguments):
        if isinstance(argument, str):
            words.append(argument)
            continue
        files[index] = workspace.write(f"{code_object.stem}.arg{index}", argument.data)
        words.append(f"inout:{files[index].name}")
        if workspace.keep:
            # The run overwrites the buffer, so commands.sh restores it from a copy.
            original = workspace.write(f"input.arg{index}", argument.data)
            workspace.log("cp", original.name, files[index].name)
    workspace.run(workspace.programs.find("lanec-run"), code_object.name, launch.kernel, *words)
    return {index: file.read_bytes() for index, file in files.items()}
