"""Matrix products."""

from harness.dsl import PIR, case, given, inf, legacy_case, nan, paddle, rand

SHAPES = {
    "matrices": ([5, 7], [7, 3]),
    "one_row": ([1, 50], [50, 33]),
    "one_column": ([33, 50], [50, 1]),
    "depth_one": ([9, 1], [1, 17]),
    "many_tiles": ([67, 531], [531, 101]),
    "vectors": ([7], [7]),
    "vector_left": ([7], [2, 7, 3]),
    "vector_right": ([2, 5, 7], [7]),
    "batched": ([2, 3, 5, 7], [2, 3, 7, 4]),
    "batched_left": ([2, 3, 5, 7], [7, 19]),
    "batched_right": ([5, 7], [3, 7, 4]),
    "batch_broadcast": ([2, 1, 5, 7], [3, 7, 4]),
}
TRANSPOSES = {
    "x": ([2, 7, 5], [7, 19], True, False),
    "y": ([2, 5, 7], [19, 7], False, True),
    "both": ([2, 7, 5], [2, 19, 7], True, True),
}

for label, (x, y) in SHAPES.items():
    case(label, paddle.matmul, rand(*x), rand(*y))
    case(f"{label}_weight", paddle.matmul, rand(*x).dynamic(), rand(*y).stored())
for label, (x, y, transpose_x, transpose_y) in TRANSPOSES.items():
    for kind, right in {"input": rand(*y), "weight": rand(*y).stored()}.items():
        case(f"transpose_{label}_{kind}", paddle.matmul, rand(*x), right, transpose_x, transpose_y)
        legacy_case(
            f"legacy_alpha_transpose_{label}_{kind}",
            "matmul",
            X=rand(*x),
            Y=right,
            transpose_X=transpose_x,
            transpose_Y=transpose_y,
            alpha=0.125,
        )
case("transpose_ignored_for_vector", paddle.matmul, rand(7), rand(7, 3), True, False)
case("weight_on_the_left", paddle.matmul, rand(5, 7).stored(), rand(2, 7, 3))
case("with_itself", lambda x: paddle.matmul(x, x, transpose_y=True), rand(2, 5, 7))
case("no_rows", paddle.matmul, rand(0, 7), rand(7, 3), only=PIR)
case("no_depth", paddle.matmul, rand(2, 0), rand(0, 3), only=PIR)
case("special", paddle.matmul, given([[nan, 1], [inf, 1], [1, 2]]), given([[1, 0, -1], [1, 1, 1]]))
case("float64", paddle.matmul, rand(2, 5, 7, dtype="float64"), rand(7, 3, dtype="float64"))
legacy_case("legacy", "matmul", X=rand(5, 7), Y=rand(7, 3))
legacy_case("legacy_vector_right", "matmul", X=rand(5, 7), Y=rand(7), alpha=2.0)
legacy_case("legacy_vectors", "matmul", X=rand(7), Y=rand(7))
