"""The instructions that hazard tests are made of, each spelt for lanec-opt and for llc.

A field such as {v1} is a random VGPR, {a1} an AGPR and {s1} an SGPR; {v1x4} is a tuple of four, and {m1} a lane mask.
Fields with the same name are the same registers. {vcc} and {exec} are those registers at the wave's size.
"""

from dataclasses import dataclass

CDNA = ("gfx90a", "gfx942", "gfx950")
AGPRS = ("gfx908", *CDNA)
GFX9 = ("gfx900", *AGPRS)
CDNA4 = ("gfx950",)
RDNA = ("gfx1010", "gfx1030", "gfx1100", "gfx1151", "gfx1201")
XNACK = (*GFX9, "gfx1010")
ALL = GFX9 + RDNA
EXEC = "implicit $exec"
MODE = "implicit $mode, implicit $exec"


@dataclass(frozen=True)
class Template:
    ours: str
    theirs: str
    chips: tuple[str, ...] = ALL


def matrix(ours: str, theirs: str, result: int, factor: int, chips: tuple[str, ...] = CDNA) -> list[Template]:
    """An MFMA that accumulates in place, and one that doesn't."""
    d, a, b = f"{{v0x{result}}}", f"{{v1x{factor}}}", f"{{v2x{factor}}}"
    return [
        Template(f"{d} = {ours} {a}, {b}, {c}", f"{d} = {theirs}_vgprcd_e64 {a}, {b}, {c}, 0, 0, 0, {MODE}", chips)
        for c in (d, f"{{v3x{result}}}")
    ]


def matrix_in_agprs(ours: str, theirs: str, result: int, factor: int) -> list[Template]:
    d, a, b = f"{{a0x{result}}}", f"{{a1x{factor}}}", f"{{v2x{factor}}}"
    return [
        Template(f"{d} = {ours} {a}, {b}, {c}", f"{d} = {theirs}_e64 {a}, {b}, {c}, 0, 0, 0, {MODE}", AGPRS)
        for c in (d, f"{{a3x{result}}}")
    ]


def scaled_matrix(shape: str, result: int, factor: int) -> Template:
    """With factors of eight bits, or of four."""
    d, factors = f"{{v0x{result}}}", f"{{v1x{factor}}}, {{v2x{factor}}}"
    name, code = ("f8", 0) if factor == 8 else ("f4", 4)
    return Template(
        f"{d} = v_mfma_scale_f32_{shape}_f8f6f4 {factors}, {d}, {{v4}}, {{v5}} <<immediate={code * 257}>>",
        f"{d} = V_MFMA_SCALE_F32_{shape.upper()}_F8F6F4_{name}_{name}_vgprcd_e64 {factors}, {d}, {code}, {code}, "
        f"{{v4}}, {{v5}}, 0, 0, {MODE}",
        CDNA4,
    )


