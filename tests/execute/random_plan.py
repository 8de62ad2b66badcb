"""What a seed decides about a whole module: its features, its types, its launch and its inputs."""

import random
import struct

import ir
from ir import BFLOAT, DOUBLE, FLAT, FLOAT, GLOBAL, HALF, I1, I8, I16, I32, I64, I128, Aggregate, Int, Vector
from operations import edge_patterns

# Each seed uses about two thirds of these: modules that lack a feature reach what it would crowd out.
FEATURES = {
    "branches": "if and else",
    "loops": "loops, with breaks and continues to any level",
    "switches": "switches, with fall-through and shared targets",
    "gotos": "regions of arbitrary edges, often irreducible",
    "returns": "early returns",
    "divergence": "conditions that differ between work-items",
    "narrow": "i8 and i16",
    "i64": "i64",
    "i128": "i128",
    "odd-widths": "integers of any other width",
    "half": "half",
    "bfloat": "bfloat",
    "float": "float",
    "double": "double",
    "vectors": "vectors of any length",
    "variable-index": "insertelement and extractelement with variable indices",
    "aggregates": "structs and arrays as values",
    "pointers": "pointers in variables, selects, vectors and comparisons",
    "division": "division and remainder",
    "intrinsics": "generic intrinsics",
    "idioms": "patterns that have single instructions",
    "memory": "loads and stores that overlap",
    "lds": "address space 3",
    "allocas": "address space 5",
    "flat": "address space 0",
    "globals": "variables and constants with initializers",
    "unaligned": "accesses at any byte",
    "volatile": "volatile accesses",
    "atomics": "atomics on a work-item's own memory",
    "memcpy": "memcpy, memmove and memset",
    "calls": "direct calls",
    "abi": "byval, byref, sret, inreg and arguments on the stack",
    "pressure": "more live values than there are registers",
    "unpromoted": "some variables stay in allocas, as at -O0",
}

# A row of `in` or `table`: integers, then a section for each float type. `in` has a row for each work-item.
ROW_BYTES = 1024
SECTION_BYTES = 128
INTEGER_BYTES = 512
FLOAT_SECTIONS = {scalar: INTEGER_BYTES + index * SECTION_BYTES for index, scalar in enumerate(ir.FLOATS)}

# Every pointer value is aligned to POINTER_ALIGNMENT, and has REACH bytes after it that its work-item owns.
REACH = 48
POINTER_ALIGNMENT = 4
REGION_BYTES = 96

# Workgroups and their size. With one work-item in each, even a work-item's own addresses are uniform.
LAUNCHES = [(2, 64), (1, 96), (2, 70), (3, 33), (2, 32), (6, 1)]


class Dice(random.Random):
    def chance(self, probability):
        return self.random() < probability

    def weighted(self, *rows):
        """Choose among (weight, item) rows. A weight may be False."""
        weights, items = zip(*rows, strict=True)
        return self.choices(items, weights)[0]


class Plan:
    def __init__(self, seed, allowed, required, size):
        self.dice = dice = Dice(seed)
        drawn = {feature for feature in FEATURES if dice.chance(0.2 if feature in ("pressure", "unpromoted") else 0.68)}
        self.features = (drawn | required) & allowed
        self.size = size
        self.groups, self.group_size = dice.choice(LAUNCHES)
        self.divergence = dice.choice([0.2, 0.5, 0.9]) * self.has("divergence")
        self.scalars = [I1, I32, I32, *self._choose_scalars()]
        self.spaces = [GLOBAL]
        self.spaces += [
            space for space, name in ((ir.LDS, "lds"), (ir.PRIVATE, "allocas"), (FLAT, "flat")) if self.has(name)
        ]
        self.types = self.scalars * 2
        if self.has("pointers"):
            self.types += [ir.Pointer(space) for space in (*self.spaces, ir.CONSTANT)]
        if self.has("vectors"):
            self.types += [self.vector_of(dice.choice(self.types)) for _ in range(6)]
        if self.has("aggregates"):
            for _ in range(3):
                self.types.append(self._choose_aggregate())

    def has(self, feature):
        return feature in self.features

    @property
    def work_items(self):
        return self.groups * self.group_size

    def _choose_scalars(self):
        odd = [Int(self.dice.choice([self.dice.randint(2, 31), self.dice.randint(33, 127), 24, 48, 96])) for _ in "ab"]
        by_feature = {"narrow": [I8, I16], "i64": [I64], "i128": [I128], "odd-widths": odd}
        by_feature |= {scalar.name: [scalar] for scalar in (HALF, BFLOAT, FLOAT, DOUBLE)}
        return [scalar for feature, scalars in by_feature.items() if self.has(feature) for scalar in scalars]

    def vector_of(self, scalar):
        lengths = [1, 2, 2, 2, 3, 3, 4, 4, 5, 7, 8, 16, 17, 32]
        return Vector(scalar, self.dice.choice([n for n in lengths if n * self._cost(scalar) <= 512]))

    @staticmethod
    def _cost(scalar):
        """Roughly the bits of register that an element takes; it bounds the size of vectors."""
        return 64 if isinstance(scalar, ir.Pointer) else max(16, ir.storage_type(scalar).bits)

    def fits(self, scalar, length):
        return self._cost(scalar) * (length or 1) <= 512

    def _choose_aggregate(self):
        small = [candidate for candidate in self.types if len(ir.scalars_in(candidate)) <= 4]
        kind, count = self.dice.choice(["struct", "struct", "packed", "array"]), self.dice.randint(1, 4)
        fields = [self.dice.choice(small)] * count if kind == "array" else self.dice.choices(small, k=count)
        return Aggregate(tuple(fields), kind)

    def pattern(self, scalar, dice=None):
        """Mostly ordinary values, so that results do not all collapse to zero or NaN."""
        dice = dice or self.dice
        if dice.chance(0.1 if isinstance(scalar, ir.Float) else 0.3):
            return dice.choice(edge_patterns(scalar))
        if isinstance(scalar, ir.Float):
            return scalar.encode(dice.uniform(-4, 4) * dice.choice([1, 1, 1, 50]))
        return scalar.encode(dice.getrandbits(dice.choice([4, 12, scalar.bits, scalar.bits])))

    def rows(self, count, dice):
        sections = [(I32, INTEGER_BYTES), *((scalar, SECTION_BYTES) for scalar in FLOAT_SECTIONS)]
        data = bytearray()
        pools = [[self.pattern(scalar, dice) for _ in range(512)] for scalar, _ in sections]
        for _ in range(count):
            for (scalar, size), pool in zip(sections, pools, strict=True):
                length = size * 8 // scalar.bits
                data += struct.pack(
                    f"<{length}{ {16: 'H', 32: 'I', 64: 'Q'}[scalar.bits] }", *dice.choices(pool, k=length)
                )
        return bytes(data)
