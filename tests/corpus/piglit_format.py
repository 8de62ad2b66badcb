"""Reading the header of a piglit program test: its launches, inputs and expected outputs."""

import itertools
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from harness.opencl import Type, parse_type
from harness.tools import Failure


@dataclass
class Test:
    name: str = ""
    keys: dict[str, str] = field(default_factory=dict)
    inputs: dict[int, str] = field(default_factory=dict)
    outputs: dict[int, str] = field(default_factory=dict)

    def sizes(self, key: str) -> list[int]:
        """One number for each dimension, or none if the key is absent."""
        return [int(word) for word in self.keys.get(key, "").split()[: int(self.keys.get("dimensions", 1))]]


@dataclass(frozen=True)
class Value:
    """An argument or an expected result. `data` has a row for each vector; it is None for NULL."""

    type: Type
    is_buffer: bool
    count: int
    data: np.ndarray | None
    tolerance: float
    in_ulps: bool
    settings: dict[str, str]  # Of an image, in lower case.

    @property
    def size(self) -> int:
        return self.count * self.type.stored_length * self.type.element.itemsize

    def to_bytes(self) -> bytes:
        return np.pad(self.data, [(0, 0), (0, self.type.stored_length - self.type.length)]).tobytes()

    def from_bytes(self, data: bytes) -> np.ndarray:
        elements = np.frombuffer(data[: self.size], self.type.element)
        return elements.reshape(self.count, self.type.stored_length)[:, : self.type.length]


def read_header(bitcode: Path) -> str:
    separate = bitcode.with_suffix(".program_test")
    if separate.exists():
        return separate.read_text()
    return re.search(r"/\*!(.*?)!\*/", bitcode.with_suffix(".cl").read_text(), re.S)[1]


def read_tests(bitcode: Path) -> list[Test]:
    """The module's [test] sections, each with the [config] section's keys as defaults and a name of its own."""
    text = re.sub(r"\\[ \t]*\n", " ", re.sub(r"#.*", "", read_header(bitcode)))
    config = current = Test()
    tests = []
    for line in text.splitlines():
        key, colon, value = (part.strip() for part in line.partition(":"))
        if key == "[test]":
            current = Test(keys={**config.keys, "name": ""})
            tests.append(current)
        elif key in ("arg_in", "arg_out"):
            position, description = value.split(None, 1)
            (current.inputs if key == "arg_in" else current.outputs)[int(position)] = description
        elif colon:
            current.keys[key] = value
    for number, test in enumerate(tests, 1):
        test.name = f"{number} {test.keys['name']}".strip()
    return tests


def parse_number(word: str, value_type: Type) -> float | int:
    is_hexadecimal = "x" in word.lower()
    if value_type.is_float:
        return float.fromhex(word) if is_hexadecimal else float(word)
    return int(word, 16 if is_hexadecimal else 10) % 2**64


def parse_settings(text: str) -> dict[str, str]:
    words = text.lower().split()
    return dict(zip(words[::2], words[1::2], strict=True))


def parse_sampler(description: str) -> str:
    """Turn `sampler KEY VALUE ...` into lanec-run's argument."""
    settings = parse_settings(description.removeprefix("sampler"))
    coordinates = "normalized" if settings["normalized_coords"] == "1" else "unnormalized"
    return f"sampler:{coordinates}:{settings['addressing_mode']}:{settings['filter_mode']}"


def parse_value(description: str) -> Value:
    """Parse `TYPE VALUES`, `buffer TYPE[N] VALUES` or `image TYPE VALUES KEY VALUE ...`.

    There may also be `repeat`, `NULL` and `tolerance X [ulp]`.
    """
    description, _, tolerance = description.partition("tolerance")
    description, *rest = description.partition("image_type")
    settings = parse_settings("".join(rest))
    match = re.fullmatch(r"(buffer\s+|image\s+)?(\w+)(?:\[(\d+)\])?\s*(repeat\s)?(.*)", description.strip())
    value_type = parse_type(match[2])
    if value_type is None:
        raise Failure(f"lanec-run takes no argument of type {match[2]}")
    count, words = int(match[3] or 1), match[5].split()
    if settings:
        count = int(settings["image_width"]) * int(settings["image_height"])
    data = None
    if words != ["NULL"]:
        numbers = [parse_number(word, value_type) for word in words]
        if match[4]:
            numbers = list(itertools.islice(itertools.cycle(numbers), count * value_type.length))
        with np.errstate(over="ignore"):
            data = np.array(numbers, np.float64 if value_type.is_float else np.uint64).astype(value_type.element)
        data = data.reshape(count, value_type.length)
    limit, *unit = tolerance.split() or ["0"]
    return Value(value_type, bool(match[1]), count, data, float(limit), unit == ["ulp"], settings)
