"""Products other than `matmul`, and inverses."""

from harness.dsl import (
    PDMODEL,
    PIR,
    F,
    c_ops,
    case,
    given,
    legacy_case,
    legacy_op,
    nan,
    paddle,
    rand,
    weight,
)

case("bmm", paddle.bmm, rand(3, 5, 7).dynamic(0), rand(3, 7, 4))
case("mv", paddle.mv, rand(5, 7), rand(7))
case("dot", paddle.dot, rand(19), rand(19))
case("dot_rows", paddle.dot, rand(3, 19), rand(3, 19))
case("dot_int32", paddle.dot, rand(5, dtype="int32"), rand(5, dtype="int32"))
case("addmm", paddle.addmm, rand(5, 3), rand(5, 7), rand(7, 3), beta=0.5, alpha=-2.0)
case("addmm_bias", paddle.addmm, weight(3), rand(5, 7), weight(7, 3))
case("addmm_skips_input", paddle.addmm, given([[nan]]), rand(5, 7), rand(7, 3), beta=0.0)
case("baddbmm", paddle.baddbmm, rand(2, 1, 3), rand(2, 5, 7), rand(2, 7, 3), 0.5, 2.0, only=PIR)
case("trace", paddle.trace, rand(5, 7))
case("trace_axes", paddle.trace, rand(4, 3, 5), offset=-1, axis1=-1, axis2=0, only=PIR)
case("trace_int32", paddle.trace, rand(2, 4, 4, dtype="int32"), 1, 1, 2)

legacy_case("mul", "mul", X=rand(2, 3, 4).dynamic(0), Y=weight(12, 5))
legacy_case("mul_sequence", "mul", X=rand(2, 3, 4), Y=weight(4, 5), x_num_col_dims=2)
legacy_case("mul_tensors", "mul", X=rand(2, 3, 4), Y=rand(6, 2, 5, 3), y_num_col_dims=2)
case("mul_pir", c_ops.matmul_with_flatten, rand(2, 3, 4), rand(4, 5, 3), 2, 1, only=PIR)

x, matrix, bias = rand(2, 3, 7).dynamic(0), weight(7, 5), weight(5)
case("linear", F.linear, x, matrix, bias)
case("linear_v2", c_ops.linear_v2, x, weight(5, 7), bias, True, only=PIR)
legacy_case("fc", "fc", Input=x, W=weight(21, 5), Bias=weight(1, 5))
legacy_case(
    "fc_relu", "fc", Input=x, W=matrix, Bias=bias, in_num_col_dims=2, activation_type="relu"
)
case("fc_pir", c_ops.fc, x, matrix, bias, 2, "relu", False, only=PIR)

ACTIVATIONS = {"none": paddle.assign, "relu": F.relu, "gelu": lambda x: F.gelu(x, True)}
for label, function in ACTIVATIONS.items():
    case(
        f"gemm_epilogue_{label}",
        lambda x, y, b, name=label: c_ops.fused_gemm_epilogue(x, y, b, True, True, name)[0],
        rand(7, 3),
        weight(128, 7),
        weight(128),
        oracle=lambda x, y, b, last=function: last(paddle.matmul(x, y, True, True) + b),
        only=PIR,
    )

case("inverse", lambda x: paddle.inverse(x + 30 * paddle.eye(7)), rand(2, 3, 7, 7))
case("inverse_pivots", paddle.inverse, given([[0, 2, 1], [1e-8, 1, 0], [3, 0, 1]]))
case("inverse_float64", paddle.inverse, rand(20, 20, dtype="float64"))
case("cross", paddle.cross, rand(2, 3, 3), rand(2, 3, 3))
case("cross_axis", paddle.cross, rand(3, 5, 3), rand(3, 5, 3), axis=-1)
case("cross_int64", paddle.cross, rand(3, dtype="int64"), rand(3, dtype="int64"))

