#include "tests/support/reference.h"

#include <algorithm>

namespace skiff::testing {

Tensor Tabulate(const Dims& shape, const std::function<double(const Dims&)>& element) {
  Tensor tensor = Tensor::Allocate(DataType::kFloat32, shape);
  Dims index(shape.size());
  for (float& value : tensor.mutable_values<float>()) {
    value = static_cast<float>(element(index));
    for (size_t axis = shape.size(); axis-- > 0;) {
      if (++index[axis] < shape[axis]) break;
      index[axis] = 0;
    }
  }
  return tensor;
}

double At(const Tensor& tensor, const Dims& index) {
  const std::span<const int64_t> shape = tensor.shape();
  int64_t offset = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const int64_t position = shape[axis] == 1 ? 0 : index[index.size() - shape.size() + axis];
    offset = offset * shape[axis] + position;
  }
  return tensor.values<float>()[offset];
}

Tensor PlainConv2d(const Tensor& x, const Tensor& filter, const ops::Conv2dOptions& o) {
  const Dims in = ShapeOf(x);
  const Dims f = ShapeOf(filter);
  const float* pixels = x.values<float>().data();
  const float* weights = filter.values<float>().data();
  const auto size = [&](size_t axis) {
    const int64_t padded = in[2 + axis] + o.paddings[2 * axis] + o.paddings[2 * axis + 1];
    return (padded - (f[2 + axis] - 1) * o.dilations[axis] - 1) / o.strides[axis] + 1;
  };
  return Tabulate({in[0], f[0], size(0), size(1)}, [&](const Dims& at) {
    double sum = 0;
    for (int64_t tap = 0; tap < f[2] * f[3]; ++tap) {
      const int64_t row = at[2] * o.strides[0] - o.paddings[0] + tap / f[3] * o.dilations[0];
      const int64_t column = at[3] * o.strides[1] - o.paddings[2] + tap % f[3] * o.dilations[1];
      if (row < 0 || row >= in[2] || column < 0 || column >= in[3]) continue;
      for (int64_t k = 0; k < f[1]; ++k) {
        const int64_t plane = at[0] * in[1] + at[1] / (f[0] / o.groups) * f[1] + k;
        sum += double{pixels[(plane * in[2] + row) * in[3] + column]} *
               weights[(at[1] * f[1] + k) * f[2] * f[3] + tap];
      }
    }
    return sum;
  });
}

Tensor PlainConv2dTranspose(const Tensor& x, const Tensor& filter,
                            const ops::Conv2dTransposeOptions& o) {
  const Dims in = ShapeOf(x);
  const Dims f = ShapeOf(filter);
  const int64_t inputs = in[1] / o.groups;
  const auto size = [&](size_t axis) {
    return (in[2 + axis] - 1) * o.strides[axis] + (f[2 + axis] - 1) * o.dilations[axis] + 1 -
           o.paddings[2 * axis] - o.paddings[2 * axis + 1];
  };
  return Tabulate({in[0], f[1] * o.groups, size(0), size(1)}, [&](const Dims& at) {
    double sum = 0;
    for (int64_t tap = 0; tap < f[2] * f[3]; ++tap) {
      const int64_t down = at[2] + o.paddings[0] - tap / f[3] * o.dilations[0];
      const int64_t across = at[3] + o.paddings[2] - tap % f[3] * o.dilations[1];
      if (down < 0 || down % o.strides[0] != 0 || down / o.strides[0] >= in[2]) continue;
      if (across < 0 || across % o.strides[1] != 0 || across / o.strides[1] >= in[3]) continue;
      for (int64_t k = 0; k < inputs; ++k) {
        const int64_t channel = at[1] / f[1] * inputs + k;
        sum += At(x, {at[0], channel, down / o.strides[0], across / o.strides[1]}) *
               At(filter, {channel, at[1] % f[1], tap / f[3], tap % f[3]});
      }
    }
    return sum;
  });
}

Tensor PlainMatmul(const Tensor& x, const Tensor& y, const ops::MatmulOptions& o) {
  const Dims a = ShapeOf(x);
  const Dims b = ShapeOf(y);
  return Tabulate({std::max(a[0], b[0]), a[o.transpose_x ? 2 : 1], b[o.transpose_y ? 1 : 2]},
                  [&](const Dims& at) {
                    double sum = 0;
                    for (int64_t k = 0; k < a[o.transpose_x ? 1 : 2]; ++k) {
                      sum += At(x, o.transpose_x ? Dims{at[0], k, at[1]} : Dims{at[0], at[1], k}) *
                             At(y, o.transpose_y ? Dims{at[0], at[2], k} : Dims{at[0], k, at[2]});
                    }
                    return sum;
                  });
}

}  // namespace skiff::testing
