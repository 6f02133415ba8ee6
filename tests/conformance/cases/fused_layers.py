"""Whole layers that Paddle stores as one op, and runs only on a GPU or with oneDNN."""

from harness.dsl import PDMODEL, F, case, legacy_op, paddle, rand, weight


def vector(size):
    return rand(size, low=0.5, high=1.5).stored()


def gpu_op(op_type, result, attributes, **slots):
    """Paddle without a GPU has no such op, but writes one that is put into its program."""
    block = paddle.static.default_main_program().current_block()
    out = block.create_var(shape=slots["X"].shape, dtype="float32")
    op = block.desc.append_op()
    op.set_type(op_type)
    op.set_output(result, [out.name])
    for slot, variable in slots.items():
        op.set_input(slot, [variable.name])
    for name, value in (attributes | {"is_test": True, "ring_id": -1, "op_role": 0}).items():
        op._set_attr(name, value)
    block._sync_with_cpp()
    return out


def attention(x, qkv, out, qkv_bias, out_bias, gain, shift, mask, *, before):
    norm = "Ln" if before else "Ln2"
    slots = {"QKVW": qkv, "QKVBias": qkv_bias, "OutLinearW": out, "OutLinearBias": out_bias}
    slots |= {"SrcMask": mask, f"{norm}Scale": gain, f"{norm}Bias": shift}
    attributes = {"pre_layer_norm": before, "dropout_rate": 0.5, "attn_dropout_rate": 0.5}
    attributes |= {f"{at}dropout_implementation": "upscale_in_train" for at in ("", "attn_")}
    return gpu_op("fused_attention", "Y", attributes, X=x, **slots)


def plain_attention(x, qkv, out, qkv_bias, out_bias, gain, shift, mask, *, before):
    y = F.layer_norm(x, 12, gain, shift) if before else x
    y = paddle.matmul(y, qkv.reshape([36, 12]), transpose_y=True) + qkv_bias.flatten()
    q, k, v = paddle.unstack(y.reshape([2, 5, 3, 3, 4]).transpose([2, 0, 3, 1, 4]))
    y = paddle.matmul(F.softmax(paddle.matmul(q, k, transpose_y=True) / 2 + mask), v)
    y = x + paddle.matmul(y.transpose([0, 2, 1, 3]).reshape([2, 5, 12]), out) + out_bias
    return y if before else F.layer_norm(y, 12, gain, shift)


def feedforward(x, first, second, first_bias, second_bias, gain, shift, *, before):
    norm = "Ln1" if before else "Ln2"
    slots = {"Linear1Weight": first, "Linear1Bias": first_bias, f"{norm}Scale": gain}
    slots |= {"Linear2Weight": second, "Linear2Bias": second_bias, f"{norm}Bias": shift}
    attributes = {"pre_layer_norm": before, "act_method": "gelu", "dropout1_rate": 0.25}
    attributes |= {"dropout1_implementation": "downgrade_in_infer"}
    attributes |= {"dropout2_implementation": "upscale_in_train"}
    return gpu_op("fused_feedforward", "Out", attributes, X=x, **slots)


def plain_feedforward(x, first, second, first_bias, second_bias, gain, shift, *, before):
    y = F.layer_norm(x, 12, gain, shift) if before else x
    y = x + F.linear(0.75 * F.gelu(F.linear(y, first, first_bias)), second, second_bias)
    return y if before else F.layer_norm(y, 12, gain, shift)


for before in (False, True):
    case(
        f"attention_{before}",
        attention,
        *(rand(2, 5, 12), weight(3, 3, 4, 12), weight(12, 12), weight(3, 3, 4)),
        *(vector(12), vector(12), vector(12), rand(2, 3, 5, 5)),
        before=before,
        oracle=plain_attention,
        only=PDMODEL,
    )
    case(
        f"feedforward_{before}",
        feedforward,
        *(rand(2, 5, 12), weight(12, 20), weight(20, 12)),
        *(vector(20), vector(12), vector(12), vector(12)),
        before=before,
        oracle=plain_feedforward,
        only=PDMODEL,
    )


def convolution(x, filter, bias, residual, *, activation):
    return legacy_op(
        "fused_conv2d",
        Input=x,
        Filter=filter,
        Bias=bias,
        ResidualData=residual,
        paddings=[1, 1],
        fuse_activation=activation,
        fuse_residual_connection=True,
    )


def plain_convolution(x, filter, bias, residual, *, activation):
    return getattr(F, activation.replace("_", ""))(F.conv2d(x, filter, bias, padding=1) + residual)


for activation in ("relu", "hard_swish", "sigmoid"):
    case(
        f"convolution_{activation}",
        convolution,
        *(rand(2, 3, 6, 7), weight(4, 3, 3, 3), vector(4), rand(2, 4, 6, 7)),
        activation=activation,
        oracle=plain_convolution,
        only=PDMODEL,
    )
