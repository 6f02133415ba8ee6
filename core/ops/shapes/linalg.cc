#include "core/ops/shapes/linalg.h"

#include <algorithm>

#include "core/ops/shapes/epilogue.h"

namespace skiff {
namespace {

absl::Status ExpectSquareMatrices(const TensorView& x) {
  if (x.rank() >= 2 && x.dim(-1) == x.dim(-2)) return absl::OkStatus();
  return InvalidArgument(x.Describe(), " does not hold square matrices");
}

}  // namespace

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

absl::Status InverseShape(const InverseArgs& args) {
  SKIFF_RETURN_IF_ERROR(ExpectSquareMatrices(args.x));
  return SetShape(args.out, args.x.shape());
}

absl::Status DetShape(const DetArgs& args) {
  SKIFF_RETURN_IF_ERROR(ExpectSquareMatrices(args.x));
  return SetShape(args.out, Shape(args.x.shape().begin(), args.x.shape().end() - 2));
}

absl::StatusOr<int> AxisOf(const CrossArgs& args) {
  const Shape& shape = args.x.shape();
  const int64_t axis =
      args.axis == kMaxRank ? std::ranges::find(shape, 3) - shape.begin() : args.axis;
  if (axis < -args.x.rank() || axis >= args.x.rank() || args.x.dim(static_cast<int>(axis)) != 3) {
    return InvalidArgument("shape ", ToString(shape), " has no size of 3 for axis ", args.axis);
  }
  return WrappedAxis(axis, args.x.rank());
}

absl::Status CrossShape(const CrossArgs& args) {
  if (args.x.shape() != args.y.shape()) {
    return InvalidArgument("shapes ", ToString(args.x.shape()), " and ", ToString(args.y.shape()),
                           " differ");
  }
  SKIFF_RETURN_IF_ERROR(AxisOf(args).status());
  return SetShape(args.out, args.x.shape());
}

}  // namespace skiff
