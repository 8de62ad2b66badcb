"""Triton's element types: their bytes, their values and how a real number rounds to them."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class NativeFormat:
    """A type that NumPy has."""

    dtype: str

    def round(self, values):
        return np.asarray(values).astype(self.dtype)

    def encode(self, values):
        return self.round(values).tobytes()

    def decode(self, data):
        return np.frombuffer(data, self.dtype)


class TableFormat:
    """A narrow float with a sign bit, as the table of all its values."""

    def __init__(self, exponent_bits, fraction_bits, bias, largest):
        exponent, fraction = np.divmod(np.arange(1 << exponent_bits + fraction_bits), 1 << fraction_bits)
        significand = fraction / (1 << fraction_bits) + (exponent > 0)
        magnitudes = np.ldexp(significand, np.maximum(exponent, 1) - bias)
        self.finite = magnitudes[magnitudes <= largest]
        magnitudes[magnitudes > largest] = np.nan
        self.values = np.concatenate([magnitudes, -magnitudes])
        self.dtype = np.min_scalar_type(self.values.size - 1)

    def codes(self, values):
        """The nearest value's code; the even one in a tie. Zero is positive, since some formats have no other."""
        above = np.searchsorted(self.finite, abs(values)).clip(1, self.finite.size - 1)
        middle = (self.finite[above - 1] + self.finite[above]) / 2
        code = above - ((abs(values) < middle) | ((abs(values) == middle) & (above % 2 == 1)))
        return (code + ((values < 0) & (code > 0)) * (self.values.size // 2)).astype(self.dtype)

    def round(self, values):
        return self.values[self.codes(values)]

    def encode(self, values):
        return self.codes(values).tobytes()

    def decode(self, data):
        return self.values[np.frombuffer(data, self.dtype)]


FORMATS = {
    "i8": NativeFormat("i1"),
    "u8": NativeFormat("u1"),
    "i32": NativeFormat("i4"),
    "i64": NativeFormat("i8"),
    "fp16": NativeFormat("f2"),
    "fp32": NativeFormat("f4"),
    "fp64": NativeFormat("f8"),
    "bf16": TableFormat(8, 7, bias=127, largest=3.39e38),
    "fp8e4nv": TableFormat(4, 3, bias=7, largest=448),
    "fp8e4b8": TableFormat(4, 3, bias=8, largest=240),
    "fp8e5": TableFormat(5, 2, bias=15, largest=57344),
    "e2m1": TableFormat(2, 1, bias=1, largest=6),
}
FORMATS["e4m3"] = FORMATS["fp8e4nv"]
