// Holds each CUDA kernel against the CPU's: as a host check, and on a GPU where there is one.
#include <cmath>

#include "absl/strings/str_cat.h"
#include "core/backends/cuda/kernel_table.h"
#include "tests/cuda/on_each_gpu.h"
#include "tests/support/scripted_model.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

class CudaKernels : public OnEachGpu {
 protected:
  // Runs a script both ways. No op that computes may fall back to the CPU.
  void Check(const std::vector<std::string>& script, const NamedTensors& inputs,
             const NamedTensors& weights = {}) {
    SCOPED_TRACE(script.back());
    const Outputs wanted = ScriptedModel(script, inputs, weights).Run(InputsOf(inputs));
    const Model model = ScriptedModel(script, inputs, weights, {.device = device_});
    const Outputs got = model.Run(InputsOf(inputs));
    for (size_t i = 0; i < wanted.size(); ++i)
      EXPECT_TRUE(IsNear(got[i], wanted[i], 1e-4)) << "output " << i;
    std::vector<OpTime> profile;
    model.Run(InputsOf(inputs), {.profile = &profile});
    for (const OpTime& op : profile) EXPECT_EQ(op.device, device_) << op.op << " on " << op.shapes;
  }
  void Check(const std::string& call, const NamedTensors& inputs,
             const NamedTensors& weights = {}) {
    Check(std::vector{"out = " + call}, inputs, weights);
  }

  static Tensor As(DataType dtype, const Dims& shape) {
    return ops::Cast(
        ops::Scale(Random(shape), {.scale = 5, .bias = dtype == DataType::kUint8 ? 5 : 0}), dtype);
  }
};

TEST_P(CudaKernels, EveryFormulaInEveryDataType) {
  int checked = 0;
  for (const CudaKernelEntry& kernel : skiff::CudaKernels()) {
    for (int i = 0; kernel.formula != kAbsent && i < kDataTypeCount; ++i) {
      const auto dtype = static_cast<DataType>(i);
      if (!kernel.dtypes.contains(dtype)) continue;
      NamedTensors inputs;
      std::string call = absl::StrCat(kernel.op->name, "(");
      for (const OperandSpec& input : kernel.op->inputs) {
        const Dims shape = inputs.empty() ? Dims{3, 1, 37} : Dims{5, 1};
        absl::StrAppend(&call, inputs.empty() ? "" : ", ", input.name);
        inputs[std::string(input.name)] =
            As(input.type_var == kAbsent ? DataType::kBool : dtype, shape);
      }
      for (const AttrSpec& attr : kernel.op->attrs) {
        if (attr.required() || attr.kind == AttrKind::kScalar)
          absl::StrAppend(&call, ", ", attr.name, " = ", call.size() % 3 + 2);
      }
      Check(call + ")", inputs);
      ++checked;
    }
  }
  EXPECT_GT(checked, 150);
}

TEST_P(CudaKernels, Cast) {
  using enum DataType;
  for (const DataType from : {kBool, kUint8, kInt32, kInt64, kFloat32}) {
    for (const DataType to : {kBool, kUint8, kInt32, kInt64, kFloat32})
      Check(absl::StrCat("cast(x, dtype = '", to, "')"), {{"x", As(from, {3, 37})}});
  }
}

TEST_P(CudaKernels, Movement) {
  for (const DataType dtype :
       {DataType::kUint8, DataType::kFloat16, DataType::kFloat32, DataType::kInt64}) {
    const NamedTensors inputs = {{"x", As(dtype, {4, 1, 6, 7})},
                                 {"y", As(dtype, {4, 3, 6, 7})},
                                 {"none", As(dtype, {4, 0, 6, 7})}};
    Check({"out1 = transpose(y, perm = [2, 0, -1, 1])", "out2 = concat([x, y, x], axis = 1)",
           "out3 = stack([y, y], axis = -1)", "out4, out5 = split(y, sections = [2, -1], axis = 3)",
           "out6, out7 = split_with_num(y, num = 2, axis = 2)",
           "out8, out9, out10 = unstack(y, num = 3, axis = 1)",
           "out11 = slice(y, axes = [1, 3], starts = [1, -4], ends = [2, 9], decrease_axis = [1])",
           "out12 = strided_slice(y, axes = [2], starts = [5], ends = [0], strides = [-2])",
           "out13 = flip(y, axis = [0, 3])", "out14 = tile(x, repeat_times = [2, 1, 3, 1, 2])",
           "out15 = expand(x, shape = [2, -1, 5, -1, -1])", "out16 = expand_as(x, y)"},
          {{"x", inputs.at("x")}, {"y", inputs.at("y")}});
    Check("concat([x, empty, x], axis = 1)", {{"x", inputs.at("x")}, {"empty", inputs.at("none")}});
  }
  Check({"out1 = full_like(x, value = 2.5)",
         "out2 = full_batch_size_like(x, shape = [-1, 5], value = -1)",
         "out3 = full(shape = [2000, 1000], value = 3)"},
        {{"x", Random({3, 4})}});
}

