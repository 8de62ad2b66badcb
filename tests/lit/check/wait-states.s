; RUN: %python %S/Inputs/cases.py %s

; The shortest path counts.
; CASE: gfx900 gfx942
  v_readfirstlane_b32 s0, v0
  s_cbranch_scc1 .Ljoin
  s_nop 7
.Ljoin:
  s_nop 3 ; needed: after 4 of 5 wait states
  global_load_dword v1, v2, s[0:1]

; CASE: gfx900 gfx90a
.Lloop:
  s_nop 0 ; needed: uses DPP on the result of v_mov_b32
  v_mov_b32_dpp v0, v1 row_shr:1 bound_ctrl:0
  v_mov_b32 v1, v2
  s_cbranch_scc1 .Lloop

; CASE: gfx900 gfx942
  s_setreg_b32 hwreg(HW_REG_MODE, 0, 2), s0
  s_nop 1 ; needed: uses the hardware register
  s_getreg_b32 s1, hwreg(HW_REG_MODE)
  s_mov_b32 m0, s0
  s_nop 0 ; needed: reads M0
  s_movrels_b32 s1, s2
  v_cmp_eq_u32 vcc, v0, v1
  s_nop 3 ; needed: reads VCC
  v_div_fmas_f32 v0, v1, v2, v3
  v_readfirstlane_b32 s0, v4
  s_nop 3 ; needed: selects a lane
  v_readlane_b32 s1, v4, s0
  v_cmpx_eq_u32 vcc, v0, v1
  s_nop 4 ; needed: uses DPP under the EXEC
  v_mov_b32_dpp v0, v1 row_shr:1
  s_mov_b32 vcc_lo, 0
  s_mov_b64 vcc, vcc ; needed: VCCZ is stale
  s_cbranch_vccz 0

; CASE: gfx900
  global_store_dwordx4 v[0:1], v[4:7], off
  s_nop 0 ; needed: overwrites the data
  v_mov_b32 v7, 0
  buffer_store_dwordx4 v[4:7], off, s[0:3], s4
  v_mov_b32 v7, 0

; A wide store that ends an arm, and its data overwritten after the join.
; CASE: gfx942 gfx950
  s_cbranch_execz .Ljoin
  global_store_dwordx4 v[0:1], v[4:7], off
.Ljoin:
  s_or_b64 exec, exec, s[0:1]
  s_nop 0 ; needed: after 1 of 2 wait states
  v_mov_b32 v4, 0

; CASE: gfx942 gfx950
  v_rcp_f32 v0, v1
  s_nop 0 ; needed: the transcendental
  v_add_f32 v0, v0, v0
  s_nop 0 ; needed: reads a lane
  v_readfirstlane_b32 s0, v0
  s_nop 1 ; needed: reads a scalar result
  v_mov_b32_sdwa v0, s0 dst_sel:WORD_1
  s_nop 0 ; needed: the partial or packed result
  v_add_f32 v1, v0, v0

; CASE: gfx950
  v_mov_b32 v0, 0
  s_nop 1 ; needed: swaps lanes
  v_permlane32_swap_b32 v0, v1

; XNACK is "any" unless the target says otherwise.
; CASE: gfx900 gfx1010
  s_load_dword s4, s[0:1], 0
  s_nop 0 ; needed: XNACK may replay
  s_load_dword s0, s[2:3], 0
; CASE: gfx1030
  s_load_dword s4, s[0:1], 0
  s_load_dword s0, s[2:3], 0

; CASE: gfx908
  v_accvgpr_write_b32 a0, 0
  s_nop 0 ; needed: after 0 of 1
  v_mfma_f32_16x16x4f32 a[0:3], v0, v1, a[0:3]
  v_mfma_f32_16x16x4f32 a[0:3], v0, v1, a[0:3]
  s_nop 9 ; needed: after 9 of 10
  v_accvgpr_read_b32 v0, a0
  s_nop 1 ; needed: after 1 of 2
  ds_write_b32 v1, v0

; CASE: gfx90a
  v_mov_b32 v0, 0
  s_nop 1 ; needed: after 1 of 2
  v_mfma_f32_16x16x16f16 v[4:7], v[0:1], v[2:3], v[8:11]
  s_nop 6 ; needed: overwrites the accumulator
  v_mov_b32 v8, 0
  s_nop 7
  v_mfma_f32_16x16x16f16 v[4:7], v[0:1], v[2:3], v[8:11]
  s_nop 10 ; needed: after 10 of 11
  v_mov_b32 v8, v4
  v_mfma_f64_4x4x4f64 v[12:13], v[0:1], v[2:3], 0
  s_nop 0 ; needed: the VALU instruction before
  global_store_dword v[0:1], v8, off
  v_mfma_f64_4x4x4f64 v[4:5], v[0:1], v[2:3], v[4:5]
  s_nop 8 ; needed: after 8 of 9
  ds_write_b32 v1, v4

; CASE: gfx942
  v_mfma_f32_32x32x8_f16 v[16:31], v[0:1], v[2:3], v[16:31]
  s_nop 10 ; needed: multiplies the result
  v_mfma_f32_16x16x4_f32 v[4:7], v16, v1, v[4:7]
  s_nop 9 ; needed: overwrites the result
  v_dot2_f32_f16 v4, v0, v1, v2
  v_dot2_f32_f16 v4, v0, v1, v4
  s_nop 2 ; needed: uses the result of v_dot2_f32_f16
  v_mov_b32 v0, v4

; CASE: gfx950
  v_mfma_f32_32x32x64_f8f6f4 v[16:31], v[0:7], v[8:15], v[16:31]
  s_nop 15
  s_nop 3 ; needed: after 19 of 20
  v_mov_b32 v40, v16
  v_mfma_f32_32x32x64_f8f6f4 v[16:31], v[0:3], v[8:11], v[16:31] cbsz:4 blgp:4
  s_nop 11 ; needed: after 11 of 12
  v_mov_b32 v40, v16

; CASE: gfx90a
  v_lshlrev_b64 v[0:1], v63, v[2:3]
  v_lshlrev_b64 v[0:1], v127, v[2:3] ; finding: the amount of a 64-bit shift

; CASE: gfx900 gfx1030
  ds_gws_barrier v0 gds
  s_waitcnt 0 ; needed: a global wave synchronization

; CASE: gfx1010 gfx1030
  global_atomic_fmax v[0:1], v2, off
  s_nop 2 ; needed: changes the mode
  s_denorm_mode 3
