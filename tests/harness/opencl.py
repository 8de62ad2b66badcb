"""OpenCL C's scalar and vector types."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

SCALARS = {
    "char": "i1",
    "uchar": "u1",
    "short": "i2",
    "ushort": "u2",
    "int": "i4",
    "uint": "u4",
    "long": "i8",
    "ulong": "u8",
    "half": "f2",
    "float": "f4",
    "double": "f8",
}


@dataclass(frozen=True)
class Type:
    element: np.dtype[Any]
    length: int

    @property
    def stored_length(self) -> int:
        """A vector of three takes the room of four."""
        return 4 if self.length == 3 else self.length

    @property
    def is_float(self) -> bool:
        return self.element.kind == "f"


def parse_type(name: str) -> Type | None:
    match = re.fullmatch(r"([a-z]+)(\d*)", name)
    if not match or match[1] not in SCALARS:
        return None
    return Type(np.dtype(SCALARS[match[1]]), int(match[2] or 1))
