"""Models with an op that Paddle has as a custom op, and Skiff as a plug-in."""

from harness.dsl import case, decayed_sum, rand

case("decayed_sum", lambda x: decayed_sum(x.tanh(), 0.75), rand(3, 9).dynamic(0))