# fmt: off
TEMPLATES = [
    Template("{s0} = s_mov_b32 {s1}", "{s0} = S_MOV_B32 {s1}"),
    Template("{s0x2} = s_mov_b64 0:i64", "{s0x2} = S_MOV_B64 0"),
    Template("{vcc} = s_mov_b{size} {m0}", "{vcc} = S_MOV_B{size} {m0}"),
    Template("{m0} = s_mov_b{size} {vcc}", "{m0} = S_MOV_B{size} {vcc}"),
    Template("{exec} = s_mov_b{size} {m0}", "{exec} = S_MOV_B{size} {m0}"),
    Template("$m0 = s_mov_b32 {s0}", "$m0 = S_MOV_B32 {s0}"),
    Template("{s0} = s_movrels_b32 {s1}", "{s0} = S_MOVRELS_B32 {s1}, implicit $m0"),
    Template("s_sendmsg <<immediate=1>>", f"S_SENDMSG 1, {EXEC}, implicit $m0"),
    Template("s_setreg_b32 {s0} <<immediate=2305>>", "S_SETREG_B32 {s0}, 2305, implicit-def $mode, implicit $mode"),
    Template("{s0} = s_getreg_b32 <<immediate=2305>>", "{s0} = S_GETREG_B32 2305, implicit $mode"),
    Template("s_denorm_mode <<immediate=3>>", "S_DENORM_MODE 3, implicit-def $mode, implicit $mode", RDNA),
    Template("{s0} = s_load_b32 {s1x2}", "{s0} = S_LOAD_DWORD_IMM {s1x2}, 0, 0"),

    Template("{v0} = v_mov_b32 {s0}", f"{{v0}} = V_MOV_B32_e32 {{s0}}, {EXEC}"),
    Template("{v0} = v_add_f32 {v1}, {v2}", f"{{v0}} = V_ADD_F32_e32 {{v1}}, {{v2}}, {MODE}"),
    Template("{v0} = v_rcp_f32 {v1}", f"{{v0}} = V_RCP_F32_e32 {{v1}}, {MODE}"),
    Template("{v0x2} = v_sqrt_f64 {v1x2}", f"{{v0x2}} = V_SQRT_F64_e32 {{v1x2}}, {MODE}"),
    Template("{v0x2} = v_fma_f64 {v1x2}, {v2x2}, {v3x2}",
             f"{{v0x2}} = V_FMA_F64_e64 0, {{v1x2}}, 0, {{v2x2}}, 0, {{v3x2}}, 0, 0, {MODE}"),
    Template("{vcc} = v_cmp_eq_u32 {v0}, {v1}", f"V_CMP_EQ_U32_e32 {{v0}}, {{v1}}, implicit-def $vcc, {EXEC}"),
    Template("{m0} = v_cmp_eq_u32 {v0}, {v1}", f"{{m0}} = V_CMP_EQ_U32_e64 {{v0}}, {{v1}}, {EXEC}"),
    Template("{m0} = v_cmpx_eq_u32 {v0}, {v1}",
             f"{{m0}} = V_CMPX_EQ_U32_e64 {{v0}}, {{v1}}, implicit-def $exec, {EXEC}", GFX9),
    Template("v_cmpx_eq_u32 {v0}, {v1}", f"V_CMPX_EQ_U32_nosdst_e32 {{v0}}, {{v1}}, implicit-def $exec, {EXEC}", RDNA),
    Template("{v0} = v_cndmask_b32 {v1}, {v2}, {vcc}",
             f"{{v0}} = V_CNDMASK_B32_e32 {{v1}}, {{v2}}, implicit $vcc, {EXEC}"),
    Template("{v0} = v_cndmask_b32 {v1}, {v2}, {m0}",
             f"{{v0}} = V_CNDMASK_B32_e64 0, {{v1}}, 0, {{v2}}, {{m0}}, {EXEC}"),
    Template("{v0} = v_div_fmas_f32 {v1}, {v2}, {v3}, {vcc}",
             f"{{v0}} = V_DIV_FMAS_F32_e64 0, {{v1}}, 0, {{v2}}, 0, {{v3}}, 0, 0, implicit $vcc, {MODE}"),
    Template("{s0} = v_readfirstlane_b32 {v0}", f"{{s0}} = V_READFIRSTLANE_B32 {{v0}}, {EXEC}"),
    Template("{s0} = v_readlane_b32 {v0}, {s1}", "{s0} = V_READLANE_B32 {v0}, {s1}"),
    Template("{v0} = v_writelane_b32 0, {s1}, {v0}", "{v0} = V_WRITELANE_B32 0, {s1}, {v0}"),
    Template("{v0} = v_mov_b32 {v1} <<immediate=1044481 target_flag1>>",
             f"{{v0}} = V_MOV_B32_dpp {{v0}}, {{v1}}, 1, 15, 15, 0, {EXEC}"),
    Template("{v0} = v_mov_b32 {v1} <<immediate=26117 target_flag0>>",
             f"{{v0}} = V_MOV_B32_sdwa 0, {{v1}}, 0, 5, 0, 6, {EXEC}", GFX9),
    Template("{v0} = v_pk_add_f16 {v1}, {v2} <<op_sel_hi=3>>",
             f"{{v0}} = V_PK_ADD_F16 8, {{v1}}, 8, {{v2}}, 0, 0, 0, 0, 0, {MODE}"),
    Template("{v0} = v_permlane16_b32 {v1}, {s0}, {s0}",
             f"{{v0}} = V_PERMLANE16_B32_e64 0, {{v1}}, 0, {{s0}}, 0, {{s0}}, {{v0}}, 0, {EXEC}", RDNA),
    Template("{v0} = v_dot2_f32_f16 {v1}, {v2}, {v3} <<op_sel_hi=7>>",
             f"{{v0}} = V_DOT2_F32_F16 8, {{v1}}, 8, {{v2}}, 8, {{v3}}, 0, 0, 0, 0, 0, {MODE}", CDNA),
    Template("{v0x8} = v_wmma_f32_16x16x16_f16 {v1x8}, {v2x8}, {v0x8}",
             f"{{v0x8}} = V_WMMA_F32_16X16X16_F16_twoaddr_w32 8, {{v1x8}}, 8, {{v2x8}}, 8, {{v0x8}}, 0, 0, {EXEC}",
             ("gfx1100/32", "gfx1151/32")),
    *matrix("v_mfma_f32_4x4x1_16b_f32", "V_MFMA_F32_4X4X1F32", 4, 1),
    *matrix("v_mfma_f32_16x16x4_f32", "V_MFMA_F32_16X16X4F32", 4, 1),
    *matrix("v_mfma_f32_4x4x4_16b_f16", "V_MFMA_F32_4X4X4F16", 4, 2),
    *matrix("v_mfma_f32_16x16x16_f16", "V_MFMA_F32_16X16X16F16", 4, 2),
    *matrix("v_mfma_f32_16x16x4_4b_f16", "V_MFMA_F32_16X16X4F16", 16, 2),
    *matrix("v_mfma_f32_32x32x8_f16", "V_MFMA_F32_32X32X8F16", 16, 2),
    *matrix("v_mfma_f64_4x4x4_4b_f64", "V_MFMA_F64_4X4X4F64", 2, 2),
    *matrix("v_mfma_f64_16x16x4_f64", "V_MFMA_F64_16X16X4F64", 8, 2),
    *matrix("v_mfma_f32_16x16x32_f16", "V_MFMA_F32_16X16X32_F16", 4, 4, CDNA4),
    *matrix("v_mfma_f32_32x32x16_f16", "V_MFMA_F32_32X32X16_F16", 16, 4, CDNA4),
    *matrix("v_mfma_f32_16x16x8_xf32", "V_MFMA_F32_16X16X8XF32", 4, 2, ("gfx942",)),
    *matrix("v_mfma_i32_32x32x16_i8", "V_MFMA_I32_32X32X16I8", 16, 2, ("gfx942", "gfx950")),
    *matrix_in_agprs("v_mfma_f32_4x4x1_16b_f32", "V_MFMA_F32_4X4X1F32", 4, 1),
    *matrix_in_agprs("v_mfma_f32_16x16x16_f16", "V_MFMA_F32_16X16X16F16", 4, 2),
    *matrix_in_agprs("v_mfma_f32_32x32x2_f32", "V_MFMA_F32_32X32X2F32", 16, 1),
    *[scaled_matrix(*shape, factor) for shape in (("16x16x128", 4), ("32x32x64", 16)) for factor in (4, 8)],
    Template("{v0x4} = v_smfmac_f32_16x16x32_f16 {v1x2}, {v2x4}, {v3}, {v0x4}",
             f"{{v0x4}} = V_SMFMAC_F32_16X16X32_F16_e64 {{v1x2}}, {{v2x4}}, {{v3}}, 0, 0, {{v0x4}}, {MODE}",
             ("gfx942", "gfx950")),
    Template("{v0x16} = v_smfmac_f32_32x32x32_f16 {v1x4}, {v2x8}, {v3}, {v0x16}",
             f"{{v0x16}} = V_SMFMAC_F32_32X32X32_F16_e64 {{v1x4}}, {{v2x8}}, {{v3}}, 0, 0, {{v0x16}}, {MODE}", CDNA4),
    Template("{v0x8} = v_swmmac_f32_16x16x32_fp8_fp8 {v1x2}, {v2x4}, {v3}, {v0x8}",
             f"{{v0x8}} = V_SWMMAC_F32_16X16X32_FP8_FP8_w32_twoaddr {{v1x2}}, {{v2x4}}, {{v0x8}}, {{v3}}, 0, {EXEC}",
             ("gfx1201/32",)),
    *2 * [Template("{v0} = v_accvgpr_read_b32 {a0}", f"{{v0}} = V_ACCVGPR_READ_B32_e64 {{a0}}, {EXEC}", AGPRS),
          Template("{a0} = v_accvgpr_write_b32 {v0}", f"{{a0}} = V_ACCVGPR_WRITE_B32_e64 {{v0}}, {EXEC}", AGPRS)],
    Template("{v0} = v_permlane32_swap_b32 {v1}",
             f"{{v0}}, {{v1}} = V_PERMLANE32_SWAP_B32_e32 {{v0}}, {{v1}}, {EXEC}", CDNA4),
    Template("{v0} = v_cvt_scalef32_pk_fp4_f32 {v1}, {v2}, {v3}",
             f"{{v0}} = V_CVT_SCALEF32_PK_FP4_F32_e64 0, {{v1}}, 0, {{v2}}, 0, {{v3}}, {{v0}}, 0, {MODE}", CDNA4),

    Template("global_load_lds_b32 {v0x2}", f"GLOBAL_LOAD_LDS_DWORD {{v0x2}}, 0, 0, implicit $m0, {EXEC}", GFX9),
    Template("{v0} = ds_load_b32 {v1}", f"{{v0}} = DS_READ_B32_gfx9 {{v1}}, 0, 0, {EXEC}"),
    Template("ds_store_b32 {v0}, {v1}", f"DS_WRITE_B32_gfx9 {{v0}}, {{v1}}, 0, 0, {EXEC}"),
    Template("{v0} = global_load_b32 {v1}, {s0x2}", f"{{v0}} = GLOBAL_LOAD_DWORD_SADDR {{s0x2}}, {{v1}}, 0, 0, {EXEC}"),
    Template("global_store_b128 {v0x2}, none, {v1x4}", f"GLOBAL_STORE_DWORDX4 {{v0x2}}, {{v1x4}}, 0, 0, {EXEC}"),
    Template("global_atomic_max_f32 {v0x2}, none, {v1}", f"GLOBAL_ATOMIC_FMAX {{v0x2}}, {{v1}}, 0, 0, {EXEC}", RDNA),
    Template("buffer_store_b128 none, {s0x4}, 0, {v0x4}",
             f"BUFFER_STORE_DWORDX4_OFFSET {{v0x4}}, {{s0x4}}, 0, 0, 0, 0, {EXEC}", GFX9),
    Template("buffer_store_b128 none, {s0x4}, {s1}, {v0x4}",
             f"BUFFER_STORE_DWORDX4_OFFSET {{v0x4}}, {{s0x4}}, {{s1}}, 0, 0, 0, {EXEC}"),
]
# fmt: on
