; RUN: %python %S/Inputs/cases.py %s

; A long branch is followed, and what it skips is on no path.
; CASE: gfx900 gfx1100
  ds_read_b32 v0, v1
  s_getpc_b64 s[0:1]
.Lhere:
  s_add_u32 s0, s0, (.Lfar-.Lhere)&0xffffffff
  s_addc_u32 s1, s1, (.Lfar-.Lhere)>>32
  s_setpc_b64 s[0:1]
  s_waitcnt 0
.fill 40000, 4, 0xffffffff
.Lfar:
  s_waitcnt lgkmcnt(0) ; needed: reads v0
  v_mov_b32 v1, v0

; CASE: gfx900
  s_cbranch_scc1 1 ; finding: the target is no instruction
  s_mov_b32 s0, 0x12345
  s_cbranch_scc1 -100 ; finding: the target is no instruction
  .long 0xffffffff ; finding: .long 0xffffffff: this is no compute instruction

; CASE: gfx1030
  s_clause 1
  global_load_dword v0, v[2:3], off
  global_store_dword v[2:3], v1, off
; CASE: gfx1100 gfx1201
  s_clause 1
  global_load_dword v0, v[2:3], off
  global_store_dword v[2:3], v1, off ; finding: not of the type of the s_clause
; CASE: gfx1030 gfx1100 gfx1201
  s_clause 2
  s_load_dword s4, s[0:1], 0
  s_nop 0
  s_load_dword s5, s[0:1], 4 ; needed: s_endpgm: this is not of the type

; The assembler refuses the following, so they are given as words.
; CASE: gfx900
  .long 0xd1010000, 0x00000200 ; finding: v_add_f32_e64 v0, s0, s1: too many scalar values for the constant bus
  .long 0xd1010000, 0x000202ff, 0x12345678 ; finding: this encoding has no literal
  .long 0xbe810102 ; finding: a tuple of scalar registers is misaligned
; CASE: gfx90a
  .long 0xd2800001, 0x00020902 ; finding: a tuple of vector registers must start at an even one

; CASE: gfx1201
  v_dual_mul_f32 v14, v29, v29 :: v_dual_and_b32 v13, 1, v14 ; finding: the second of a pair reads what the first writes

; CASE: gfx900 gfx1030
  v_mov_b32 v127, 0
; CASE: gfx900 gfx1030
  v_mov_b32 v128, 0 ; finding: needs 129 VGPRs
; CASE: gfx908
  v_accvgpr_write_b32 a128, 0 ; finding: needs 129 AGPRs
; CASE: gfx942
  v_mov_b32 v64, 0 ; finding: needs 65 VGPRs
  v_accvgpr_write_b32 a64, 0 ; finding: needs 65 AGPRs
; CASE: gfx900
  s_mov_b32 s75, 0
; CASE: gfx900
  s_mov_b32 s76, 0 ; finding: needs 77 SGPRs
; CASE: gfx1030
  s_mov_b32 s105, 0
