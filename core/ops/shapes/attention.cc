#include "core/ops/shapes/attention.h"

#include "core/base/status.h"
#include "core/ops/shapes/rules.h"

namespace skiff {
namespace {

IntList BatchOf(IntList matrices) { return matrices.first(matrices.size() - 2); }

absl::Status CheckDepth(int64_t rows, int64_t columns) {
  if (rows == columns) return absl::OkStatus();
  return InvalidArgument("rows of ", rows, " cannot multiply columns of ", columns);
}

}  // namespace

absl::StatusOr<AttentionGeometry> GeometryOf(const AttentionArgs& args) {
  for (const TensorView* operand : {&args.q, &args.k, &args.v}) {
    if (operand->rank() < 2) return InvalidArgument(operand->Describe(), " does not hold matrices");
  }
  SKIFF_RETURN_IF_ERROR(CheckDepth(args.q.dim(-1), args.k.dim(args.transpose_k ? -1 : -2)));
  SKIFF_ASSIGN_OR_RETURN(Shape scores,
                         shapes::Broadcast(BatchOf(args.q.shape()), BatchOf(args.k.shape())));
  scores.insert(scores.end(), {args.q.dim(-2), args.k.dim(args.transpose_k ? -2 : -1)});
  if (args.mask != nullptr) {
    SKIFF_ASSIGN_OR_RETURN(scores, shapes::Broadcast(scores, args.mask->shape()));
  }
  SKIFF_RETURN_IF_ERROR(CheckDepth(scores.back(), args.v.dim(-2)));
  SKIFF_ASSIGN_OR_RETURN(Shape batch, shapes::Broadcast(BatchOf(scores), BatchOf(args.v.shape())));
  return AttentionGeometry{.batch = std::move(batch),
                           .queries = scores[scores.size() - 2],
                           .depth = args.q.dim(-1),
                           .keys = scores.back(),
                           .value_depth = args.v.dim(-1)};
}

absl::Status AttentionShape(const AttentionArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const AttentionGeometry geometry, GeometryOf(args));
  Shape shape = geometry.batch;
  shape.insert(shape.end(), {geometry.queries, geometry.value_depth});
  return SetShape(args.out, shape);
}

}  // namespace skiff
