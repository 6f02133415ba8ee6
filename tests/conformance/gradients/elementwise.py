"""Element-wise ops, each within its domain."""

from harness.dsl import PIR, F, c_ops, case, given, paddle, rand

ANYWHERE = (
    "abs asinh atan ceil cos cosh erf exp expm1 floor round sign sin sinh square stanh tanh trunc"
)
POSITIVE = "lgamma log log10 log1p log2 reciprocal rsqrt sqrt"
ACTIVATIONS = (
    "celu elu gelu hardshrink hardsigmoid hardswish hardtanh leaky_relu log_sigmoid mish relu relu6"
    " selu sigmoid silu softplus softshrink softsign swish tanhshrink thresholded_relu"
)
BINARY = "add atan2 divide fmax fmin heaviside maximum minimum multiply subtract"

for name in ANYWHERE.split():
    case(name, getattr(paddle, name), rand(3, 19, low=-2, high=2))
for name in POSITIVE.split():
    case(name, getattr(paddle, name), rand(3, 19, low=0.3))
for name in ("acos", "asin", "atanh", "tan"):
    case(name, getattr(paddle, name), rand(3, 19, low=-0.9, high=0.9))
case("acosh", paddle.acosh, rand(3, 19, low=1.2))
case("lgamma_negative", paddle.lgamma, given([-0.5, -2.3, -7.8, 30]))
case("logit", paddle.logit, rand(3, 19, low=0.02, high=0.98), 0.1)
for name in ACTIVATIONS.split():
    case(name, getattr(F, name), rand(3, 19, low=-7, high=7))
for name in ("elu", "gelu", "log_sigmoid", "relu", "relu6", "sigmoid", "silu", "softplus"):
    case(f"{name}_corners", getattr(F, name), given([-50, -6, 0, 6, 50]))
case("abs_at_zero", paddle.abs, given([0, 1]))
case("gelu_tanh", F.gelu, rand(3, 19), approximate=True)
case("prelu", F.prelu, rand(2, 3, 4, 5), rand(3).stored())
case("dropout", F.dropout, rand(3, 7), 0.3, training=False, mode="downscale_in_infer")

for name in BINARY.split():
    case(name, getattr(paddle, name), rand(3, 7), rand(3, 7, low=0.5))
for name in ("add", "divide", "maximum", "multiply", "subtract"):
    case(f"{name}_broadcast", getattr(paddle, name), rand(2, 1, 5), rand(3, 1, low=0.5))
case("add_0d", paddle.add, rand(3), rand())
case("elementwise_pow", paddle.pow, rand(3, 7, low=0.5, high=2), rand(7, low=-2, high=2))
for power in (2, 3, 2.5):
    case(f"pow_{power}".replace(".", "_"), paddle.pow, rand(9, low=0.5, high=2), power)
case("pow_of_negatives", paddle.pow, rand(9, low=-1.5, high=-0.5), 4)
case("remainder", paddle.remainder, rand(3, 7), rand(3, 7, low=0.5), only=PIR)
case("copysign", paddle.copysign, rand(3, 7), rand(3, 7), only=PIR)
case("clip", paddle.clip, rand(3, 7), -1, 2)
case("scale", lambda x: [x.scale(2, 3), x.scale(2, 3, False)], rand(7))
case("lerp", paddle.lerp, rand(3, 7), rand(3, 7), 0.3)  # Paddle gives the weight no gradient.
case("where", lambda x, y: paddle.where(x > y, x * y, y), rand(3, 7), rand(3, 7))
case("masked_fill", lambda x: c_ops.masked_fill(x, x > 0, paddle.ones([])), rand(3, 7), only=PIR)
case("used_twice", lambda x: x * x + x, rand(7))
case("add_n", lambda x, y: paddle.add_n([x, y, x]), rand(7), rand(7))
case("cast", lambda x: x.astype("float64"), rand(7))


CHANCES = rand(6, 1, low=0.1, high=0.9)
case("bce_loss", lambda x: F.binary_cross_entropy(x, paddle.full([6, 1], 0.3)), CHANCES)
case("log_loss", lambda x: F.log_loss(x, paddle.full([6, 1], 0.3)), CHANCES)
