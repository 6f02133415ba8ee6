"""Writes .pdmodel ops in spellings that Paddle's Python API no longer emits."""

from collections.abc import Mapping
from typing import Any

import paddle


def legacy_op(
    op_type: str, /, *, results: Mapping[str, int] | None = None, **slots_and_attributes: Any
) -> Any:
    """Appends one op, and returns its first output.

    Keywords name the op's input slots and attributes. An attribute given as None is left out of
    the file, as in a model older than that attribute. `results` asks for other outputs: it maps
    slots to their numbers of tensors, and those come back as one list.
    """
    proto = paddle.base.framework.OpProtoHolder.instance().get_op_proto(op_type)
    slots = {slot.name for slot in proto.inputs}
    inputs = {key: value for key, value in slots_and_attributes.items() if key in slots}
    attributes = {key: value for key, value in slots_and_attributes.items() if key not in slots}
    # Paddle would drop a misspelt keyword in silence, and the case would test less than it says.
    if unknown := attributes.keys() - {attribute.name for attribute in proto.attrs}:
        raise TypeError(f"{op_type} has no input or attribute named {sorted(unknown)}")

    block = paddle.static.default_main_program().current_block()
    counts = {slot.name: 1 for slot in proto.outputs} | dict(results or {})
    outputs = {  # Appending the op corrects these dtypes.
        slot: [block.create_var(dtype="float32") for _ in range(count)]
        for slot, count in counts.items()
    }
    present = {key: value for key, value in attributes.items() if value is not None}
    op = block.append_op(type=op_type, inputs=inputs, outputs=outputs, attrs=present)
    for absent in attributes.keys() - present.keys():
        op.desc.remove_attr(absent)

    if results is None:
        return outputs[proto.outputs[0].name][0]
    return [result for slot in results for result in outputs[slot]]
