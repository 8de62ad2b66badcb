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


@dataclass(frozen=True)
class Image(Buffer):
    """An image argument, whose bytes are its rows without gaps. The names are lanec-run's."""

    kind: str
    size: Sequence[int]
    channel_order: str
    channel_type: str

    @property
    def description(self) -> str:
        return f"{self.kind}:{'x'.join(map(str, self.size))}:{self.channel_order}:{self.channel_type}"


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
    options: Sequence[str] = ()  # More of lanec-run's.


def simulate(workspace: Workspace, code_object: Path, launch: Launch) -> dict[int, bytes]:
    """Run a kernel, and return what each buffer holds afterwards, by the argument's position."""
    return simulate_and_print(workspace, code_object, launch)[0]


def simulate_and_print(workspace: Workspace, code_object: Path, launch: Launch) -> tuple[dict[int, bytes], str]:
    """The same, with what the kernel has printed."""
    words = ["--max-instructions", str(INSTRUCTION_LIMIT), *launch.options]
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
        prefix = f"{argument.description}:" if isinstance(argument, Image) else ""
        words.append(f"{prefix}inout:{files[index].name}")
        if workspace.keep:
            # The run overwrites the buffer, so commands.sh restores it from a copy.
            original = workspace.write(f"input.arg{index}", argument.data)
            workspace.log("cp", original.name, files[index].name)
    text = workspace.run(workspace.programs.find("lanec-run"), code_object.name, launch.kernel, *words)
    return {index: file.read_bytes() for index, file in files.items()}, text
