#include <algorithm>
#include <array>
#include <vector>

#include "core/backends/cpu/convolution/algorithm.h"
#include "core/backends/cpu/gemm/gemm.h"
#include "core/backends/cpu/movement/copy_block.h"

namespace skiff {
namespace {

// An input row times one row of the filter gives what each input pixel adds to `kernel width`
// output pixels. Each output row gathers the products that reach it, so rows are independent.
class TransposedConv : public ConvAlgorithm {
 public:
  absl::Status Pack(const Conv2dTransposeNhwcArgs& args) {
    const int64_t inputs = args.filter.dim(0) / args.groups;
    const int64_t outputs = args.filter.dim(1);
    const int64_t height = args.filter.dim(2);
    const int64_t width = args.filter.dim(3);
    const int64_t columns = width * outputs;
    SKIFF_ASSIGN_OR_RETURN(weights_,
                           PackedMatrices::Allocate(args.groups * height, inputs, columns));
    bias_.resize(args.groups * outputs);
    if (args.bias != nullptr) std::copy_n(args.bias->data<float>(), bias_.size(), bias_.begin());
    tiles_output_ = TilesOutput(args);

    std::vector<float> matrix(inputs * columns);
    std::vector<float> biases(columns);
    for (int64_t index = 0; index < weights_.count(); ++index) {
      const int64_t group = index / height;
      for (int64_t c = 0; c < columns; ++c) {
        const int64_t channel = group * outputs + c % outputs;
        const float gain = args.gain != nullptr ? args.gain->data<float>()[channel] : 1;
        biases[c] = tiles_output_ ? bias_[channel] : 0;
        for (int64_t k = 0; k < inputs; ++k) {
          const int64_t plane = (group * inputs + k) * outputs + c % outputs;
          matrix[k * columns + c] =
              gain *
              args.filter.data<float>()[(plane * height + index % height) * width + c / outputs];
        }
      }
      weights_.Pack(index, {.data = matrix.data(),
                            .depth_stride = columns,
                            .column_stride = 1,
                            .bias = biases.data()});
    }
    return absl::OkStatus();
  }

  std::string layout() const override { return "filter rows, " + weights_.DescribeLayout(); }
  int64_t byte_size() const override { return weights_.byte_size(); }

  absl::Status Run(CpuContext& context, const ConvGeometry& g, const float* x,
                   const FusedOutput& out) const override {
    const int64_t columns = weights_.layout().columns;
    const int64_t in_row = g.columns.input * g.in_channels;
    const int64_t out_row = g.columns.output * g.out_channels;
    const int64_t lines = g.batch * g.rows.output;
    const int64_t cycles = in_row * columns * DivideRoundingUp(g.rows.kernel, g.rows.stride) / 8;
    if (tiles_output_) {
      context.ParallelFor(lines, cycles, [&](int64_t line) {
        MultiplyRows(x + line / g.rows.stride * in_row, g.columns.input, g.in_channels, weights_,
                     line % g.rows.stride, out.At(line * out_row), columns);
      });
      return absl::OkStatus();
    }
    SKIFF_ASSIGN_OR_RETURN(const auto products, context.ScratchPerThread<float>(
                                                    SaturatingProduct({g.columns.input, columns})));
    context.ParallelRanges(lines, cycles, [&](int64_t begin, int64_t end, int thread) {
      for (int64_t line = begin; line < end; ++line) {
        const FusedOutput row = out.At(line * out_row);
        GatherRow(g, x + line / g.rows.output * g.rows.input * in_row, line % g.rows.output,
                  products[thread], row.data);
        ApplyEpilogue(row.data, out_row, row);
      }
    });
    return absl::OkStatus();
  }

 private:
  void GatherRow(const ConvGeometry& g, const float* image, int64_t row, float* products,
                 float* sums) const {
    for (int64_t column = 0; column < g.columns.output; ++column) {
      std::ranges::copy(bias_, sums + column * g.out_channels);
    }
    const CpuEpilogue none;
    for (int64_t i = 0; i < g.rows.kernel; ++i) {
      const int64_t spread = row + g.rows.pad_before - i * g.rows.dilation;
      const int64_t source = spread / g.rows.stride;
      if (spread < 0 || spread % g.rows.stride != 0 || source >= g.rows.input) continue;
      for (int64_t group = 0; group < g.groups; ++group) {
        MultiplyRows(
            image + source * g.columns.input * g.in_channels + group * weights_.layout().depth,
            g.columns.input, g.in_channels, weights_, group * g.rows.kernel + i,
            {products, nullptr, &none}, weights_.layout().columns);
        Scatter(g, products, sums + group * (g.out_channels / g.groups));
      }
    }
  }

