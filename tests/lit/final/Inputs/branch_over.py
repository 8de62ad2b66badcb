"""Print a kernel for a chip that branches forward over a number of dwords, and then back."""

import sys

print(f"mir 1\ntarget amdgcn {sys.argv[1]}\nkernel @far() final {{\nproperty spare_scalars=10")
print("^0: linear to ^1 ^2\ns_cbranch_scc1 ^2\n^1: linear to ^2")
print("s_nop\n" * int(sys.argv[2]))
print("^2: linear to ^1 ^3\ns_cbranch_execnz ^1\n^3:\ns_endpgm\n}")
