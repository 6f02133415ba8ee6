#include "core/ops/shapes/linalg.h"

#include "core/ops/shapes/epilogue.h"

namespace skiff {

absl::StatusOr<MatmulGeometry> GeometryOf(const MatmulFusedArgs& args) {
  const TensorView& x = args.x;
  const TensorView& y = args.y;
  if (x.rank() == 0 || y.rank() == 0) return InvalidArgument("a 0-D tensor is not a matrix");
  MatmulGeometry geometry;
  geometry.x_is_transposed = args.transpose_x && x.rank() > 1;
  geometry.y_is_transposed = args.transpose_y && y.rank() > 1;
  geometry.depth = x.dim(geometry.x_is_transposed ? -2 : -1);
  const int64_t y_depth = y.dim(geometry.y_is_transposed || y.rank() == 1 ? -1 : -2);
  if (geometry.depth != y_depth) {
    return InvalidArgument("rows of ", geometry.depth, " cannot multiply columns of ", y_depth);
  }
  if (x.rank() > 1) {
    geometry.rows = x.dim(args.transpose_x ? -1 : -2);
    geometry.x_batch = IntList(x.shape()).first(x.rank() - 2);
  }
  if (y.rank() > 1) {
    geometry.columns = y.dim(args.transpose_y ? -2 : -1);
    geometry.y_batch = IntList(y.shape()).first(y.rank() - 2);
  }
  SKIFF_ASSIGN_OR_RETURN(geometry.batch, shapes::Broadcast(geometry.x_batch, geometry.y_batch));
  geometry.result_shape = geometry.batch;
  if (x.rank() > 1) geometry.result_shape.push_back(geometry.rows);
  if (y.rank() > 1) geometry.result_shape.push_back(geometry.columns);
  SKIFF_RETURN_IF_ERROR(CheckGainAndBias(args, geometry.columns));
  return geometry;
}

absl::Status MatmulFusedShape(const MatmulFusedArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const MatmulGeometry geometry, GeometryOf(args));
  return SetShapeAfterEpilogue(args, geometry.result_shape);
}

}  // namespace skiff
