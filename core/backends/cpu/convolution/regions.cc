// A region of a convolution's result is the convolution of a smaller image, with other padding.
#include <algorithm>

#include "core/backends/common/region_kernel.h"
#include "core/backends/cpu/convolution/algorithm.h"

namespace skiff {
namespace {

class ConvRegions : public RegionKernel {
 public:
  ConvRegions(const ConvAlgorithm& algorithm, const ConvGeometry& geometry, bool is_transposed,
              size_t residual)
      : algorithm_(algorithm), g_(geometry), is_transposed_(is_transposed), residual_(residual) {
    granule = is_transposed ? geometry.rows.stride : algorithm.granule();
    fixed_bytes = algorithm.fixed_bytes();
  }

  Access access(size_t input) const override {
    if (input == 0) return is_transposed_ ? Access::kExact : Access::kAround;
    return input == residual_ ? Access::kExact : Access::kWhole;
  }

  Region Needs(size_t input, const Region& out) const override {
    return input == 0 ? Region{Under(g_.rows, out.rows), Under(g_.columns, out.columns)} : out;
  }

  absl::Status Run(CpuContext& context, int64_t /*image*/, absl::Span<const Piece> inputs,
                   const Piece& out) const override {
    ConvGeometry g = g_;
    g.batch = 1;
    Crop(g.rows, inputs[0].region.rows, out.region.rows);
    Crop(g.columns, inputs[0].region.columns, out.region.columns);
    const float* residual = residual_ > 0 ? inputs[residual_].data : nullptr;
    return algorithm_.Run(context, g, inputs[0].data, {out.data, residual, &algorithm_.epilogue});
  }

 private:
  Interval Under(const Window& window, Interval out) const {
    if (is_transposed_) {
      return {out.begin / window.stride, DivideRoundingUp(out.end, window.stride)};
    }
    return {std::max<int64_t>(window.start(out.begin), 0),
            std::min(window.start(out.end - 1) + window.extent(), window.input)};
  }

  void Crop(Window& window, Interval in, Interval out) const {
    if (!is_transposed_) window.pad_before = in.begin - window.start(out.begin);
    window.input = in.size();
    window.output = out.size();
  }

  const ConvAlgorithm& algorithm_;
  ConvGeometry g_;
  bool is_transposed_;
  // The residual's position among the inputs, or 0 if there is none.
  size_t residual_;
};

bool Suits(const Conv2dNhwcArgs& /*args*/, const ConvGeometry& g) {
  return std::ranges::all_of(std::array{g.rows, g.columns}, [](const Window& window) {
    return window.input > 0 && std::max(window.pad_before, window.pad_after) < window.extent();
  });
}

bool Suits(const Conv2dTransposeNhwcArgs& args, const ConvGeometry& g) {
  return TilesOutput(args) && g.rows.stride == g.columns.stride;
}

template <class Args>
RegionResult Regions(const Args& args) {
  const absl::StatusOr<ConvGeometry> g = GeometryOf(args);
  // Weights of another layout give no regions, so the op runs whole and reports them.
  const auto* algorithm = PackedAs<ConvAlgorithm>(args.packed).value_or(nullptr);
  if (algorithm == nullptr || !g.ok() || !Suits(args, *g)) return nullptr;
  size_t residual = 0;
  if (args.residual != nullptr) {
    if (args.residual->shape() != g->result_shape()) return nullptr;
    residual = 2 + (args.gain != nullptr) + (args.bias != nullptr);
  }
  return std::make_unique<ConvRegions>(*algorithm, *g,
                                       std::is_same_v<Args, Conv2dTransposeNhwcArgs>, residual);
}

}  // namespace

RegionResult Conv2dNhwcRegionsCpu(const Conv2dNhwcArgs& args) { return Regions(args); }

RegionResult Conv2dTransposeNhwcRegionsCpu(const Conv2dTransposeNhwcArgs& args) {
  return Regions(args);
}

}  // namespace skiff
