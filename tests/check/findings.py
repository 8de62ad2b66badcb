"""Running lanec-check, and the true faults that it finds in llc 22's code."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness.tools import CommandFailure, Workspace

HAS_FINDINGS = 1

# docs/checker.md has the evidence for each.
LLC_FAULTS = [
    ("gfx12.*", "the second of a pair reads what the first writes"),
    ("gfx12.*", "s40, rewritten since VALU read it"),  # By inline assembly in two of piglit's tests.
    ("gfx908", r"reads the result of v_mfma_f32_32x32\w+ at \S+ after 17 of 18 wait states"),
    ("gfx9(0a|42|50)", r"v_s?mfma.*(uses|reads) the result of v_dot"),
    ("gfx950", r"(reads|overwrites) the result of v_mfma\w+ at \S+ after 19 of 20 wait states"),
]


@dataclass(frozen=True)
class Finding:
    function: str
    topic: str
    text: str


def run_checker(workspace: Workspace, code: Path) -> list[Finding]:
    command = [str(workspace.programs.find("lanec-check")), code.name]
    workspace.log(*command)
    result = subprocess.run(command, cwd=code.parent, capture_output=True, text=True)
    if result.returncode not in (0, HAS_FINDINGS):
        raise CommandFailure("lanec-check", result.returncode, result.stderr)
    pattern = re.escape(code.name) + r": ((\S*?)(?:\+0x\w+)?:? .* \[(\w+)\])"
    return [Finding(function, topic, text) for text, function, topic in re.findall(pattern, result.stdout)]


def is_fault_of_llc(chip: str, finding: Finding) -> bool:
    return any(re.fullmatch(chips, chip) and re.search(rule, finding.text) for chips, rule in LLC_FAULTS)
