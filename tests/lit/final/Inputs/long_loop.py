"""Print a kernel with a very long conditional body in a loop, and save what 8 work-items give after 4 rounds."""

import struct
import sys
from pathlib import Path

STEPS = 9000


def expected(item: int) -> int:
    value = item
    for _ in range(item + 1, 4):
        for step in range(STEPS):
            value = (value ^ (1000 + step)) * (1001 + 2 * step) % 2**32
    return value


Path(sys.argv[1]).write_bytes(struct.pack("<8I", *map(expected, range(8))))
body = "\n".join(
    f"%a{step} = xor i32 %x{step}, {1000 + step}\n%x{step + 1} = mul i32 %a{step}, {1001 + 2 * step}"
    for step in range(STEPS)
)
print(f"""target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @far(ptr addrspace(1) %results, i32 %rounds) {{
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  br label %head
head:
  %round = phi i32 [0, %entry], [%next, %tail]
  %x0 = phi i32 [%item, %entry], [%value, %tail]
  %takes_part = icmp ult i32 %item, %round
  br i1 %takes_part, label %body, label %tail
body:
{body}
  br label %tail
tail:
  %value = phi i32 [%x0, %head], [%x{STEPS}, %body]
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, %rounds
  br i1 %again, label %head, label %exit
exit:
  %place = getelementptr i32, ptr addrspace(1) %results, i32 %item
  store i32 %value, ptr addrspace(1) %place
  ret void
}}""")
