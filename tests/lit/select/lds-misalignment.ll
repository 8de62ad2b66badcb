; Across a workgroup processor, gfx1010 gets accesses wrong that may reach LDS and are aligned to less than their size.
; RUN: %python %S/../Inputs/each_chip.py %s --after select --chips gfx1010 --prefix SPLIT --check-not _load_
; RUN: %python %S/../Inputs/each_chip.py %s --after select --chips gfx1010 --prefix WHOLE -mattr=+cumode
; RUN: %python %S/../Inputs/each_chip.py %s --after select --chips gfx1030 --prefix WHOLE
target triple = "amdgcn-amd-amdhsa"

; SPLIT-COUNT-2: ds_load_b32
; WHOLE: ds_load_b64
define i64 @local(ptr addrspace(3) %p) {
  %value = load i64, ptr addrspace(3) %p, align 2
  ret i64 %value
}

; SPLIT-COUNT-2: flat_load_b64
; WHOLE: flat_load_b128
define <4 x i32> @flat(ptr %p) {
  %value = load <4 x i32>, ptr %p, align 8
  ret <4 x i32> %value
}
