"""The rnn op: LSTM, GRU and simple cells."""

from functools import partial

from harness.dsl import case, given, nn, rand

CELLS = {
    "lstm": nn.LSTM,
    "gru": nn.GRU,
    "tanh": partial(nn.SimpleRNN, activation="tanh"),
    "relu": partial(nn.SimpleRNN, activation="relu"),
}
BOTH_WAYS = {"direction": "bidirect"}


def recur(cell, x, hidden, state=None, lengths=None, **attributes):
    """Returns the output of every step, then the final state."""
    layer = cell(x.shape[-1], hidden, **attributes)
    layer.eval()
    return layer(x, state, lengths)


for name, cell in CELLS.items():
    x = rand(3, 6, 5, low=-1, high=1).dynamic(0, 1)
    lengths = given([4, 6, 1], "int32").dynamic()
    state = rand(4, 3, 7, low=-1, high=1).dynamic(1)
    states = (state, state) if name == "lstm" else state

    case(name, recur, cell, x, 7)
    case(f"{name}_time_major", recur, cell, x, 7, time_major=True)
    case(f"{name}_bidirectional", recur, cell, x, 7, **BOTH_WAYS)
    case(f"{name}_layers", recur, cell, x, 7, num_layers=3, dropout=0.5)
    case(f"{name}_initial_state", recur, cell, x, 7, states, num_layers=2, **BOTH_WAYS)
    case(f"{name}_lengths", recur, cell, x, 7, None, lengths)
    case(f"{name}_everything", recur, cell, x, 7, states, lengths, num_layers=2, **BOTH_WAYS)
    case(f"{name}_one_step", recur, cell, rand(1, 1, 1), 9)
    case(f"{name}_wide", recur, cell, rand(2, 25, 67), 48, num_layers=2, **BOTH_WAYS)
case("lstm_saturated", recur, nn.LSTM, rand(2, 4, 5, low=-200, high=200), 7)