EQUATIONS = {
    "transpose": ("ijk->kij", [2, 3, 4]),
    "sum": ("ijk->j", [2, 3, 4]),
    "total": ("ij->", [3, 4]),
    "diagonal": ("ii->i", [4, 4]),
    "trace": ("ii", [4, 4]),
    "inner": ("i,i", [7], [7]),
    "outer": ("i,j->ij", [3], [5]),
    "elementwise": ("ij,ij->ij", [3, 5], [3, 5]),
    "implicit": ("kj, ji", [3, 5], [5, 4]),
    "attention": ("bqhd,bkhd->bhqk", [2, 5, 3, 8], [2, 7, 3, 8]),
    "masks": ("bqc,bchw->bqhw", [2, 19, 33], [2, 33, 5, 7]),
    "lone_sums": ("ijk,jlm->il", [2, 3, 4], [3, 5, 6]),
    "ellipsis": ("...ij,...jk->...ik", [2, 3, 4, 5], [2, 3, 5, 6]),
    "inner_ellipsis": ("i...j,j->...i", [2, 3, 4, 5], [5]),
    "three": ("ij,jk,kl->li", [2, 3], [3, 4], [4, 5]),
}
for label, (equation, *shapes) in EQUATIONS.items():
    case(f"einsum_{label}", paddle.einsum, equation, *(rand(*shape) for shape in shapes))
case("einsum_broadcast", paddle.einsum, "...ij,...jk->...ik", rand(2, 1, 4, 5), rand(3, 5, 6))
case("einsum_float64", paddle.einsum, "ij,kj", *[rand(3, 5, dtype="float64")] * 2)


def attention(q, k, v, mask=None, *, causal=False):
    """Attention in plain ops, which stands in for the CPU kernel that Paddle lacks."""
    repeats = q.shape[2] // k.shape[2]
    k, v = (paddle.repeat_interleave(x, repeats, 2) for x in (k, v))
    q, k, v = (paddle.transpose(x, [0, 2, 1, 3]) for x in (q, k, v))
    scores = paddle.matmul(q, k, transpose_y=True) / q.shape[3] ** 0.5
    if mask is not None:
        scores += mask
    if causal:
        queries, keys = scores.shape[2:]
        scores += paddle.triu(paddle.full([queries, keys], -1e9), keys - queries + 1)
    return paddle.transpose(paddle.matmul(F.softmax(scores), v), [0, 2, 1, 3])


def flash_attn(q, k, v, mask=None, *, causal=False):
    # Shape inference needs a kernel too, so it is turned off. PIR has no such switch.
    paddle.base.framework.Operator.OP_WITHOUT_KERNEL_SET.add("flash_attn")
    masks = {} if mask is None else {"attn_mask": mask}
    return legacy_op("flash_attn", q=q, k=k, v=v, causal=causal, **masks)


q, kv = rand(2, 5, 6, 8, low=-1, high=1), rand(2, 7, 6, 8)
how = {"oracle": attention, "only": PDMODEL}
case("flash_attn", flash_attn, q, kv, kv, **how)
case("flash_attn_mask", flash_attn, q, kv, kv, rand(2, 1, 5, 7), **how)
case("flash_attn_causal", flash_attn, q, kv, kv, causal=True, **how)
case("flash_attn_grouped", flash_attn, q, rand(2, 7, 2, 8), rand(2, 7, 2, 8), **how)
case("bilinear", F.bilinear, rand(3, 4), rand(3, 5), rand(2, 4, 5).stored(), rand(1, 2).stored())


case("kron", paddle.kron, rand(2, 3), rand(4, 2))
case("kron_ranks", paddle.kron, rand(3, dtype="int64"), rand(2, 2, 3, dtype="int64"))
case("det", paddle.linalg.det, rand(2, 3, 5, 5))
case("det_singular", paddle.linalg.det, given([[[1, 2], [2, 4]], [[0, 1], [1, 0]]], "float64"))
case(
    "solve",
    lambda x, y: paddle.linalg.solve(x + 9 * paddle.eye(4), y),
    rand(2, 4, 4),
    rand(2, 4, 3),
)
case(
    "solve_vector", lambda x, y: paddle.linalg.solve(x + 9 * paddle.eye(4), y), rand(4, 4), rand(4)
)
