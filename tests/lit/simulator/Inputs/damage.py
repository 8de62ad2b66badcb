"""damage.py OBJECT COUNT: run the kernel `ids` from damaged copies of a code object, and print the exit statuses."""

import random
import subprocess
import sys
from pathlib import Path

original = Path(sys.argv[1]).read_bytes()
statuses = set()
for seed in range(int(sys.argv[2])):
    choice = random.Random(seed)
    damaged = bytearray(original[: choice.randrange(len(original))] if seed % 10 == 9 else original)
    for _ in range(choice.randrange(12) if damaged else 0):
        damaged[choice.randrange(len(damaged))] = choice.choice([0, 0xFF, choice.randrange(256)])
    Path("damaged.hsaco").write_bytes(damaged)
    launch = ["--global=70", "--local=70", "--max-instructions=10000", "out:28:ids"]
    result = subprocess.run(["lanec-run", "damaged.hsaco", "ids", *launch], capture_output=True, check=False)
    statuses.add(result.returncode)
    if result.returncode not in (0, 1, 2):
        print(f"seed {seed}: {result.stderr.decode(errors='replace')}")
print("statuses:", sorted(statuses))