TEST_P(CudaKernels, Gather) {
  const Tensor rows = Tensor::Of<int64_t>({4, 0, 2, 2}, {2, 2});
  Check("embedding(rows, table, padding_idx = 2)", {{"rows", rows}}, {{"table", Random({5, 9})}});
  Check("gather(x, index, axis = 1)",
        {{"x", Random({3, 5, 4})}, {"index", Tensor::Of<int32_t>({-1, 3, 0}, {3})}});

  const Model model = ScriptedModel({"out = relu(embedding(rows, table))"}, {{"rows", rows}},
                                    {{"table", Random({4, 9})}}, {.device = device_});
  EXPECT_TRUE(Fails([&] { model.Run({rows}); }, ErrorCode::kInvalidArgument,
                    {"embedding on int64[2, 2]", "index 4 is out of range"}));
  EXPECT_EQ(ShapeOf(model.Run({Tensor::Of<int64_t>({3}, {1, 1})})[0]), Dims({1, 1, 9}));
}

TEST_P(CudaKernels, Matmul) {
  const std::pair<Dims, Dims> shapes[] = {
      {{5, 7}, {7, 3}},          {{2, 3, 5, 7}, {7, 4}}, {{2, 3, 5, 7}, {2, 3, 7, 4}},
      {{2, 1, 5, 7}, {3, 7, 4}}, {{5, 7}, {3, 7, 4}},    {{2, 3, 1, 7}, {2, 1, 7, 1}},
      {{5, 0}, {0, 3}},          {{7}, {2, 7, 3}},       {{2, 5, 7}, {7}}};
  for (const auto& [left, right] : shapes) {
    for (const int flags : {0, 1, 2, 3}) {
      const auto operand = [](Dims shape, bool transposed) {
        if (transposed && shape.size() > 1) std::swap(shape.end()[-1], shape.end()[-2]);
        return Random(shape);
      };
      Check(absl::StrCat("matmul(x, y, transpose_x = ", flags % 2, ", transpose_y = ", flags / 2,
                         ")"),
            {{"x", operand(left, flags % 2 == 1)}, {"y", operand(right, flags / 2 == 1)}});
    }
  }
}

TEST_P(CudaKernels, Epilogues) {
  const NamedTensors weights = {
      {"w", Random({7, 3})}, {"gain", Random({3})}, {"bias", Random({3})}};
  for (const char* end : {"relu(sum)", "hardswish(sum)", "hardsigmoid(sum)",
                          "leaky_relu(sum, negative_slope = 0.3)", "gelu(scale(sum, scale = 2))"}) {
    for (const Dims& residual : {Dims{5, 3}, Dims{3}, Dims{2, 5, 3}}) {
      Check(std::vector<std::string>{"sum = add(add(multiply(matmul(x, w), gain), bias), residual)",
                                     absl::StrCat("out = ", end)},
            {{"x", Random({5, 7})}, {"residual", Random(residual)}}, weights);
    }
  }
}

TEST_P(CudaKernels, Convolution) {
  const NamedTensors image = {{"x", Random({2, 6, 9, 11})}};
  for (const char* window :
       {"strides = [1, 1]", "strides = [2, 3], paddings = [1, 0, 2, 1]",
        "dilations = [2, 1], paddings = [2, 1]", "strides = [2, 2], padding_algorithm = 'SAME'"}) {
    for (const auto& [height, width] : {std::pair(1, 1), std::pair(3, 2)}) {
      for (const auto& [groups, outputs] :
           {std::pair(1, 5), std::pair(2, 4), std::pair(6, 6), std::pair(6, 12)}) {
        const std::string arguments = absl::StrCat("(x, w, groups = ", groups, ", ", window, ")");
        Check("conv2d" + arguments, image, {{"w", Random({outputs, 6 / groups, height, width})}});
        Check("conv2d_transpose" + arguments, image,
              {{"w", Random({6, outputs / groups, height, width})}});
      }
    }
  }
}

TEST_P(CudaKernels, ConvolutionOfMorePatchesThanAreHeldAtOnce) {
  Check("conv2d(x, w, paddings = [3, 3])", {{"x", Random({1, 4, 300, 290})}},
        {{"w", Random({1, 4, 7, 7})}});
}

