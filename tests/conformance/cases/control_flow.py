"""Loops, branches, tensor arrays and in-place ops."""

from harness.dsl import (
    PDMODEL,
    PIR,
    F,
    c_ops,
    case,
    given,
    legacy_op,
    paddle,
    rand,
    to_static,
    weight,
)

control = paddle.static.nn
arrays = paddle.tensor


def integer(value):
    return paddle.full([1], value, "int64")


def count(value):
    return given([value], "int64")


def repeat(n, step, *values):
    """The values after `step(i, *values)` has replaced them for each i below n."""
    return control.while_loop(
        lambda i, *_: i < n, lambda i, *values: [i + 1, *step(i, *values)], [integer(0), *values]
    )[1:]


# Loops


def recurrence(n, x, w):
    return repeat(n, lambda _, h: [paddle.tanh(paddle.matmul(h, w) + x)], x * 0.5)


def rotation(n, a, b, c):
    """Every result is another argument, so none may be overwritten early."""
    return repeat(n, lambda _, a, b, c: [b * 1.5, c - a, a * b], a * 2, b * 2, c * 2)


def growth(n, x):
    return repeat(n, lambda _, rows: [paddle.concat([rows, rows[-1:] * x[:1]])], x * 2)


def initial_value_is_read_later(n, x):
    start = F.sigmoid(x)
    (end,) = repeat(n, lambda _, y: [y * y + start], paddle.assign(start))
    return end, end - start


def nested_loops(n, x):
    def outer(i, y):
        return repeat(i + 1, lambda j, z: [paddle.tanh(z) + (i * j).astype("float32") * x], y * 0.5)

    return repeat(n, outer, x * 2)


def convolutions(n, x, w, bias):
    return repeat(n, lambda _, y: [F.relu(F.conv2d(y, w, bias, padding=1)) + y], F.conv2d(x, w))


def rows_filled_in(n, x):
    def step(i, table):
        return [paddle.static.setitem(table, i, x * (i + 2).astype("float32"))]

    return repeat(n, step, paddle.zeros([5, 3]))


for n in (0, 1, 4):
    case(f"while_{n}", recurrence, count(n), rand(2, 5), weight(5, 5))
    case(f"while_rotation_{n}", rotation, count(n), rand(3), rand(3), rand(3))
    case(f"while_growth_{n}", growth, count(n), rand(2, 3).dynamic(0))
    case(f"while_keeps_initial_{n}", initial_value_is_read_later, count(n), rand(2, 3))
    case(f"while_nested_{n}", nested_loops, count(n), rand(2, 3))
    case(f"while_fills_rows_{n}", rows_filled_in, count(n), rand(3))
case("while_stored_count", recurrence, count(3).stored(), rand(2, 5), weight(5, 5))
case("while_convolutions", convolutions, count(3), rand(1, 8, 7, 9), weight(8, 8, 3, 3), weight(8))
case(
    "while_until_small",
    lambda x: control.while_loop(lambda y: y.abs().max() > 0.1, lambda y: [y * 0.5], [x * 3]),
    rand(2, 3),
)

# Branches


def either(flag, x, y):
    return control.cond(flag, lambda: (x + y, x * 2), lambda: (x * y, F.relu(y)))


def other_shapes(flag, x):
    return control.cond(flag, lambda: paddle.concat([x, x]), lambda: x[:1] * 2)


def passes_through(flag, x):
    y = F.sigmoid(x)
    return control.cond(flag, lambda: y, lambda: x) * y


def constants(flag):
    return control.cond(flag, lambda: integer(3), lambda: integer(-5)) * 2


def nested_branches(outer, inner, x):
    return control.cond(
        outer,
        lambda: control.cond(inner, lambda: x * 2, lambda: x * x) * x,
        lambda: control.cond(inner, lambda: F.relu(x), lambda: paddle.tanh(x)),
    )


def loop_in_branch(flag, n, x):
    return control.cond(flag, lambda: repeat(n, lambda _, y: [y * x], x * 2)[0], lambda: -x)


def branch_in_loop(n, x):
    return repeat(n, lambda i, y: [control.cond(i % 2 == 0, lambda: y + x, lambda: y * x)], x * 2)


