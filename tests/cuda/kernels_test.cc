// Holds each CUDA kernel against the CPU's: as a host check, and on a GPU where there is one.
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/backends/cuda/kernel_table.h"
#include "skiff/inspect.h"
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
    std::string trace = absl::StrJoin(script, "; ");
    for (const NamedTensors* tensors : {&inputs, &weights}) {
      for (const auto& [name, tensor] : *tensors)
        absl::StrAppend(&trace, "\n", name, ": [", absl::StrJoin(tensor.shape(), ", "), "]");
    }
    SCOPED_TRACE(trace);
    const Outputs wanted = ScriptedModel(script, inputs, weights).Run(InputsOf(inputs));
    const Model model =
        ScriptedModel(script, inputs, weights, {.device = device_, .precision = precision_});
    const Outputs got = model.Run(InputsOf(inputs));
    for (size_t i = 0; i < wanted.size(); ++i)
      EXPECT_TRUE(IsNear(got[i], wanted[i], 1e-4)) << "output " << i;
    for (const PlanStep& step : PlanOf(model))
      EXPECT_TRUE(step.device == device_ || step.kernel == "view") << step.kernel;
  }
  void Check(const std::string& call, const NamedTensors& inputs,
             const NamedTensors& weights = {}) {
    Check(std::vector{"out = " + call}, inputs, weights);
  }

  static Tensor As(DataType dtype, const Dims& shape) {
    return ops::Cast(
        ops::Scale(Random(shape), {.scale = 5, .bias = dtype == DataType::kUint8 ? 5 : 0}), dtype);
  }

  // Every precision holds these, and their sums, exactly.
  static Tensor Whole(const Dims& shape) {
    return ops::Round(ops::Scale(Random(shape), {.scale = 3}));
  }

  Precision precision_ = Precision::kFloat32;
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
      for (auto& [name, input] : inputs) input = As(input.dtype(), {name == "y" ? 1 : 3, 36});
      if (dtype == DataType::kFloat32) Check(call + ")", inputs);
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
    Check({"out1 = concat([y, y], axis = -1)",
           "out2 = slice(y, axes = [1], starts = [8], ends = [24])",
           "out3 = slice(y, axes = [1], starts = [2], ends = [18])"},
          {{"y", As(dtype, {3, 32})}});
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
  for (const char* end :
       {"relu(sum)", "hardswish(sum)", "hardsigmoid(sum)", "leaky_relu(sum, negative_slope = 0.3)",
        "gelu(scale(sum, scale = 2))", "sin(sum)"}) {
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

TEST_P(CudaKernels, ProductsAtEveryPrecision) {
  // Each is rows, depth and columns. With `fast`, the last is in float16.
  const std::array<int64_t, 3> sizes[] = {{1, 1, 1}, {33, 7, 5}, {70, 36, 52}, {513, 515, 514}};
  for (const Precision precision : {Precision::kFloat32, Precision::kTf32, Precision::kFast}) {
    precision_ = precision;
    for (const auto& [rows, depth, columns] : sizes) {
      Check(
          "relu(add(add(multiply(matmul(x, w), gain), bias), residual))",
          {{"x", Whole({rows, depth})}, {"residual", Whole({rows, columns})}},
          {{"w", Whole({depth, columns})}, {"gain", Whole({columns})}, {"bias", Whole({columns})}});
    }
  }
  Check("conv2d(x, w, paddings = [1, 1])", {{"x", Whole({1, 48, 24, 24})}},
        {{"w", Whole({512, 48, 3, 4})}});
}

TEST_P(CudaKernels, FastKeepsTheRangeOfFloat32) {
  precision_ = Precision::kFast;
  const auto powers = [](const Dims& shape, double most) {
    return ops::ElementwisePow(Tensor::Of({2.0F}, {}),
                               ops::Round(ops::Scale(Random(shape), {.scale = most})));
  };
  Tensor x = ops::Multiply(ops::Abs(Whole({512, 512})), powers({512, 1}, 60));
  x.mutable_values<float>()[3] = NAN;
  x.mutable_values<float>()[600] = INFINITY;
  const int64_t before = HostCheckCounts().float16_products;
  // The logarithm makes the comparison one of ratios.
  Check("log(matmul(x, w))", {{"x", x}},
        {{"w", ops::Multiply(ops::Abs(Whole({512, 512})), powers({512}, 50))}});
  EXPECT_EQ(HostCheckCounts().float16_products - before, GetParam() ? 0 : 1);
}

TEST_P(CudaKernels, FastIsWithinAThousandth) {
  for (const int64_t side : {100, 512}) {
    const NamedTensors inputs = {{"x", Random({side, side})}};
    const NamedTensors weights = {{"w", Random({side, side})}};
    const auto product = [&](const LoadOptions& options) {
      return ScriptedModel({"out = matmul(x, w)"}, inputs, weights, options)
          .Run(InputsOf(inputs))[0];
    };
    const auto length = [](const Tensor& x) {
      return std::sqrt(ops::Sum(ops::Square(x)).ToVector<float>()[0]);
    };
    const Tensor wanted = product({});
    const Tensor got = product({.device = device_, .precision = Precision::kFast});
    EXPECT_LT(length(ops::Subtract(got, wanted)), 1e-3 * length(wanted));
  }
}

TEST_P(CudaKernels, ConvolutionOfMorePatchesThanAreHeldAtOnce) {
  Check("conv2d(x, w, paddings = [3, 3], groups = 2)", {{"x", Random({1, 4, 300, 290})}},
        {{"w", Random({2, 2, 7, 7})}});
}

TEST_P(CudaKernels, ConvolutionsOfChannelsInFours) {
  for (const char* window :
       {"strides = [1, 2], paddings = [2, 1]", "dilations = [1, 2], paddings = [0, 4]"}) {
    for (const int groups : {1, 2, 8}) {
      Check(absl::StrCat("relu6(conv2d(x, w, groups = ", groups, ", ", window, "))"),
            {{"x", Random({2, 8, 13, 14})}}, {{"w", Random({8, 8 / groups, 3, 5})}});
    }
  }
}

TEST_P(CudaKernels, ConvolutionsWithFiltersThatAreInputs) {
  for (const int groups : {1, 8}) {
    Check(absl::StrCat("conv2d(x, w, groups = ", groups, ")"),
          {{"x", Random({2, 8, 6, 7})}, {"w", Random({8, 8 / groups, 3, 3})}});
  }
}

TEST_P(CudaKernels, Attention) {
  for (const int depth : {15, 32}) {
    const NamedTensors heads = {{"q", Random({2, 37, 3, depth})},
                                {"k", Random({2, 20, 3, depth})},
                                {"v", Random({2, 20, 3, depth})},
                                {"mask", Random({2, 1, 1, 20})}};
    Check("attention_fused(q, k, v, mask, scale = 0.3, transpose_k = true, heads_inside = true)",
          heads);
  }
  Check("attention_fused(q, k, v, mask)", {{"q", Random({1, 8})},
                                           {"k", Random({3, 8, 700})},
                                           {"v", Random({2, 1, 700, 5})},
                                           {"mask", Random({6, 700})}});
  Check("attention_fused(q, k, v)",
        {{"q", Random({4, 8})}, {"k", Random({8, 0})}, {"v", Random({0, 5})}});
}

TEST_P(CudaKernels, Indexing) {
  const Tensor index = Tensor::Of<int64_t>({2, -1, 0, 2, 2, 1, 0, -3, 1, 1, 2, 2}, {2, 3, 2});
  for (const DataType dtype : {DataType::kInt32, DataType::kInt64, DataType::kFloat32}) {
    const NamedTensors inputs = {
        {"x", As(dtype, {3, 3, 4})}, {"index", index}, {"values", As(dtype, {2, 4, 3})}};
    Check({"out1 = gather_nd(x, index)", "out2 = take_along_axis(x, index, axis = 1)",
           "out3 = one_hot(abs(index), num_classes = 5)",
           "out4 = set_value(x, values, axes = [0, 1, 2], starts = [0, 0, 0], ends = [0, 0, 0], "
           "steps = [1, 1, 1])"},
          inputs);
    for (const char* reduce : {"assign", "add", "mul", "mean", "amax", "amin"}) {
      for (const char* self : {"true", "false"}) {
        Check(absl::StrCat("put_along_axis(x, index, values, axis = 1, reduce = '", reduce,
                           "', include_self = ", self, ")"),
              inputs);
      }
    }
    Check("set_value(x, y, axes = [2], starts = [3], ends = [0], steps = [-2])",
          {{"x", As(dtype, {3, 3, 4})}, {"y", As(dtype, {3, 1})}});
  }
  const NamedTensors inputs = {{"index", index}, {"x", Random({3, 2, 4})}};
  for (const char* call : {"out = gather_nd(x, index)", "out = take_along_axis(x, index, axis = 1)",
                           "out = one_hot(index, num_classes = 2)"}) {
    const Model model = ScriptedModel({call}, inputs, {}, {.device = device_});
    EXPECT_TRUE(Fails([&] { model.Run(InputsOf(inputs)); }, ErrorCode::kInvalidArgument,
                      {"out of range for an axis of size 2"}))
        << call;
  }
}

TEST_P(CudaKernels, Borders) {
  for (const DataType dtype : {DataType::kUint8, DataType::kFloat32, DataType::kInt64}) {
    const NamedTensors inputs = {{"x", As(dtype, {2, 2, 3, 4, 5})}};
    for (const char* mode : {"constant", "reflect", "replicate", "circular"}) {
      const std::string end = absl::StrCat("pad_value = 7, mode = '", mode, "')");
      Check({"out1 = pad(x, paddings = [1, 0, 0, 0, 2, 1, 0, 0, 3, 4], " + end,
             "out2 = pad3d(x, paddings = [1, 2, 3, 0, 0, 1], " + end},
            inputs);
    }
    Check({"out1 = tril(x, diagonal = -1)", "out2 = triu(x, diagonal = 2)", "out3 = tril(x)"},
          inputs);
  }
}

TEST_P(CudaKernels, Searching) {
  for (const DataType dtype : {DataType::kInt32, DataType::kInt64, DataType::kFloat32}) {
    for (const Dims& shape : {Dims{2, 5, 3}, Dims{1, 3, 1500}}) {
      // There are many ties.
      const NamedTensors inputs = {{"x", ops::Cast(Whole(shape), dtype)}};
      Check({"out1 = argmax(x)", "out2 = argmin(x, axis = 1, dtype = 'int32')",
             "out3 = argmax(x, flatten = true)", "out4, out5 = topk(x, k = 2, axis = 1)",
             "out6, out7 = topk(x, k = 3, largest = false)",
             "out8, out9 = argsort(x, descending = true)", "out10 = cumsum(x, axis = 1)",
             "out11 = cumsum(x, exclusive = true, reverse = true)", "out12 = max(x, axis = [0, 2])",
             "out13 = min(x, axis = [1])", "out14 = all(greater_than(x, -3), axis = [2])",
             "out15 = any(greater_than(x, 2))"},
            inputs);
    }
  }
  Check({"out1 = argmax(x)", "out2 = argmin(x)", "out3, out4 = argsort(x)"},
        {{"x", Tensor::Of<float>({NAN, 1, 3, 2, 1, NAN, 3, -INFINITY, 2, 2, NAN, 2}, {3, 4})}});
}

TEST_P(CudaKernels, Sampling) {
  for (const char* mode : {"bilinear", "nearest"}) {
    for (const char* padding : {"zeros", "border", "reflection"}) {
      for (const int axes : {2, 3}) {
        Check(absl::StrCat("grid_sample(x, scale(grid, scale = 1.5), mode = '", mode,
                           "', padding_mode = '", padding, "', align_corners = ", axes - 2, ")"),
              {{"x", Random(axes == 2 ? Dims{2, 3, 5, 6} : Dims{2, 3, 4, 5, 6})},
               {"grid", Random(axes == 2 ? Dims{2, 7, 4, 2} : Dims{2, 2, 7, 4, 3})}});
      }
    }
  }
  for (const char* mode : {"nearest", "linear", "cubic"}) {
    Check(absl::StrCat("resample(x, sizes = sizes, mode = '", mode, "')"),
          {{"x", Random({2, 3, 9, 7})}}, {{"sizes", Tensor::Of<int64_t>({2, 3, 4, 15}, {4})}});
  }
}

TEST_P(CudaKernels, InPlace) {
  Check({"y = tril(cumsum(layer_norm(softmax_strict(softmax(sin(x))), begin_norm_axis = 1)))",
         "y = set_value(y, v, axes = [0], starts = [1], ends = [2], steps = [1])",
         "y = put_along_axis(y, index, reshape(v, shape = [1, 1]), axis = 0, reduce = 'add')",
         "kept = cos(y)", "out = add(multiply(exp(flatten(kept)), 2), flatten(kept))"},
        {{"x", ops::Scale(Random({3, 8}), {.scale = 3})},
         {"v", Random({1})},
         {"index", Tensor::Of<int64_t>({2}, {1, 1})}});
}

TEST_P(CudaKernels, YoloBox) {
  for (const int iou_aware : {0, 1}) {
    Check(std::vector{absl::StrCat(
              "out1, out2 = yolo_box(x, sizes, anchors = [10, 13, 60, 90], class_num = 3, "
              "conf_thresh = 0.45, scale_x_y = 1.1, clip_bbox = ",
              1 - iou_aware, ", iou_aware = ", iou_aware, ")")},
          {{"x", Random({2, 16 + 2 * iou_aware, 3, 5})},
           {"sizes", Tensor::Of<int32_t>({96, 160, 300, 200}, {2, 2})}});
  }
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
    for (const char* format : {"NCHW", "NHWC"}) {
      for (const Dims& shape : {Dims{2, 5, 9, 7}, Dims{2, 8, 9, 8}})
        Check(absl::StrCat(call, ", data_format = '", format, "')"), {{"x", Random(shape)}});
    }
  }
}

TEST_P(CudaKernels, Lines) {
  for (const Dims& shape :
       {Dims{2, 3, 5}, Dims{2, 1, 3001}, Dims{2, 700, 3}, Dims{2, 70, 8}, Dims{1, 2, 20000}}) {
    const NamedTensors inputs = {{"x", ops::Scale(Random(shape), {.scale = 0.1, .bias = 1})}};
    for (const char* op : {"sum", "mean", "max", "min"}) {
      for (const char* axes : {"[]", "[1]", "[0, 2]"})
        Check(absl::StrCat(op, "(x, axis = ", axes, ")"), inputs);
    }
    Check({"out1 = prod(x, axis = [0])", "out2 = softmax(x)", "out3 = softmax(x, axis = 1)",
           "out4 = layer_norm(x)", "out5 = softmax_strict(x)"},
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
  for (const char* call : {"relu(matmul(x, w))", "relu6(matmul(x, w))", "hardswish(matmul(x, w))",
                           "scale(relu(matmul(x, w)), scale = -2, bias = 1)",
                           "pool2d(x, kernel_size = [2, 3])", "softmax(x)", "softmax(x, axis = 2)",
                           "softmax_strict(x)", "log(softmax(scale(x, scale = 100)))"}) {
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
