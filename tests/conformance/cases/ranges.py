"""Tensors made from numbers: ranges, masks, listed values and random draws."""

from harness.dsl import F, case, given, legacy_case, paddle, rand


def plus_input(make, *arguments, **keywords):
    """A model needs an input, and the exporter drops one that no output reads."""
    return lambda x: [make(*arguments, **keywords), x * x]


def moments(draw):
    """What two generators have in common: the mean and the deviation, to one decimal."""

    def build(size):
        numbers = draw([size]).astype("float32")
        return (paddle.stack([numbers.mean(), numbers.std()]) * 10).round().astype("int64")

    return build


x = rand(2)
for dtype in ("float32", "float64", "int32", "int64"):
    case(f"arange_{dtype}", plus_input(paddle.arange, 9, -4, -3, dtype), x)
    case(f"arange_tensors_{dtype}", paddle.arange, *(given([n], dtype) for n in (2, 9, 2)), dtype)
    case(f"linspace_{dtype}", plus_input(paddle.linspace, -3, 20, 7, dtype), x)
    case(f"eye_{dtype}", plus_input(paddle.eye, 3, 5, dtype), x)
    case(f"full_like_{dtype}", paddle.full_like, rand(2, 3).dynamic(), 7, dtype)
case("arange_tenths", plus_input(paddle.arange, 0, 1, 0.1, "float32"), x)
case("arange_empty", paddle.arange, given([3], "int64"), given([3], "int64"))
case("arange_to_a_size", lambda x: paddle.arange(paddle.shape(x)[1]), rand(2, 5).dynamic())
case("linspace_of_one", plus_input(paddle.linspace, 2, 5, 1), x)
case("linspace_tensors", paddle.linspace, given([0.5]), given([-2]), given([6], "int32"))
case("eye_square", plus_input(paddle.eye, 3), x)
case("zeros_like", lambda x: [paddle.zeros_like(x), paddle.ones_like(x, "bool")], rand(2, 3))
legacy_case("fill_zeros_like", "fill_zeros_like", X=rand(2, 3))
case("empty", lambda x: [paddle.empty([0, 3]), paddle.shape(paddle.empty_like(x))], x)
for label, values in {"real": [[1.5, -2]], "integer": [2**40, 1], "bool": [True, False]}.items():
    case(f"assign_value_{label}", plus_input(paddle.to_tensor, values), x)
case("sequence_mask", F.sequence_mask, given([[0, 3], [2, 5]], "int64"))
case("sequence_mask_length", F.sequence_mask, given([1, 5], "int32"), 4, "float32")
case("sequence_mask_tensor", F.sequence_mask, given([1, 5], "int64"), given([3], "int32"), "bool")

size = given([200_000], "int64")
case("uniform", moments(lambda shape: paddle.uniform(shape, min=1.0, max=5.2)), size)
case("gaussian", moments(lambda shape: paddle.normal(2.0, 1.5, shape)), size)
case("randint", moments(lambda shape: paddle.randint(-1, 4, shape)), size)
case("bernoulli", moments(lambda shape: paddle.bernoulli(paddle.full(shape, 0.2))), size)
case("tril_indices", plus_input(paddle.tril_indices, 3, 5, 1), x)
case("triu_indices", plus_input(paddle.triu_indices, 4, 3, -1, "int32"), x)
