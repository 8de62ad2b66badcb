; The errata of LEON.
; RUN: lanec --verify -mtriple=sparc -mcpu=leon3 %s -o - | FileCheck %s --check-prefix SOUND
; RUN: lanec --verify -mtriple=sparc -mattr=+insertnopload %s -o - | FileCheck %s --check-prefix LOAD
; RUN: lanec --verify -mtriple=sparc -mattr=+fixallfdivsqrt %s -o - | FileCheck %s --check-prefix DIVIDE
; RUN: lanec --verify -mtriple=sparc -mcpu=ut699 %s -o - | FileCheck %s --check-prefix UT699

; SOUND-LABEL: {{^}}load:
; SOUND: retl
; SOUND-NEXT: ld [%o0], %o0
; LOAD-LABEL: {{^}}load:
; LOAD: ld [%o0], %o0
; LOAD-NEXT: nop
; LOAD-NEXT: retl
; UT699-LABEL: {{^}}load:
; UT699: ld [%o0], %o0
; UT699-NEXT: nop
define i32 @load(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

; SOUND-LABEL: {{^}}divide:
; SOUND-NOT: nop
; SOUND: fdivs
; DIVIDE-LABEL: {{^}}divide:
; DIVIDE-COUNT-2: fstod
; DIVIDE-COUNT-5: nop
; DIVIDE-NEXT: fdivd
; DIVIDE-COUNT-28: nop
; DIVIDE-NEXT: fdtos
; UT699-LABEL: {{^}}divide:
; UT699: fdivd
define float @divide(float %a, float %b) {
  %c = fdiv float %a, %b
  ret float %c
}

; SOUND-LABEL: {{^}}multiply:
; SOUND: fmuls
; UT699-LABEL: {{^}}multiply:
; UT699: fmuld
define float @multiply(float %a, float %b) {
  %c = fmul float %a, %b
  ret float %c
}
