; gfx1100 ignores a trap in a privileged wave, so there the wave reports the abort itself and halts.
; RUN: lanec --verify -mcpu=gfx1100 %s -o - | FileCheck %s --check-prefixes=CHECK,HALTS
; RUN: lanec --verify -mcpu=gfx942 %s -o - | FileCheck %s --implicit-check-not=s_sethalt
target triple = "amdgcn-amd-amdhsa"

; CHECK: s_trap 2
; HALTS: s_sendmsg_rtn_b32
; HALTS: s_sendmsg
; HALTS: s_sethalt 5
; CHECK: s_endpgm
define amdgpu_kernel void @aborts() {
  call void @llvm.trap()
  unreachable
}
