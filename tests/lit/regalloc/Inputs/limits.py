"""For each `CHECK: CHIP ATTRIBUTE=VALUE...:` line of a test, run a hungry kernel with them and print its resources."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

EACH_CHIP = Path(__file__).parents[2] / "Inputs/each_chip.py"
KERNEL = """
; LAUNCH: hungry 3 words => [x for t in items for x in [*range(t, t + 300), *range(120)]]
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @hungry(ptr addrspace(1) %out, ptr addrspace(4) %in) {attributes} {{
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(4) %in, i32 %t
  %scalars = load <120 x i32>, ptr addrspace(4) %in, align 4
  %vectors = load volatile <300 x i32>, ptr addrspace(4) %p, align 4
  %mine = getelementptr [420 x i32], ptr addrspace(1) %out, i32 %t
  %rest = getelementptr i32, ptr addrspace(1) %mine, i32 300
  store volatile <300 x i32> %vectors, ptr addrspace(1) %mine, align 4
  store volatile <120 x i32> %scalars, ptr addrspace(1) %rest, align 4
  ret void
}}
"""

with tempfile.TemporaryDirectory() as folder:
    module, report = Path(folder, "hungry.ll"), Path(folder, "report.json")
    for chip, wanted in re.findall(r"^CHECK: (\w+) ([^:]*):", Path(sys.argv[1]).read_text(), re.MULTILINE):
        module.write_text(KERNEL.format(attributes=re.sub(r"(\S+)=(\S+)", r'"amdgpu-\1"="\2"', wanted)))
        flags = [f"--report={report}", "--disable-pass=schedule"]
        subprocess.run([sys.executable, EACH_CHIP, module, "--chips", chip, *flags], check=True)
        kernel = json.loads(report.read_text())["kernels"][0]
        counts = " ".join(f"{key}={kernel[key]}" for key in ("vgprs", "agprs", "sgprs", "occupancy"))
        print(f"{chip} {wanted}: {counts} scratch={kernel['scratch_bytes']}")
