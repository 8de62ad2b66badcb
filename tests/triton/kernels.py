"""The Triton suite's kernels. Matrices are row-major unless a kernel says otherwise."""

import triton
import triton.language as tl


@triton.jit
def add(x, y, out, count, BLOCK: tl.constexpr):
    index = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = index < count
    tl.store(out + index, tl.load(x + index, inside) + tl.load(y + index, inside), inside)


@triton.jit
def gated_silu(x, y, out, count, BLOCK: tl.constexpr):
    index = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = index < count
    gate = tl.load(x + index, inside).to(tl.float32)
    value = tl.load(y + index, inside).to(tl.float32)
    tl.store(out + index, gate / (1 + tl.exp(-gate)) * value, inside)


@triton.jit
def convert(x, out, count, BLOCK: tl.constexpr):
    index = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = index < count
    tl.store(out + index, tl.load(x + index, inside).to(out.dtype.element_ty), inside)


@triton.jit
def transpose(x, out, rows, columns, BLOCK: tl.constexpr):
    row = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)[:, None]
    column = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)[None, :]
    inside = (row < rows) & (column < columns)
    tl.store(out + column * rows + row, tl.load(x + row * columns + column, inside), inside)


@triton.jit
def softmax(x, out, columns, BLOCK: tl.constexpr):
    column = tl.arange(0, BLOCK)
    index = tl.program_id(0) * columns + column
    row = tl.load(x + index, column < columns, -float("inf")).to(tl.float32)
    weights = tl.exp(row - tl.max(row, 0))
    tl.store(out + index, weights / tl.sum(weights, 0), column < columns)


@triton.jit
def layer_norm(x, gain, bias, out, columns, epsilon, BLOCK: tl.constexpr):
    column = tl.arange(0, BLOCK)
    inside = column < columns
    index = tl.program_id(0) * columns + column
    row = tl.load(x + index, inside, 0).to(tl.float32)
    centred = tl.where(inside, row - tl.sum(row, 0) / columns, 0)
    normal = centred / tl.sqrt(tl.sum(centred * centred, 0) / columns + epsilon)
    tl.store(out + index, normal * tl.load(gain + column, inside) + tl.load(bias + column, inside), inside)


@triton.jit
def argmax(x, out, columns, BLOCK: tl.constexpr):
    column = tl.arange(0, BLOCK)
    row = tl.load(x + tl.program_id(0) * columns + column, column < columns, -float("inf"))
    tl.store(out + tl.program_id(0), tl.argmax(row, 0))


@triton.jit
def scan(x, out, columns, BLOCK: tl.constexpr):
    """The running sum of each row, a block at a time."""
    first = tl.program_id(0) * columns
    carry = tl.zeros((), x.dtype.element_ty)
    for start in range(0, columns, BLOCK):
        column = start + tl.arange(0, BLOCK)
        block = tl.load(x + first + column, column < columns, 0)
        tl.store(out + first + column, carry + tl.cumsum(block, 0), column < columns)
        carry += tl.sum(block, 0)


@triton.jit
def histogram(keys, weights, bins, count, BLOCK: tl.constexpr):
    index = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = index < count
    tl.atomic_add(bins + tl.load(keys + index, inside), tl.load(weights + index, inside), inside)


@triton.jit
def block_histogram(keys, bins, BLOCK: tl.constexpr, BINS: tl.constexpr):
    """Counts within the workgroup, and adds to each bin once."""
    counts = tl.histogram(tl.load(keys + tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)), BINS)
    tl.atomic_add(bins + tl.arange(0, BINS), counts, sem="relaxed")


@triton.jit
def matmul(
    a, b, out, m, n, k, M: tl.constexpr, N: tl.constexpr, K: tl.constexpr, PRECISION: tl.constexpr, SUM: tl.constexpr
):
    row = tl.program_id(0) * M + tl.arange(0, M)[:, None]
    column = tl.program_id(1) * N + tl.arange(0, N)[None, :]
    across, down = tl.arange(0, K)[None, :], tl.arange(0, K)[:, None]
    a_tile = a + row % m * k + across
    b_tile = b + down * n + column % n
    total = tl.zeros((M, N), tl.dtype(SUM))
    for start in range(0, k, K):
        left = tl.load(a_tile, across < k - start, 0.0)
        right = tl.load(b_tile, down < k - start, 0.0)
        total = tl.dot(left, right, total, input_precision=PRECISION, out_dtype=total.dtype)
        a_tile += K
        b_tile += K * n
    tl.store(out + row * n + column, total, (row < m) & (column < n))


@triton.jit
def scaled_matmul(
    a, a_scales, b, b_scales, out, n, k, M: tl.constexpr, N: tl.constexpr, K: tl.constexpr, FORMAT: tl.constexpr
):
    """Microscaling formats: each run of 32 elements along k shares a power of two. b is stored by columns."""
    PER_BYTE: tl.constexpr = 2 if FORMAT == "e2m1" else 1
    row = tl.program_id(0) * M + tl.arange(0, M)
    column = tl.program_id(1) * N + tl.arange(0, N)
    total = tl.zeros((M, N), tl.float32)
    for start in range(0, k, K):
        byte = start // PER_BYTE + tl.arange(0, K // PER_BYTE)
        run = start // 32 + tl.arange(0, K // 32)
        left = tl.load(a + row[:, None] * (k // PER_BYTE) + byte[None, :])
        right = tl.load(b + column[None, :] * (k // PER_BYTE) + byte[:, None])
        left_scales = tl.load(a_scales + row[:, None] * (k // 32) + run[None, :])
        right_scales = tl.load(b_scales + column[:, None] * (k // 32) + run[None, :])
        total = tl.dot_scaled(left, left_scales, FORMAT, right, right_scales, FORMAT, total)
    tl.store(out + row[:, None] * n + column[None, :], total)


@triton.jit
def attention(q, k, v, out, length, scale, M: tl.constexpr, N: tl.constexpr, D: tl.constexpr, CAUSAL: tl.constexpr):
    """Flash attention: M queries meet N keys at a time, and the softmax is rescaled as its maximum grows."""
    head = tl.program_id(1) * length * D
    query = tl.program_id(0) * M + tl.arange(0, M)[:, None]
    feature = tl.arange(0, D)
    queries = tl.load(q + head + query * D + feature[None, :], query < length, 0.0)
    peak = tl.full((M,), -float("inf"), tl.float32)
    mass = tl.zeros((M,), tl.float32)
    total = tl.zeros((M, D), tl.float32)
    end = tl.minimum(length, (tl.program_id(0) + 1) * M) if CAUSAL else length
    for start in range(0, end, N):
        key = start + tl.arange(0, N)
        visible = key[None, :] < length
        keys = tl.load(k + head + key[None, :] * D + feature[:, None], visible, 0.0)
        if CAUSAL:
            visible = visible & (key[None, :] <= query)
        scores = tl.where(visible, tl.dot(queries, keys) * scale, -float("inf"))
        new_peak = tl.maximum(peak, tl.max(scores, 1))
        weights = tl.exp2(scores - new_peak[:, None])
        decay = tl.exp2(peak - new_peak)
        values = tl.load(v + head + key[:, None] * D + feature[None, :], key[:, None] < length, 0.0)
        total = tl.dot(weights.to(values.dtype), values, total * decay[:, None])
        mass = mass * decay + tl.sum(weights, 1)
        peak = new_peak
    tl.store(out + head + query * D + feature[None, :], total / mass[:, None], query < length)
