; RUN: %python %S/Inputs/cases.py %s

; CASE: gfx1010
  global_load_dword v0, v1, s[0:1]
  s_waitcnt_depctr 0xffe3 ; needed: a wait for vm_vsrc
  s_mov_b32 s0, 0
  s_load_dword s4, s[2:3], 0
  s_mov_b32 null, 0 ; needed: while a scalar load may be reading it
  v_readfirstlane_b32 s2, v1
  s_mov_b32 s5, exec_lo
  s_waitcnt_depctr 0xfffe ; needed: a wait for sa_sdst
  v_cmpx_eq_u32 v1, v2
  s_cbranch_execz 0
  s_waitcnt_vscnt null, 0 ; needed: on either side of a branch
  ds_write_b32 v1, v2

; CASE: gfx1010
  s_cbranch_scc1 63 ; finding: a branch by 63 dwords
.fill 63, 4, 0xbf800000

; CASE: gfx1010 gfx1100 gfx1201
  v_cmpx_eq_u32 v1, v2
  v_nop
  v_mov_b32 v1, v1 ; needed: permutes lanes after a comparison
  v_permlane16_b32 v0, v1, s0, s1

; CASE: gfx1100
  v_rcp_f32 v0, v1
  s_waitcnt_depctr 0xfff ; needed: reads v0 too soon after v_rcp_f32
  v_rcp_f32 v2, v0
.rept 5
  v_mov_b32 v3, 0
.endr
  v_mov_b32 v3, 0 ; needed: reads v2 too soon
  v_mov_b32 v3, v2
  v_log_f16 v0.l, v1.l
  v_log_f16 v0.h, v0.h
; CASE: gfx1151 gfx1201
  v_rcp_f32 v0, v1
  v_mov_b32 v3, v0

; CASE: gfx1100
  v_mad_u64_u32 v[1:2], null, v4, v5, v[0:1]
  v_mad_u64_u32 v[0:1], null, v0, v5, v[2:3] ; finding: so it may overlap none

; CASE: gfx1100
  v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7]
  v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7]
  v_nop ; needed: a VALU instruction between
  v_wmma_f32_16x16x16_f16 v[24:31], v[0:7], v[16:23], v[24:31]

; CASE: gfx1100+wave64 gfx1151+wave64
  v_mov_b32 v0, 0
  s_mov_b64 exec, s[0:1]
  v_mov_b32 v1, 0
  s_waitcnt_depctr 0xfff ; needed: after a change of EXEC
  v_add_f32 v2, v0, v1
  v_cndmask_b32 v3, v4, v5, s[2:3]
  s_mov_b64 s[2:3], 0
  s_waitcnt_depctr 0xfffe ; needed: a wait for sa_sdst
  s_mov_b32 s4, s2

; CASE: gfx1201
  s_mov_b32 s0, 0
  v_mov_b32 v0, s1
  s_mov_b32 s0, 1
  s_wait_alu 0xfffe ; needed: a wait for sa_sdst
  s_mov_b32 s2, s0
  v_readfirstlane_b32 s1, v0
  s_wait_alu 0xf1ff ; needed: a wait for va_sdst
  v_cndmask_b32 v0, s1, v1, vcc_lo
  v_cmp_eq_u32 vcc_lo, v0, v1
  s_wait_alu 0xfffd ; needed: a wait for va_vcc
  v_cndmask_b32 v0, v0, v1, vcc_lo
  s_nop 0 ; needed: the message that frees the VGPRs
  s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)

; A function must assume that VALU has read every SGPR.
; FUNCTION: gfx1201
  s_wait_idle
  s_mov_b32 s0, 0
  s_wait_alu 0xfffe ; needed: hands on s0
  s_setpc_b64 s[30:31]
