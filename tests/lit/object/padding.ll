; Code is aligned and padded as llc does it, in our object and from our assembly.

; DEFINE: %{chip} =
; DEFINE: %{show} = llvm-objdump --full-contents --section=.text %t.o
; DEFINE: %{compare} = llc -mcpu=%{chip} -filetype=obj %s -o %t.o && %{show} > %t.llc && \
; DEFINE:   lanec -mcpu=%{chip} -filetype=obj %s -o %t.o && %{show} | diff %t.llc - && \
; DEFINE:   lanec -mcpu=%{chip} %s -o - | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=%{chip} -filetype=obj -o %t.o && \
; DEFINE:   %{show} | diff %t.llc -

; REDEFINE: %{chip} = gfx900
; RUN: %{compare}
; REDEFINE: %{chip} = gfx942
; RUN: %{compare}
; REDEFINE: %{chip} = gfx1030
; RUN: %{compare}
; REDEFINE: %{chip} = gfx1100
; RUN: %{compare}

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @first() "amdgpu-no-flat-scratch-init" { ret void }
define amdgpu_kernel void @second() "amdgpu-no-flat-scratch-init" { ret void }
