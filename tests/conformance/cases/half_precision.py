"""Programs in float16. Paddle has no CPU kernels for these, so it gets them in float32."""

from harness.dsl import PDMODEL, PIR, F, case, paddle, rand, weight


def half(*shape, **options):
    return rand(*shape, dtype="float16", **options)


def in_half(name, function, *operands):
    def widened(*tensors):
        return function(*(tensor.astype("float32") for tensor in tensors))

    def narrow(*tensors):
        return function(*tensors).astype("float32")

    case(name, narrow, *operands, oracle=widened, only=PDMODEL)


def classifier(x, filter, matrix):
    pooled = F.adaptive_avg_pool2d(F.hardswish(F.conv2d(x, filter, padding=1)), 1)
    return F.softmax(paddle.matmul(paddle.flatten(pooled, 1), matrix))


def normalised(x, gain, bias):
    return F.gelu(F.layer_norm(x, 8, gain, bias))


FILTER = weight(6, 3, 3, 3, dtype="float16")
in_half("classifier", classifier, half(2, 3, 9, 9), FILTER, weight(6, 4, dtype="float16"))
in_half("wide_weights", normalised, half(3, 8), rand(8).stored(), rand(8).stored())


def in_bfloat16(x, filter, dtype="bfloat16"):
    x, filter = (tensor.astype("bfloat16").astype(dtype) for tensor in (x, filter))
    return F.conv2d(x, filter).astype("float32")


def in_float32(x, filter):
    return in_bfloat16(x, filter, "float32")


# Without a GPU, Paddle 3 builds no convolution in float16.
case("bfloat16", in_bfloat16, rand(2, 3, 5, 5), weight(4, 3, 3, 3), oracle=in_float32, only=PIR)
