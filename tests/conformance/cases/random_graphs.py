"""Seeded random graphs, which put the passes in situations that nobody thought of.

Every value is an NCHW tensor whose batch size is unknown. Each step reads recent values, so chains
form that can be fused, and some values are read twice or returned, which must prevent that.
"""

from random import Random

from harness.dsl import F, case, paddle, rand, tensor, weight

GRAPHS = 60
STEPS = 18
ACTIVATIONS = [F.relu, F.relu6, F.hardswish, F.hardsigmoid, F.sigmoid, F.swish, F.gelu, F.tanh]
BINARY = [paddle.add, paddle.add, paddle.multiply, paddle.multiply, paddle.subtract, paddle.maximum]


def stored(*shape, low=-1.0):
    return tensor(rand(*shape, low=low, high=1.5).stored())


class Graph:
    def __init__(self, seed, x):
        self.random = Random(seed)
        self.pick = self.random.choice
        self.values = [x]

    def grow(self):
        common = [self.convolve, self.activate, self.combine, self.with_weight, self.normalize]
        rare = [self.upsample, self.transpose, self.concat, self.split, self.slice, self.pool]
        rare += [self.gate, self.pad, self.scale, self.project, self.softmax]
        for _ in range(STEPS):
            x = self.values[-1] if self.random.random() < 0.8 else self.pick(self.values[-4:])
            self.values.append(self.pick(3 * common + rare)(x))
        return [self.values[-1], *self.random.sample(self.values[STEPS // 2 : -1], 2)]

    def axis(self):
        return self.pick([1, 1, 2, 3, -1, -3])

    def alike(self, x):
        """Some value of x's shape, which may be x."""
        return self.pick([value for value in self.values if value.shape[1:] == x.shape[1:]])

    def convolve(self, x):
        channels, kernel = x.shape[1], self.pick([1, 1, 3, 3, 5])
        groups = self.pick([1, 1, channels, 2 - channels % 2])
        outputs = channels if groups > 1 else self.pick([channels, channels, 3, 8, 20])
        filters = tensor(weight(outputs, channels // groups, kernel, kernel))
        stride, dilation = self.pick([(1, 1), (1, 1), (1, 1), (2, 1), (1, 2)])
        bias = stored(outputs) if self.pick([True, False]) else None
        return F.conv2d(x, filters, bias, stride, kernel // 2 * dilation, dilation, groups)

    def upsample(self, x):
        if self.pick([True, False]):
            return F.conv2d_transpose(x, tensor(weight(x.shape[1], 6, 2, 2)), stride=2)
        size = [2 * x.shape[2], 2 * x.shape[3]]
        return F.interpolate(x, size, mode=self.pick(["nearest", "bilinear"]))

    def normalize(self, x):
        size = x.shape[1]
        return F.batch_norm(x, stored(size), stored(size, low=0.5), stored(size), stored(size))

    def activate(self, x):
        return self.pick(ACTIVATIONS)(x)

    def scale(self, x):
        return paddle.scale(x, self.pick([-1.5, 0.5]), 0.25, self.pick([True, False]))

    def binary(self, x, y):
        return self.pick(BINARY)(*self.pick([(x, y), (y, x)]))

    def combine(self, x):
        other = self.alike(x)
        return self.binary(x, F.tanh(x) if other is x else other)

    def with_weight(self, x):
        _, c, h, w = x.shape
        return self.binary(x, stored(*self.pick([[1], [c, 1, 1], [1, c, 1, 1], [w], [h, 1]])))

    def gate(self, x):
        reduce = self.pick([paddle.mean, paddle.max, paddle.sum])
        summary = reduce(x, self.pick([[2, 3], [1], [-1]]), keepdim=True)
        return self.binary(x, F.sigmoid(summary))

    def project(self, x):
        return F.linear(x, tensor(weight(x.shape[3], 7)), stored(7))

    def softmax(self, x):
        return F.softmax(x, self.axis())

    def transpose(self, x):
        return paddle.transpose(x, [0, *self.random.sample([1, 2, 3], 3)])

    def concat(self, x):
        return paddle.concat([x, self.alike(x)], self.axis())

    def split(self, x):
        axis = self.axis()
        if x.shape[axis] % 2:
            return self.slice(x)
        first, second = paddle.split(x, 2, axis)
        self.values.append(first)
        return second

    def slice(self, x):
        axis = self.axis() % 4
        return paddle.slice(x, [axis], [x.shape[axis] // 3], [x.shape[axis]])

    def pool(self, x):
        return self.pick([F.max_pool2d, F.avg_pool2d])(x, 3, self.pick([1, 2]), 1)

    def pad(self, x):
        widths = [self.random.randrange(3) for _ in range(4)]
        return F.pad(x, widths, self.pick(["constant", "replicate"]))


for seed in range(GRAPHS):
    image = rand(1 + seed % 2, (3, 8, 18)[seed % 3], 9, 12, low=-2, high=2).dynamic(0)
    case(f"seed_{seed}", lambda seed, x: Graph(seed, x).grow(), seed, image)
