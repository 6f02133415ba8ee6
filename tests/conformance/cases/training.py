"""Losses and optimisers."""

from harness.dsl import PIR, F, c_ops, case, given, legacy_case, paddle, rand

labels = given([3, 0, 4, 1], "int64")
case("cross_entropy", F.cross_entropy, rand(4, 5).dynamic(0), labels)
case("cross_entropy_each", F.cross_entropy, rand(4, 5, dtype="float64"), labels, reduction="none")
case("cross_entropy_ignored", F.cross_entropy, rand(4, 5), labels, ignore_index=4)
case(
    "cross_entropy_int32", F.cross_entropy, rand(2, 5, 2), given([[3, 0], [4, 1]], "int32"), axis=1
)
case("cross_entropy_soft", F.cross_entropy, rand(4, 5), rand(4, 5, low=0), soft_label=True)
case(
    "cross_entropy_of_chances",
    F.cross_entropy,
    rand(4, 5, low=0.1, high=1),
    labels,
    use_softmax=False,
)
# The targets are inputs of their own. Where they came from x, Paddle at times freed x too soon.
case(
    "reduce_as",
    lambda x, column, same: [paddle.reduce_as(x, column), paddle.reduce_as(x, same)],
    rand(2, 3, 4),
    rand(3, 1),
    rand(2, 3, 4),
    only=PIR,
)

step = {"Param": rand(3, 4), "Grad": rand(3, 4), "LearningRate": given([0.1])}
state = {
    "Moment1": rand(3, 4),
    "Moment2": rand(3, 4, low=0),
    "Beta1Pow": given([0.64]),
    "Beta2Pow": given([0.9]),
}
results = dict.fromkeys(["ParamOut", *(f"{name}Out" for name in state)], 1)
legacy_case("sgd", "sgd", **step)
legacy_case("adam", "adam", **step, **state, beta1=0.8, beta2=0.95, epsilon=0.01, results=results)
case("sgd_pir", lambda p, g, rate: c_ops.sgd_(p, rate, g, None, False)[0], *step.values(), only=PIR)


def adam(param, grad, rate, first, second, *powers):
    settings = (0.8, 0.95, 0.01, False, 1000, False, False, False)
    return c_ops.adam_(param, grad, rate, first, second, None, *powers, None, None, *settings)[:3]


case("adam_pir", adam, *step.values(), *state.values(), only=PIR)