def guarded(index, x):
    """The branch that is not taken would fail."""
    return control.cond(index < 3, lambda: paddle.gather(x, index), lambda: x[:1] * 2)


def switch(index, x):
    return control.switch_case(index, {0: lambda: x * 2, 2: lambda: x * x}, lambda: F.relu(x))


def first_that_holds(k, x):
    return control.case([(k < 1, lambda: x * 2), (k < 3, lambda: x * x)], lambda: F.relu(x))


def select_input(mask, x, y):
    return control.control_flow.select_input([x * 2, y * 3], mask)


for holds in (True, False):
    flag = given([holds], "bool")
    case(f"if_{holds}", either, flag, rand(2, 3), rand(2, 3))
    case(f"if_0d_{holds}", either, given(holds, "bool"), rand(2, 3), rand(2, 3))
    case(f"if_stored_{holds}", either, flag.stored(), rand(2, 3), rand(2, 3))
    case(f"if_other_shapes_{holds}", other_shapes, flag, rand(2, 3).dynamic(0))
    case(f"if_passes_through_{holds}", passes_through, flag, rand(2, 3))
    case(f"if_constants_{holds}", constants, flag)
    case(f"if_holds_loop_{holds}", loop_in_branch, flag, count(3), rand(2, 3))
    for inner in (True, False):
        case(f"if_nested_{holds}_{inner}", nested_branches, flag, given([inner], "bool"), rand(4))
    mask = given([holds], "int32")
    case(f"select_input_{holds}", select_input, mask, rand(2, 3), rand(2, 3), only=PDMODEL)
for k in (0, 2, 7):
    case(f"switch_{k}", switch, given([k], "int32"), rand(2, 3))
    case(f"case_{k}", first_that_holds, count(k), rand(2, 3))
    case(f"if_guards_index_{k}", guarded, count(k), rand(3, 2))
case("if_in_loop", branch_in_loop, count(5), rand(2, 3))

# Tensor arrays


def array_of(*members):
    array = arrays.create_array(members[0].dtype)
    for position, member in enumerate(members):
        arrays.array_write(member, integer(position), array)
    return array


def joined(array, axis=0, stack=False):
    return arrays.manipulation.tensor_array_to_tensor(array, axis, stack)


def read(i, *members):
    array = array_of(*members)
    return arrays.array_read(array, i), arrays.array_length(array)


def overwritten(x, y):
    array = array_of(x, y)
    before = arrays.array_read(array, integer(0))
    arrays.array_write(before * y, integer(0), array)
    return before, joined(array)[0]


def collected(n, x):
    def step(i, array):
        arrays.array_write(paddle.tanh(arrays.array_read(array, i)) + x, i + 1, array)
        return [array]

    (array,) = repeat(n, step, array_of(x))
    return joined(array, stack=True)[0], arrays.array_length(array)


def popped(index, *members):
    array = array_of(*members)
    return c_ops.array_pop(array, index), joined(array)[0]


def even():
    return [rand(2, 3), rand(2, 3), rand(2, 3)]


def uneven(dtype="float32"):
    return [rand(rows, 3, dtype=dtype).dynamic(0) for rows in (2, 1, 4)]


for dtype in ("float32", "float64", "int32", "int64"):
    case(f"array_read_{dtype}", read, count(1), *uneven(dtype))
case("array_read_0d", read, count(1), rand(), rand())
case(
    "array_empty_length", lambda x: x * arrays.array_length(arrays.create_array("int64")), count(2)
)
case("array_overwritten", overwritten, rand(2, 3), rand(2, 3))
case("array_concat_uneven", lambda *xs: joined(array_of(*xs))[0], *uneven(), only=PDMODEL)
case("array_member", lambda *xs: array_of(*xs)[1] * 2, *uneven())
case("array_member_by_tensor", lambda i, *xs: array_of(*xs)[i] * 2, given(2, "int64"), *uneven())
case("array_slice", lambda *xs: joined(array_of(*xs)[1:3])[0], *even())
for axis in (0, 1):
    case(f"array_concat_{axis}", lambda a, *xs: paddle.concat(array_of(*xs), a), axis, *even())
    case(f"array_stack_{axis}", lambda a, *xs: paddle.stack(array_of(*xs), a), axis, *even())
for n in (0, 3):
    case(f"array_in_loop_{n}", collected, count(n), rand(2, 3))
