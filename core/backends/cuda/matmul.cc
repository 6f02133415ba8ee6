#include <algorithm>

#include "core/backends/common/blocked_loop.h"
#include "core/backends/cuda/epilogue.h"
#include "core/backends/cuda/product.h"
#include "core/ops/shapes/linalg.h"
#include "generated/kernels/cuda_kernels.h"

namespace skiff {

absl::Status MatmulFusedCuda(CudaContext& context, const MatmulFusedArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const MatmulGeometry g, GeometryOf(args));
  return RunWithEpilogue(context, g.result_shape, g.columns, args, [&](float* out) {
    if (g.depth == 0) {
      Launch(context, ElementCount(g.result_shape), cuda::Fill{0, out});
      return absl::OkStatus();
    }
    const int64_t x_size = g.rows * g.depth;
    const int64_t y_size = g.depth * g.columns;
    Product product{
        g.rows,
        g.depth,
        g.columns,
        {args.x.data<float>(), g.x_is_transposed ? g.rows : g.depth, 0, g.x_is_transposed},
        {args.y.data<float>(), g.y_is_transposed ? g.depth : g.columns, 0, g.y_is_transposed},
        out,
        g.columns,
        g.rows * g.columns};
    if (ElementCount(g.y_batch) == 1 && !g.x_is_transposed) {
      product.rows *= ElementCount(g.batch);  // The whole batch is one tall product.
      product.Run(context);
      return absl::OkStatus();
    }
    // cuBLAS runs the last axis of the walk, which is the only one unless operands broadcast.
    const auto walk = WalkOf<2>(
        g.batch, {BroadcastStrides(g.x_batch, g.batch), BroadcastStrides(g.y_batch, g.batch)});
    product.batch = std::max<int64_t>(walk.sizes[0], 1);
    product.left.batch_stride = walk.strides[0][0] * x_size;
    product.right.batch_stride = walk.strides[0][1] * y_size;
    for (int64_t first = 0; first < ElementCount(g.batch); first += product.batch) {
      const auto matrices = walk.At(first);
      product.left.data = args.x.data<float>() + matrices.of[0] * x_size;
      product.right.data = args.y.data<float>() + matrices.of[1] * y_size;
      product.out = out + first * product.out_batch_stride;
      product.Run(context);
    }
    return absl::OkStatus();
  });
}

}  // namespace skiff
