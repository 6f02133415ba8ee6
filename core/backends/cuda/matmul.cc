#include "core/backends/common/blocked_loop.h"
#include "core/backends/cuda/layer.h"
#include "core/backends/cuda/product.h"
#include "core/ops/shapes/linalg.h"
#include "generated/kernels/cuda_kernels.h"

namespace skiff {
namespace {

Shape StridesOfMatrices(IntList batch, IntList whole, int64_t matrix_size) {
  Shape strides = BroadcastStrides(batch, whole);
  for (int64_t& stride : strides) stride *= matrix_size;
  return strides;
}

}  // namespace

// cuBLAS reads a matrix either way round.
PackResult MatmulFusedPackCuda(const Gpu&, const MatmulFusedArgs&) { return nullptr; }

absl::Status MatmulFusedCuda(CudaContext& context, const MatmulFusedArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const MatmulGeometry g, GeometryOf(args));
  const LayerWeights weights{args.y.data<float>(), OptionalFloats(args.gain),
                             OptionalFloats(args.bias)};
  SKIFF_ASSIGN_OR_RETURN(const LayerEnd end, LayerEnd::Of(args, weights));
  const auto matrix = [&](const float* data, int64_t lines, bool has_terms_last) {
    return has_terms_last || lines == 1 ? cuda::Operand{data, g.depth}
                                        : cuda::Operand{data, 1, lines};
  };
  return end.Run(context, g.result_shape, [&](const cuda::Ending& ending, float* out) {
    Product product{.rows = g.rows,
                    .columns = g.columns,
                    .depth = g.depth,
                    .left = matrix(args.x.data<float>(), g.rows, !g.x_is_transposed),
                    .right = matrix(weights.matrix, g.columns, g.y_is_transposed),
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
