"""The cross-entropy losses, which some exported programs still compute."""

from harness.dsl import F, case, given, legacy_case, rand


def chances(*shape):
    return rand(*shape, low=0.05, high=0.95)


LABELS = given([[2], [0], [-100], [4]], "int64")
legacy_case("cross_entropy", "cross_entropy", X=chances(4, 5), Label=LABELS)
legacy_case("soft", "cross_entropy", X=chances(4, 5), Label=chances(4, 5), soft_label=True)
legacy_case("cross_entropy2", "cross_entropy2", X=chances(4, 5), Label=LABELS)
case("binary", F.binary_cross_entropy, chances(3, 7), chances(3, 7), reduction="none")
case("binary_extremes", F.binary_cross_entropy, given([0, 1, 0]), given([1, 0, 0]), None, "none")
case("logits", F.binary_cross_entropy_with_logits, rand(3, 7, low=-30, high=30), chances(3, 7))
case("focal", F.sigmoid_focal_loss, rand(3, 7), chances(3, 7), reduction="none")
case("log_loss", F.log_loss, chances(6, 1), chances(6, 1))
legacy_case(
    "logits_normalised",
    "sigmoid_cross_entropy_with_logits",
    X=rand(2, 3),
    Label=given([[0, 1, -1], [1, -1, 0]]),
    ignore_index=-1,
    normalize=True,
)
for reduction in ("none", "mean", "sum"):
    labels = given([2, 0, 1, 4], "int64")
    case(f"nll_{reduction}", F.nll_loss, rand(4, 5), labels, chances(5), 1, reduction)
case("nll_images", F.nll_loss, rand(2, 3, 4, 5), rand(2, 4, 5, low=0, high=2, dtype="int64"))
