"""Ops on ragged sequences, and decoders. Only .pdmodel files can declare an input as ragged."""

from harness.dsl import (
    PDMODEL,
    PIR,
    F,
    c_ops,
    case,
    given,
    legacy_case,
    legacy_op,
    paddle,
    rand,
    weight,
)

OFFSETS = [0, 3, 4, 11]
WITH_EMPTY = [0, 3, 3, 11]
LENGTHS = given([4, 6, 1], "int64")


def rows(*shape, offsets=OFFSETS, **options):
    return rand(offsets[-1], *shape, **options).dynamic(0).ragged(offsets)


def lstm(name, size=5, **changes):
    biases = 7 if changes.get("use_peepholes", True) else 4
    slots = {
        "Input": rows(4 * size, low=-1, high=1),
        "Weight": weight(size, 4 * size),
        "Bias": weight(1, biases * size),
    }
    legacy_case(f"lstm_{name}", "lstm", results={"Hidden": 1, "Cell": 1}, **slots | changes)


def gru_op(**slots_and_attributes):
    """Stops the exporter from dropping work outputs, without which Paddle cannot run the file."""
    for slot in paddle.base.framework.OpProtoHolder.instance().get_op_proto("gru").outputs:
        slot.extra = False
    return legacy_op("gru", results={"Hidden": 1}, **slots_and_attributes)


def gru(name, size=5, **changes):
    slots = {"Input": rows(3 * size, low=-1, high=1), "Weight": weight(size, 3 * size)}
    case(f"gru_{name}", gru_op, only=PDMODEL, **slots | changes)


lstm("peepholes")
lstm("no_peepholes", use_peepholes=False)
lstm("reverse", is_reverse=True)
lstm("first_state", H0=rand(3, 5), C0=rand(3, 5), is_reverse=True)
lstm("activations", gate_activation="tanh", cell_activation="identity", candidate_activation="relu")
lstm("fed_weights", Weight=rand(5, 20, low=-1, high=1))
lstm("empty_sequence", Input=rows(20, offsets=WITH_EMPTY))
lstm("wide", size=67)
gru("no_bias")
gru("bias", Bias=weight(1, 15))
gru("reverse", is_reverse=True)
gru("origin_mode", origin_mode=True)
gru("before_origin_mode", origin_mode=None)
gru("first_state", H0=rand(3, 5), is_reverse=True)
gru("activations", gate_activation="tanh", activation="relu")
gru("fed_weights", Weight=rand(5, 15, low=-1, high=1))
gru("wide", size=67)


def pool_twice(x):
    words = legacy_op("sequence_pool", X=x, pooltype="MAX")
    return legacy_op("sequence_pool", X=words, pooltype="SUM")


for kind in ("AVERAGE", "SUM", "SQRT", "MAX", "FIRST", "LAST"):
    legacy_case(
        f"pool_{kind.lower()}",
        "sequence_pool",
        X=rows(2, 3, offsets=WITH_EMPTY),
        pooltype=kind,
        pad_value=1.5,
    )
legacy_case("pool_float64", "sequence_pool", X=rows(3, dtype="float64"))
case("pool_two_levels", pool_twice, rand(11, 3).dynamic(0).ragged([0, 2, 3], OFFSETS), only=PDMODEL)
legacy_case("softmax", "sequence_softmax", X=rows(1))
legacy_case("softmax_large", "sequence_softmax", X=rows(low=40, high=60))
legacy_case("reverse", "sequence_reverse", X=rows(2, 3, offsets=WITH_EMPTY))
legacy_case("reverse_int64", "sequence_reverse", X=rows(1, dtype="int64"))

CRF = {"Transition": rand(7, 5).stored()}
TAGS = {"low": 0, "high": 4, "dtype": "int64"}
legacy_case("crf", "crf_decoding", Emission=rows(5, offsets=WITH_EMPTY), **CRF)
legacy_case("crf_label", "crf_decoding", Emission=rows(5), Label=rows(1, **TAGS), **CRF)
legacy_case("crf_many_tags", "crf_decoding", Emission=rows(57), Transition=rand(59, 57))
legacy_case("crf_padded", "crf_decoding", Emission=rand(3, 7, 5), Length=LENGTHS, **CRF)
legacy_case(
    "crf_padded_label",
    "crf_decoding",
    Emission=rand(3, 7, 5),
    Length=LENGTHS,
    Label=rand(3, 7, **TAGS),
    **CRF,
)
case("crf_padded_pir", c_ops.crf_decoding, rand(3, 7, 5), rand(7, 5), None, LENGTHS, only=PIR)

viterbi = paddle.text.viterbi_decode.viterbi_decode
case("viterbi", viterbi, rand(3, 7, 5), rand(5, 5), LENGTHS, False)
case("viterbi_bos_eos", viterbi, rand(3, 6, 59), rand(59, 59), LENGTHS, True)
case("viterbi_ties", viterbi, given([[[0] * 4] * 6] * 3), given([[0] * 4] * 4), LENGTHS, False)
case(
    "viterbi_float64", viterbi, rand(3, 7, 5, dtype="float64"), rand(5, 5, dtype="float64"), LENGTHS
)

for dtype in ("int32", "int64"):
    case(
        f"gather_tree_{dtype}",
        F.gather_tree,
        rand(6, 2, 4, high=99, dtype=dtype),
        rand(6, 2, 4, low=0, high=3, dtype=dtype),
    )


def sequence_conv(name, length, start, offsets=OFFSETS):
    slots = {"X": rows(4, offsets=offsets), "Filter": weight(4 * length, 6)}
    legacy_case(f"conv_{name}", "sequence_conv", contextLength=length, contextStart=start, **slots)


def summed(op, **slots_and_attributes):
    """The op's rows, and their sum for each sequence, which shows its LoD."""
    out = legacy_op(op, **slots_and_attributes)
    return [out, legacy_op("sequence_pool", X=out, pooltype="SUM")]


sequence_conv("centred", 3, -1)
sequence_conv("ahead", 5, 0, WITH_EMPTY)
legacy_case("expand_rows", "sequence_expand", X=rand(3, 2), Y=rows(1, offsets=WITH_EMPTY))
NESTED = rand(6, 1).ragged([0, 2, 2, 5], [0, 1, 2, 3, 4, 6])
case("expand_sequences", summed, "sequence_expand", X=rows(2), Y=NESTED, ref_level=0, only=PDMODEL)
case("lod_reset_like", summed, "lod_reset", X=rand(11, 2), Y=rows(1), only=PDMODEL)
case("lod_reset_given", summed, "lod_reset", X=rows(2), Y=given([0, 5, 11], "int32"), only=PDMODEL)
case("lod_reset_fixed", summed, "lod_reset", X=rows(2), target_lod=[0, 2, 11], only=PDMODEL)