for name, index in {"first": 0, "last": -1}.items():
    case(f"array_pop_{name}", popped, index, *even(), only=PIR)

# Ops that write to their operand. The PIR exporter prunes those whose result is not used.


def assigned(x, y):
    target = x * 2
    before = paddle.tanh(target)
    paddle.assign(y * before, target)
    return before, target * x


def incremented(x):
    counter = x * 2
    before = counter * 3
    paddle.increment(counter, 2)
    return before, counter * 5


def in_place_chain(x, y):
    z = x * 2
    before = paddle.tanh(z)
    return before, c_ops.scale_(c_ops.relu_(c_ops.add_(z, y)), 3.0, 1.0, True) * y


def operand_is_kept(op, x, *others):
    """PIR names `op` as if it were in place, but it overwrites only its statistics."""
    y = x * 2
    return paddle.utils.flatten(op(y, *others))[0] * y


positive = rand(3, low=0.5, high=2).stored()
case("not_in_place_batch_norm", operand_is_kept, F.batch_norm, rand(2, 3, 4, 5), *[positive] * 4)
case(
    "not_in_place_fake_quantize",
    operand_is_kept,
    lambda x, scale: c_ops.fake_quantize_dequantize_moving_average_abs_max_(
        x, scale, None, None, 0.9, 4, True, 1
    ),
    rand(2, 3),
    given([6]).stored(),
    only=PIR,
)
case("in_place_assign", assigned, rand(2, 3), rand(2, 3), only=PDMODEL)
case("in_place_increment", incremented, rand(1), only=PDMODEL)
case("in_place_chain", in_place_chain, rand(2, 3), rand(2, 3), only=PIR)

# Python's own control flow. Paddle rewrites whatever these call, so they keep to tensors' methods,
# or import the real Paddle.


def python_if(n, x):
    if n > 3:
        y = x * 2
    elif n > 0 and x.abs().sum() > 0:
        y = x * x
    else:
        y = -x
    return y * x


def python_if_without_else(n, x):
    y = x * 2
    if n > 0:
        y = y.tanh()
    return y * x


def python_early_return(n, x):
    if n > 1:
        return x * 2
    return x * x


def python_for(n, x):
    total = x * 0.5
    for i in range(n):
        total = total.tanh() + x * i
    return total


def python_break_and_continue(n, x):
    i = n * 0
    while i < 10:
        i = i + 1
        if i == 2:
            continue
        if i > n:
            break
        x = x.tanh() * 3
    return x * 2, i


def python_over_rows(n, x):
    total = x[0] * n.astype("float32")
    for row in x:
        total = total.tanh() + row
    return total


def python_item_assignment(n, x):
    y = x * 2
    for i in range(n):
        y[i % 3] = y[(i + 1) % 3] * 0.5 + x[0]
    return y


def python_list(n, x):
    import paddle

    rows = [x]
    for _ in range(n):
        x = x.tanh() * 2
        rows.append(x)
    return paddle.concat(rows), paddle.stack(rows, 1), rows[-1] * rows[0]


def python_list_pop(n, x):
    import paddle

    rows = [x, x * x]
    for _ in range(n):
        x = x.tanh() * 2
        rows.append(x)
    last = rows.pop()
    return last * 2, paddle.concat(rows)


for function in (
    python_if,
    python_if_without_else,
    python_early_return,
    python_for,
    python_break_and_continue,
    python_over_rows,
    python_item_assignment,
    python_list,
    python_list_pop,
):
    for n in (0, 1, 4):
        x = rand(3, 2).dynamic(0)
        case(f"{function.__name__}_{n}", to_static, function, given(n, "int64"), x)


def checked(x):
    """An exporter keeps an assertion only within a body."""

    def body():
        paddle.static.nn.control_flow.Assert(paddle.sum(x) > 0, [x])
        return x * 2

    return paddle.static.nn.cond(paddle.max(x) > 0, body, lambda: x * 3)


def routed(x, mask):
    ways = legacy_op("select_output", results={"Out": 2}, X=x, Mask=mask)
    return legacy_op("select_input", X=ways, Mask=mask) * 2


case("assertion", checked, rand(3, low=1, high=2))
case("select_output", routed, rand(2, 3), given([1], "int32"), only=PDMODEL)
