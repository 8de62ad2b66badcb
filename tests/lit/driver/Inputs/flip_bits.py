"""Compile a bitcode file with one bit changed, many times. Each run must succeed in silence or fail with a message."""

import random
import subprocess
import sys
from pathlib import Path

original = Path(sys.argv[1]).read_bytes()
refusals = 0
for bit in random.Random(1).sample(range(8 * len(original)), int(sys.argv[2])):
    damaged = bytearray(original)
    damaged[bit // 8] ^= 1 << bit % 8
    command = ["lanec", "-mcpu=gfx1100", "-filetype=null", "-"]
    run = subprocess.run(command, input=damaged, capture_output=True, timeout=60, check=False)
    outcome = (run.returncode, b"lanec: error: " in run.stderr)
    assert outcome in [(0, False), (1, True)], f"bit {bit}: status {run.returncode}, {run.stderr!r}"
    refusals += run.returncode
assert refusals > 0