  static void Scatter(const ConvGeometry& g, const float* products, float* sums) {
    const int64_t outputs = g.out_channels / g.groups;
    for (int64_t source = 0; source < g.columns.input; ++source) {
      for (int64_t j = 0; j < g.columns.kernel; ++j, products += outputs) {
        const int64_t column = g.columns.start(source) + j * g.columns.dilation;
        if (column < 0 || column >= g.columns.output) continue;
        float* pixel = sums + column * g.out_channels;
        for (int64_t c = 0; c < outputs; ++c) pixel[c] += products[c];
      }
    }
  }

  // For each group, one matrix for each row of the filter.
  PackedMatrices weights_;
  std::vector<float> bias_;
  // If TilesOutput holds, the products are the results themselves, and so carry the bias.
  bool tiles_output_ = false;
};

// For a filter that tiles the output, and has so few weights for an input channel that they fit one
// vector, as in a network's last layer. One product then gives all of an input pixel's results.
class NarrowTransposedConv : public ConvAlgorithm {
 public:
  static constexpr int64_t kColumns = 8;

  absl::Status Pack(const Conv2dTransposeNhwcArgs& args) {
    const int64_t inputs = args.filter.dim(0);
    const int64_t outputs = args.filter.dim(1);
    const int64_t taps = args.filter.dim(2) * args.filter.dim(3);
    std::vector<float> matrix(inputs * kColumns);
    std::array<float, kColumns> gains = {};
    std::array<float, kColumns> biases = {};
    for (int64_t c = 0; c < taps * outputs; ++c) {
      gains[c] = args.gain != nullptr ? args.gain->data<float>()[c % outputs] : 1;
      biases[c] = args.bias != nullptr ? args.bias->data<float>()[c % outputs] : 0;
      for (int64_t k = 0; k < inputs; ++k) {
        matrix[k * kColumns + c] =
            args.filter.data<float>()[(k * outputs + c % outputs) * taps + c / outputs];
      }
    }
    SKIFF_ASSIGN_OR_RETURN(weights_, PackedMatrices::Allocate(1, inputs, kColumns));
    weights_.Pack(0, {.data = matrix.data(),
                      .depth_stride = kColumns,
                      .column_stride = 1,
                      .gain = gains.data(),
                      .bias = biases.data()});
    return absl::OkStatus();
  }

  std::string layout() const override { return "whole filters, " + weights_.DescribeLayout(); }
  int64_t byte_size() const override { return weights_.byte_size(); }

  absl::Status Run(CpuContext& context, const ConvGeometry& g, const float* x,
                   const FusedOutput& out) const override {
    const int64_t width = g.columns.input;
    const int64_t piece = g.columns.kernel * g.out_channels;
    const int64_t results = g.rows.kernel * width * piece;
    const CpuEpilogue none;
    context.ParallelFor(g.batch * g.rows.input, width * g.in_channels, [&](int64_t line) {
      const FusedOutput rows = out.At(line * results);
      std::array<float, kMostBlockRows * kColumns> products;
      for (int64_t first = 0; first < width; first += kMostBlockRows) {
        const int64_t count = std::min(kMostBlockRows, width - first);
        MultiplyRows(x + (line * width + first) * g.in_channels, count, g.in_channels, weights_, 0,
                     {products.data(), nullptr, &none}, kColumns);
        for (int64_t i = 0; i < g.rows.kernel; ++i) {
          CopyFloats(piece, count, products.data() + i * piece, {1, kColumns},
                     rows.data + (i * width + first) * piece, {1, piece});
        }
      }
      ApplyEpilogue(rows.data, results, rows);
    });
    return absl::OkStatus();
  }

 private:
  PackedMatrices weights_;
};

template <class Algorithm>
ConvResult PackAs(const Conv2dTransposeNhwcArgs& args) {
  auto algorithm = std::make_unique<Algorithm>();
  SKIFF_RETURN_IF_ERROR(algorithm->Pack(args));
  return algorithm;
}

}  // namespace

bool TilesOutput(const Conv2dTransposeNhwcArgs& args) {
  const auto all_are = [](IntList list, int64_t value) {
    return std::ranges::count(list, value) == std::ssize(list);
  };
  return args.groups == 1 && args.strides == IntList(args.filter.shape()).subspan(2) &&
         all_are(args.dilations, 1) && all_are(args.paddings, 0) &&
         all_are(args.output_padding, 0) && args.output_size.empty() &&
         args.padding_algorithm != PaddingAlgorithm::kSame;
}

ConvResult PackTransposed(const Conv2dTransposeNhwcArgs& args) {
  const bool is_narrow =
      ElementCount(IntList(args.filter.shape()).subspan(1)) <= NarrowTransposedConv::kColumns;
  return is_narrow && TilesOutput(args) ? PackAs<NarrowTransposedConv>(args)
                                        : PackAs<TransposedConv>(args);
}

}  // namespace skiff
