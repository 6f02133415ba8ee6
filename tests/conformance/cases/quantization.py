"""The ops that PaddleSlim leaves in a model. Their integers are held as floats."""

from harness.dsl import PDMODEL, PIR, c_ops, case, given, legacy_case, legacy_op, rand

X = rand(3, 4, 5, 2)
# With a scale of 127 these are ties, or out of range.
TIES = given([-200, -127.5, -2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 126.5, 200])
LEVELS = given([[-128, -3, 0], [1, 77, 127]])
INT8 = rand(3, 4, low=-128, high=127, dtype="int8")
WITH_SCALE = {"Out": 1, "OutScale": 1}


def scales(count):
    return rand(count, low=1, high=3).stored()


def first_result(function, *arguments):
    """The others are written only in training."""
    results = function(*arguments)
    return results[0] if isinstance(results, list | tuple) else results


def pir_case(name, op_type, *arguments):
    case(f"{name}_pir", first_result, getattr(c_ops, op_type), *arguments, only=PIR)


for verb in ("quantize", "quantize_dequantize"):
    op_type = f"fake_{verb}_abs_max"
    for name, x, bits in [("8_bits", X, 8), ("4_bits", X, 4), ("zeros", given([0, 0]), 8)]:
        legacy_case(f"{verb}_{name}", op_type, X=x, bit_length=bits, results=WITH_SCALE)
        case(f"{verb}_{name}_pir", getattr(c_ops, op_type), x, bits, 0, only=PIR)

    op_type = f"fake_{verb}_moving_average_abs_max"
    for name, x, scale in [("moving", X, scales(1)), ("moving_ties", TIES, given([127]))]:
        legacy_case(f"{verb}_{name}", op_type, X=x, InScale=scale, is_test=True)
        for rounding in (0, 1):
            pir_case(
                f"{verb}_{name}_{rounding}", op_type, x, scale, None, None, 0.9, 8, True, rounding
            )


def by_channel(x, axis):
    return legacy_op("fake_channel_wise_quantize_abs_max", X=x, quant_axis=axis, results=WITH_SCALE)


def by_channel_pir(x, axis):
    return c_ops.fake_channel_wise_quantize_abs_max(x, 8, 1, axis, True)


def by_channel_oracle(x, axis):
    """At inference Paddle reads that op's scales from its output, which only training fills."""
    scale = x.abs().max([other for other in range(x.ndim) if other != axis], keepdim=True)
    return (x * (127 / scale)).round(), scale.flatten()


for axis in (0, 1):
    name = f"quantize_axis_{axis}"
    case(name, by_channel, X, axis, only=PDMODEL, oracle=by_channel_oracle)
    case(f"{name}_pir", by_channel_pir, X, axis, only=PIR, oracle=by_channel_oracle)

    name, op_type = (
        f"quantize_dequantize_axis_{axis}",
        "fake_channel_wise_quantize_dequantize_abs_max",
    )
    legacy_case(name, op_type, X=X, quant_axis=axis, results=WITH_SCALE)
    legacy_case(f"{name}_stored", op_type, X=rand(5, 7).stored(), quant_axis=axis)
    case(f"{name}_pir", getattr(c_ops, op_type), X, 6, 1, axis, only=PIR)

legacy_case(
    "range", "fake_quantize_range_abs_max", X=X, InScale=scales(1), bit_length=5, is_test=True
)
pir_case("range", "fake_quantize_range_abs_max", X, scales(1), None, 100, 5, True, 1)
legacy_case("observer", "moving_average_abs_max_scale", X=X, is_test=True)

legacy_case("dequantize", "fake_dequantize_max_abs", X=LEVELS, Scale=scales(1), max_range=127.0)
pir_case("dequantize", "fake_dequantize_max_abs", LEVELS, scales(1), 127.0)
for name, x, sizes, bits, axis, columns in [
    ("rows", LEVELS, [2], [8], 0, 1),
    ("columns", LEVELS, [3], [4], 1, 1),
    ("products", X, [4, 1], [8, 6], 0, 1),
    ("products_axis_2", X, [5, 1], [8, 8], 0, 2),
]:
    op_type, factors = "fake_channel_wise_dequantize_max_abs", [scales(size) for size in sizes]
    legacy_case(
        f"dequantize_{name}",
        op_type,
        X=x,
        Scales=factors,
        quant_bits=bits,
        quant_axis=axis,
        x_num_col_dims=columns,
    )
    pir_case(f"dequantize_{name}", op_type, x, factors, bits, axis, columns)


def linear(name, op_type, x, scale, axis=-1, bits=8, rounding=0, observer=False):
    name, zero, highest = f"{op_type}_{name}", given([0]).stored(), 2 ** (bits - 1) - 1
    attributes = {
        "quant_axis": axis,
        "bit_length": bits,
        "round_type": rounding,
        "only_observer": observer,
    }
    legacy_case(name, op_type, X=x, Scale=scale, ZeroPoint=zero, is_test=True, **attributes)
    if x is INT8:  # PIR's builder refuses it.
        return

    def build(x, scale, zero):
        options = (axis, bits, -highest - 1, highest, rounding, True, observer)
        return getattr(c_ops, op_type)(x, scale, zero, zero, zero, *options)[0]

    def restore(x, scale, _zero):
        """Paddle 3.3 runs the kernel of quantize_linear for dequantize_linear too."""
        return x * scale.reshape([-1] + [1] * (x.ndim - 1 - max(axis, 0))) / highest

    oracle = restore if op_type == "dequantize_linear" and not observer else None
    case(f"{name}_pir", build, x, scale, zero, only=PIR, oracle=oracle)


for op_type in ("quantize_linear", "dequantize_linear"):
    linear("one_scale", op_type, X, scales(1))
    linear("axis_0", op_type, X, scales(3), axis=0)
    linear("axis_1", op_type, X, scales(4), axis=1, bits=4)
    linear("observer", op_type, X, scales(1), observer=True)
linear("ties_to_even", "quantize_linear", TIES, given([127]))
linear("ties_away", "quantize_linear", TIES, given([127]), rounding=1)
linear("zero_scale", "quantize_linear", TIES, given([0]))
linear("int8", "dequantize_linear", INT8, scales(3), axis=0)
