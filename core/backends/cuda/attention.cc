// Two batched products with a softmax between. They read the heads where those lie.
#include "core/ops/shapes/attention.h"

#include "core/backends/common/blocked_loop.h"
#include "core/backends/cuda/product.h"
#include "generated/kernels/cuda_kernels.h"

namespace skiff {
namespace {

// The strides of a batch of matrices, as it is broadcast to the whole batch.
struct MatrixStrides {
  static MatrixStrides Of(Shape strides, size_t batch_rank) {
    strides.insert(strides.begin(), batch_rank + 2 - strides.size(), 0);
    return {Shape(strides.begin(), strides.end() - 2), strides[batch_rank], strides.back()};
  }

  Shape batch;
  int64_t row;
  int64_t column;
};

}  // namespace

absl::Status AttentionFusedCuda(CudaContext& context, const AttentionFusedArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const AttentionGeometry g, GeometryOf(args));
  if (g.keys == 0) {
    Launch(context, args.out.size(), cuda::Fill{0, args.out.data<float>()});
    return absl::OkStatus();
  }
  const auto strides_of = [&](const TensorView& x) {
    return MatrixStrides::Of(WithHeadsOutside(BroadcastStrides(x.shape(), x.shape()), args),
                             g.batch.size());
  };
  const MatrixStrides q = strides_of(args.q);
  MatrixStrides k = strides_of(args.k);
  const MatrixStrides v = strides_of(args.v);
  const MatrixStrides out = strides_of(args.out);
  if (!args.transpose_k) std::swap(k.row, k.column);

  Shape shape = g.batch;
  shape.insert(shape.end(), {g.queries, g.keys});
  SKIFF_RETURN_IF_ERROR(CheckShape(shape));
  const Shape batch = MatrixStrides::Of(RowMajorStrides(shape), g.batch.size()).batch;
  SKIFF_ASSIGN_OR_RETURN(float* scores, context.Scratch<float>(ElementCount(shape)));
  SKIFF_RETURN_IF_ERROR(
      Multiply(context, {.rows = g.queries,
                         .columns = g.keys,
                         .depth = g.depth,
                         .left = {args.q.data<float>(), q.row, q.column},
                         .right = {args.k.data<float>(), k.row, k.column},
                         .out = scores,
                         .batch = WalkOf<3>(g.batch, {q.batch, k.batch, batch})}));

  cuda::Softmax softmax{.lines = {g.keys, 1},
                        .x = scores,
                        .out = scores,
                        .is_strict = true,
                        .scale = ConvertElement<float>(args.scale)};
  const IntList lines = IntList(shape).first(shape.size() - 1);
  if (args.mask != nullptr) {
    const Shape strides = BroadcastStrides(args.mask->shape(), shape);
    softmax.mask = args.mask->data<float>();
    softmax.mask_lines = WalkOf<1>(lines, {strides});
    softmax.mask_stride = strides.back();
  }
  Launch(context, ElementCount(lines), softmax);

  return Multiply(context, {.rows = g.queries,
                            .columns = g.value_depth,
                            .depth = g.keys,
                            .left = {scores, g.keys},
                            .right = {args.v.data<float>(), v.column, v.row},
                            .out = args.out.data<float>(),
                            .out_row_stride = out.row,
                            .batch = WalkOf<3>(g.batch, {batch, v.batch, out.batch})});
}

}  // namespace skiff
