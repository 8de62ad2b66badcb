"""The Triton suite's modules: each is a kernel of kernels.py with its types, constants and Triton's options."""

from dataclasses import dataclass, field

CDNA3_AND_4 = "gfx942|gfx950"
SMALL, MEDIUM, LARGE = (32, 32, 32), (128, 64, 32), (256, 128, 32)


@dataclass(frozen=True)
class Configuration:
    name: str
    kernel: str
    signature: str  # Triton's type for each parameter that is no constant. "i32/16" is a multiple of 16.
    constants: dict
    options: dict = field(default_factory=dict)
    chips: str = ".*"
    small_tensors: bool = True  # Tensors under 2 GiB get buffer operations.
    async_copy: bool = False  # Tiles are loaded straight into LDS.


def blocked(name, kernel, signature, block, warps=4, **more):
    return Configuration(name, kernel, signature, {"BLOCK": block}, {"num_warps": warps}, **more)


def matmul(operand, result, tile, suffix="", precision="ieee", options=None, **more):
    total = {"i8": "int32", "fp64": "fp64"}.get(operand, "fp32")
    return Configuration(
        f"matmul-{operand}-{'x'.join(map(str, tile))}{suffix}",
        "matmul",
        f"*{operand} *{operand} *{result} i32 i32/16 i32/16",
        dict(zip("MNK", tile, strict=True), PRECISION=precision, SUM=total),
        {"num_warps": 8 if tile == LARGE else 4} | (options or {}),
        **more,
    )


def scaled_matmul(element):
    constants = {"M": 64, "N": 64, "K": 128, "FORMAT": element}
    signature = "*u8 *u8 *u8 *u8 *fp32 i32/16 i32/16"
    return Configuration(f"scaled_matmul-{element}", "scaled_matmul", signature, constants, chips="gfx950")


def attention(element, tile, suffix="", causal=False, options=None, **more):
    return Configuration(
        f"attention-{element}-{'x'.join(map(str, tile))}{suffix}",
        "attention",
        f"*{element} " * 4 + "i32 fp32",
        dict(zip("MND", tile, strict=True), CAUSAL=causal),
        {"num_stages": 1} | (options or {}),
        **more,
    )


CONFIGURATIONS = [
    blocked("add-fp32", "add", "*fp32 *fp32 *fp32 i32", 1024),
    blocked("add-fp16", "add", "*fp16 *fp16 *fp16 i32/16", 2048, small_tensors=False),
    blocked("gated_silu-bf16", "gated_silu", "*bf16 *bf16 *bf16 i32/16", 1024),
    blocked("convert-to-fp8e4nv", "convert", "*fp32 *fp8e4nv i32/16", 1024),
    blocked("convert-to-fp8e4b8", "convert", "*fp32 *fp8e4b8 i32/16", 1024, chips="gfx942"),
    blocked("convert-from-fp8e5", "convert", "*fp8e5 *bf16 i32/16", 1024),
    blocked("transpose-fp16", "transpose", "*fp16 *fp16 i32/16 i32/16", 64),
    blocked("softmax-fp32", "softmax", "*fp32 *fp32 i32", 1024),
    blocked("softmax-fp16", "softmax", "*fp16 *fp16 i32/16", 4096, warps=8, small_tensors=False),
    blocked("layer_norm-fp32", "layer_norm", "*fp32 *fp32 *fp32 *fp32 i32 fp32", 512),
    blocked("layer_norm-bf16", "layer_norm", "*bf16 *bf16 *bf16 *bf16 i32/16 fp32", 2048),
    blocked("argmax-fp32", "argmax", "*fp32 *i32 i32", 1024),
    blocked("scan-fp32", "scan", "*fp32 *fp32 i32", 512),
    blocked("scan-i64", "scan", "*i64 *i64 i32/16", 512),
    blocked("histogram-i32", "histogram", "*i32 *i32 *i32 i32", 512),
    blocked("histogram-fp32", "histogram", "*i32 *fp32 *fp32 i32", 512, small_tensors=False),
    blocked("histogram-fp16", "histogram", "*i32 *fp16 *fp16 i32", 512),
    Configuration("block_histogram", "block_histogram", "*i32 *i32", {"BLOCK": 512, "BINS": 64}),
    *(matmul(operand, operand, tile) for operand in ("fp16", "bf16") for tile in (SMALL, MEDIUM, LARGE)),
    *(matmul("i8", "i32", tile) for tile in (SMALL, MEDIUM, LARGE)),
    matmul("fp32", "fp32", (64, 64, 16)),
    matmul("fp32", "fp32", (64, 64, 32), "-tf32", precision="tf32", chips="gfx942"),
    matmul("fp64", "fp64", (32, 32, 16)),
    matmul("fp8e4b8", "fp16", (128, 64, 64), chips="gfx942"),
    matmul("fp8e4nv", "fp16", (128, 64, 64), chips="gfx950|gfx120[01]"),
    matmul("fp16", "fp16", (128, 128, 64), "-mfma16", options={"matrix_instr_nonkdim": 16}, chips=CDNA3_AND_4),
    matmul("fp16", "fp16", (128, 128, 64), "-async", async_copy=True, chips="gfx950"),
    matmul("fp16", "fp32", (128, 128, 32), "-spill", options={"num_warps": 2, "waves_per_eu": 4}),
    matmul("fp16", "fp16", (256, 256, 32), "-spill"),
    scaled_matmul("e4m3"),
    scaled_matmul("e2m1"),
    attention("fp16", (64, 32, 64)),
    attention("bf16", (128, 64, 64), "-causal", causal=True),
    attention("fp16", (64, 64, 64), "-hint", options={"schedule_hint": "attention", "num_stages": 2}),
    attention("fp16", (128, 64, 128), "-spill", causal=True, options={"waves_per_eu": 4}),
]