TEST_P(CudaKernels, PoolingAndResizing) {
  for (const char* call :
       {"pool2d(x, kernel_size = [3, 2], strides = [2, 2], paddings = [1, 1], ceil_mode = true",
        "pool2d(x, kernel_size = [3, 3], pooling_type = 'avg', paddings = [1, 2]",
        "pool2d(x, kernel_size = [3, 3], pooling_type = 'avg', paddings = [1, 2], exclusive = "
        "false",
        "pool2d(x, kernel_size = [4, 3], pooling_type = 'avg', adaptive = true",
        "pool2d(x, kernel_size = [1, 1], pooling_type = 'avg', adaptive = true",
        "pool2d(x, kernel_size = [1, 1], global_pooling = true",
        "nearest_interp(x, scale = [2, 1.5]", "bilinear_interp(x, out_h = 13, out_w = 4",
        "bilinear_interp(x, scale = [2], align_corners = true"}) {
    for (const char* format : {"NCHW", "NHWC"})
      Check(absl::StrCat(call, ", data_format = '", format, "')"), {{"x", Random({2, 5, 9, 7})}});
  }
}

TEST_P(CudaKernels, Lines) {
  for (const Dims& shape : {Dims{2, 3, 5}, Dims{2, 1, 3001}, Dims{2, 700, 3}}) {
    const NamedTensors inputs = {{"x", ops::Scale(Random(shape), {.scale = 0.1, .bias = 1})}};
    for (const char* op : {"sum", "mean", "max", "min"}) {
      for (const char* axes : {"[]", "[1]", "[0, 2]"})
        Check(absl::StrCat(op, "(x, axis = ", axes, ")"), inputs);
    }
    Check({"out1 = prod(x, axis = [0])", "out2 = softmax(x)", "out3 = softmax(x, axis = 1)",
           "out4 = layer_norm(x)"},
          inputs);
    Check("layer_norm(x, scale, bias, begin_norm_axis = 2)", inputs,
          {{"scale", Random({shape[2]})}, {"bias", Random({shape[2]})}});
  }
  Check("max(x, axis = [1])",
        {{"x", Tensor::Of<float>({1, NAN, 3, 4, 5, -INFINITY, 0, 1}, {2, 4})}});
}

TEST_P(CudaKernels, NanAndInfinities) {
  Tensor x = Random({1, 2, 8, 9});
  const std::span<float> values = x.mutable_values<float>();
  values[0] = values[21] = values[35] = values[91] = NAN;
  values[48] = INFINITY;
  values[66] = -INFINITY;
  for (const char* call :
       {"relu(matmul(x, w))", "relu6(matmul(x, w))", "hardswish(matmul(x, w))",
        "scale(relu(matmul(x, w)), scale = -2, bias = 1)", "pool2d(x, kernel_size = [2, 3])",
        "softmax(x)", "softmax(x, axis = 2)", "log(softmax(scale(x, scale = 100)))"}) {
    Check(call, {{"x", x}}, {{"w", Random({9, 3})}});
  }
}

TEST_P(CudaKernels, Rnn) {
  for (const auto& [mode, gates] : {std::pair("LSTM", 4), std::pair("GRU", 3),
                                    std::pair("RNN_TANH", 1), std::pair("RNN_RELU", 1)}) {
    for (const int directions : {1, 2}) {
      NamedTensors weights;
      std::string matrices;
      std::string biases;
      for (int i = 0; i < 4 * directions; ++i) {
        const int features = i % 2 == 1 ? 5 : i < 2 * directions ? 7 : 5 * directions;
        weights[absl::StrCat("w", i)] = Random({5 * gates, features});
        weights[absl::StrCat("b", i)] = Random({5 * gates});
        absl::StrAppend(&matrices, i > 0 ? ", w" : "w", i);
        absl::StrAppend(&biases, ", b", i);
      }
      const NamedTensors inputs = {{"x", Random({6, 3, 7})},
                                   {"h", Random({2 * directions, 3, 5})},
                                   {"lengths", Tensor::Of<int64_t>({6, 2, 0}, {3})}};
      const std::string start =
          absl::StrCat("out, out_state = rnn(x, ", gates == 4 ? "[h, h]" : "[h]", ", [", matrices);
      const std::string end =
          absl::StrCat("hidden_size = 5, num_layers = 2, is_bidirec = ", directions - 1,
                       ", mode = '", mode, "')");
      Check(std::vector{absl::StrCat(start, biases, "], lengths, ", end)}, inputs, weights);
      Check(std::vector{absl::StrCat(start, "], ", end)}, inputs, weights);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(HostCheck, CudaKernels, ::testing::Values(false));
INSTANTIATE_TEST_SUITE_P(OnGpu, CudaKernels, ::testing::Values(true));

}  // namespace

}  // namespace skiff::testing
