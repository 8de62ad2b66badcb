"""Check that lanec refuses each file: status 1, no output, and one line with the file, the function and the cause.

The function is called `culprit`. The cause starts as the regular expression on the file's CAUSE line says.
"""

import re
import subprocess
import sys
from pathlib import Path

faults = [] if sys.argv[1:] else ["there are no files"]
for name in sys.argv[1:]:
    cause = re.search(r"; CAUSE: (.*)", Path(name).read_text())[1]
    command = ["lanec", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1100", name, "-o", "output"]
    run = subprocess.run(command, capture_output=True, text=True)
    is_named = re.fullmatch(f"lanec: error: {name}: in function 'culprit': {cause}.*\n", run.stderr)
    if run.returncode != 1 or not is_named or Path("output").exists():
        faults.append(f"{name}: status {run.returncode}: {run.stderr}")
    Path("output").unlink(missing_ok=True)
sys.exit("\n".join(faults) or None)
