#include "core/backends/cpu/elementwise/regions.h"

#include <algorithm>

#include "core/backends/common/blocked_loop.h"
#include "core/backends/cpu/movement/copy_block.h"

namespace skiff {
namespace {

class RowOverRegions : public RegionKernel {
 public:
  struct Input {
    bool is_one_pixel;
    // The strides of an input that has one pixel: 0 on an axis that is broadcast.
    int64_t image_stride = 0;
    int64_t channel_stride = 0;
  };

  explicit RowOverRegions(Row row) : row_(row) {}

  Access access(size_t input) const override {
    return inputs[input].is_one_pixel ? Access::kWhole : Access::kExact;
  }

  absl::Status Run(CpuContext& context, int64_t image, absl::Span<const Piece> pieces,
                   const Piece& out) const override {
    constexpr int64_t kSpreadFloats = 512;
    const int64_t pixels = out.region.pixels();
    const int64_t step = std::ranges::any_of(inputs, &Input::is_one_pixel)
                             ? std::min(pixels, DivideRoundingUp(kSpreadFloats, out.channels))
                             : pixels;
    absl::InlinedVector<const void*, 4> from(inputs.size());
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (!inputs[i].is_one_pixel) continue;
      SKIFF_ASSIGN_OR_RETURN(float* spread, context.Scratch<float>(step * out.channels));
      CopyFloats(step, out.channels, pieces[i].data + image * inputs[i].image_stride,
                 {0, inputs[i].channel_stride}, spread, {out.channels, 1});
      from[i] = spread;
    }
    for (int64_t pixel = 0; pixel < pixels; pixel += step) {
      for (size_t i = 0; i < inputs.size(); ++i) {
        if (!inputs[i].is_one_pixel) from[i] = pieces[i].data + pixel * out.channels;
      }
      row_(from.data(), out.data + pixel * out.channels,
           std::min(step, pixels - pixel) * out.channels, attrs.data());
    }
    return absl::OkStatus();
  }

  absl::InlinedVector<Input, 3> inputs;
  absl::InlinedVector<Scalar, 4> attrs;

 private:
  Row row_;
};

}  // namespace

RegionResult ElementwiseRegions(Row row, const OpCall& call) {
  const Shape& shape = call.outputs[0][0].shape();
  auto kernel = std::make_unique<RowOverRegions>(row);
  for (const TensorList list : call.inputs) {
    const TensorView& input = list[0];
    if (input.dtype() != DataType::kFloat32) return nullptr;
    const Shape strides = BroadcastStrides(input.shape(), shape);
    if (input.shape() == shape) {
      kernel->inputs.push_back({false});
    } else if (strides[1] == 0 && strides[2] == 0) {
      kernel->inputs.push_back({true, strides[0], strides[3]});
    } else {
      return nullptr;
    }
  }
  for (const Argument& attr : call.attrs) kernel->attrs.push_back(FormulaValue(attr));
  return kernel;
}

}  // namespace skiff
