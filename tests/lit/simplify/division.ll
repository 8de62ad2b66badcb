; Division by constants and by variables, at the ends of the ranges.
; RUN: %python %S/../Inputs/each_chip.py %s
target triple = "amdgcn-amd-amdhsa"

; MODEL: def toward_zero(a, b): return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
; MODEL: def halves(*numbers): return [word for number in numbers for word in (number, number >> 32)]

; LAUNCH: by_constants 1 i32:-1 => [0xFFFFFFFF // 7, 0xFFFFFFFF % 10, 1, 0, -1, 0]
; LAUNCH: by_constants 1 i32:-2147483648 => [2**31 // 7, 2**31 % 10, 0, toward_zero(-2**31, -7), 0, 1]
; LAUNCH: by_constants 1 i32:2147483647 => [(2**31 - 1) // 7, 7, 0, toward_zero(2**31 - 1, -7), 7, 0]
define amdgpu_kernel void @by_constants(ptr addrspace(1) %out, i32 %x) {
  %a = udiv i32 %x, 7
  %b = urem i32 %x, 10
  %c = udiv i32 %x, -2
  %d = sdiv i32 %x, -7
  %e = srem i32 %x, 8
  %f = sdiv i32 %x, -2147483648
  store i32 %a, ptr addrspace(1) %out
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store i32 %b, ptr addrspace(1) %at2
  %at3 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 8
  store i32 %c, ptr addrspace(1) %at3
  %at4 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 12
  store i32 %d, ptr addrspace(1) %at4
  %at5 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 16
  store i32 %e, ptr addrspace(1) %at5
  %at6 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 20
  store i32 %f, ptr addrspace(1) %at6
  ret void
}

; LAUNCH: wide 1 i64:-1 i64:1 => halves(2**64 - 1, 0, -1)
; LAUNCH: wide 1 i64:-1 i64:-2 => halves(1, 1, 0)
; LAUNCH: wide 1 i64:-1 i64:4294967297 => halves(2**32 - 1, 0, 0)
; LAUNCH: wide 1 i64:-9223372036854775808 i64:3 => halves(2**63 // 3, 2, toward_zero(-2**63, 3))
define amdgpu_kernel void @wide(ptr addrspace(1) %out, i64 %x, i64 %y) {
  %a = udiv i64 %x, %y
  %b = urem i64 %x, %y
  %c = sdiv i64 %x, %y
  store i64 %a, ptr addrspace(1) %out
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 8
  store i64 %b, ptr addrspace(1) %at2
  %at3 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 16
  store i64 %c, ptr addrspace(1) %at3
  ret void
}
