"""The chips that the harnesses know, and how a chip with modes is spelt: gfx1100+wave64, gfx90a+xnack."""

from dataclasses import dataclass

# Each of these differs from all the others in its instructions or its rules.
MAIN_CHIPS = [f"gfx{name}" for name in ("900", "906", "908", "90a", "942", "950")]
MAIN_CHIPS += [f"gfx{name}" for name in ("1010", "1030", "1100", "1151", "1200", "1201")]
GENERIC_TARGETS = [f"gfx{name}-generic" for name in ("9", "9-4", "10-1", "10-3", "11", "12")]
MODE_FEATURES = {"wave64": "+wavefrontsize64", "cumode": "+cumode", "xnack": "+xnack", "sramecc": "+sramecc"}


@dataclass(frozen=True)
class Target:
    chip: str
    modes: tuple[str, ...]

    @staticmethod
    def parse(name: str) -> "Target":
        chip, *modes = name.split("+")
        if unknown := set(modes) - set(MODE_FEATURES):
            raise SystemExit(f"{name}: no such mode: {', '.join(unknown)}; the modes are {', '.join(MODE_FEATURES)}")
        return Target(chip, tuple(modes))

    @property
    def wave_size(self) -> int:
        return 64 if self.chip.startswith("gfx9") or "wave64" in self.modes else 32

    @property
    def corpus_name(self) -> str:
        """The folder of the corpus that holds its IR. Of the modes, only the wave size changes the IR."""
        return f"{self.chip}+wave64" if "wave64" in self.modes else self.chip

    @property
    def flags(self) -> list[str]:
        """As lanec, llc and llvm-mc take it."""
        features = ",".join(MODE_FEATURES[mode] for mode in self.modes)
        return [f"--mcpu={self.chip}", *([f"--mattr={features}"] if features else [])]
