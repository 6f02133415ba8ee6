#include "core/ops/shapes/attention.h"

#include "core/base/status.h"
#include "core/ops/shapes/rules.h"

namespace skiff {
namespace {

IntList BatchOf(IntList matrices) { return matrices.first(matrices.size() - 2); }
int64_t RowsOf(IntList matrices) { return matrices[matrices.size() - 2]; }

absl::Status CheckDepth(int64_t rows, int64_t columns) {
  if (rows == columns) return absl::OkStatus();
  return InvalidArgument("rows of ", rows, " cannot multiply columns of ", columns);
}

}  // namespace

absl::StatusOr<AttentionGeometry> GeometryOf(const AttentionFusedArgs& args) {
  for (const TensorView* operand : {&args.q, &args.k, &args.v}) {
    if (args.heads_inside ? operand->rank() == 4 : operand->rank() >= 2) continue;
    return InvalidArgument(operand->Describe(), " does not hold ",
                           args.heads_inside ? "heads" : "matrices");
  }
  const Shape q = WithHeadsOutside(args.q.shape(), args);
  Shape k = WithHeadsOutside(args.k.shape(), args);
  const Shape v = WithHeadsOutside(args.v.shape(), args);
  if (args.transpose_k) std::swap(k.back(), k[k.size() - 2]);
  SKIFF_RETURN_IF_ERROR(CheckDepth(q.back(), RowsOf(k)));
  SKIFF_ASSIGN_OR_RETURN(Shape scores, shapes::Broadcast(BatchOf(q), BatchOf(k)));
  scores.insert(scores.end(), {RowsOf(q), k.back()});
  if (args.mask != nullptr) {
    SKIFF_ASSIGN_OR_RETURN(scores, shapes::Broadcast(scores, args.mask->shape()));
  }
  SKIFF_RETURN_IF_ERROR(CheckDepth(scores.back(), RowsOf(v)));
  SKIFF_ASSIGN_OR_RETURN(Shape batch, shapes::Broadcast(BatchOf(scores), BatchOf(v)));
  if (args.heads_inside && batch.size() != 2)
    return InvalidArgument("the mask has more than four axes");
  return AttentionGeometry{.batch = std::move(batch),
                           .queries = RowsOf(scores),
                           .depth = q.back(),
                           .keys = scores.back(),
                           .value_depth = v.back()};
}

absl::Status AttentionFusedShape(const AttentionFusedArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const AttentionGeometry geometry, GeometryOf(args));
  Shape shape = geometry.batch;
  shape.insert(shape.end(), {geometry.queries, geometry.value_depth});
  return SetShape(args.out, WithHeadsOutside(shape, args));
}

}  // namespace skiff
