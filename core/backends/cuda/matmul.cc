#include "core/backends/common/blocked_loop.h"
#include "core/backends/cuda/layer.h"
#include "core/backends/cuda/product.h"
#include "core/ops/shapes/epilogue.h"
#include "core/ops/shapes/linalg.h"
#include "generated/kernels/cuda_kernels.h"

namespace skiff {
namespace {

// The kernel is quickest with each column's terms together, so one matrix is transposed for it.
LayerInputs InputsOf(const MatmulFusedArgs& args) {
  const bool is_upright = args.y.rank() == 2 && !args.transpose_y;
  return {args.y, is_upright ? AxisSplit{1, args.y.dim(0), args.y.dim(1)} : AxisSplit{1, 1, 1},
          args.gain, args.bias};
}

Shape StridesOfMatrices(IntList batch, IntList whole, int64_t matrix_size) {
  Shape strides = BroadcastStrides(batch, whole);
  for (int64_t& stride : strides) stride *= matrix_size;
  return strides;
}

}  // namespace

PackResult MatmulFusedPackCuda(const Gpu& gpu, const MatmulFusedArgs& args) {
  return InputsOf(args).Pack(gpu);
}

absl::Status MatmulFusedCuda(CudaContext& context, const MatmulFusedArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const MatmulGeometry g, GeometryOf(args));
  const LayerInputs inputs = InputsOf(args);
  SKIFF_ASSIGN_OR_RETURN(const LayerWeights weights, inputs.Weights(context, args.packed));
  SKIFF_ASSIGN_OR_RETURN(const LayerEnd end, LayerEnd::Of(args, weights));
  const auto matrix = [&](const float* data, int64_t lines, bool has_terms_last) {
    return has_terms_last || lines == 1 ? cuda::Product::Matrix{data, g.depth}
                                        : cuda::Product::Matrix{data, 1, lines};
  };
  return end.Run(context, g.result_shape, [&](const cuda::Ending& ending, float* out) {
    cuda::Product product{
        .rows = g.rows,
        .columns = g.columns,
        .depth = g.depth,
        .left = matrix(args.x.data<float>(), g.rows, !g.x_is_transposed),
        .right = matrix(weights.matrix, g.columns, g.y_is_transposed || inputs.must_transpose()),
        .out = out,
        .ending = ending};
    if (ElementCount(g.y_batch) == 1 && !g.x_is_transposed) {
      product.rows *= ElementCount(g.batch);  // The whole batch is one tall product.
    } else {
      product.batch =
          WalkOf<3>(g.batch, {StridesOfMatrices(g.x_batch, g.batch, g.rows * g.depth),
                              StridesOfMatrices(g.y_batch, g.batch, g.depth * g.columns),
                              StridesOfMatrices(g.batch, g.batch, g.rows * g.columns)});
    }
    return Multiply(context, product);
  });
}

}  // namespace skiff
