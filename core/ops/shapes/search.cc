#include <algorithm>

#include "core/ops/shapes/axes.h"
#include "core/ops/shapes/rules.h"
#include "generated/args/search.h"

namespace skiff {
namespace {

absl::Status SetSearched(const auto& args) {
  const bool searches_all = args.flatten || args.x.rank() == 0;
  SKIFF_RETURN_IF_ERROR(SetShape(
      args.out, shapes::Reduced(args.x, searches_all ? Shape() : Shape{args.axis}, args.keepdims)));
  if ((searches_all ? args.x.size() : SplitAtAxis(args.x.shape(), args.axis).size) > 0)
    return absl::OkStatus();
  return InvalidArgument("there is no extreme of no elements");
}

absl::Status CheckCount(const TensorView& x, int64_t axis, int64_t k) {
  SKIFF_RETURN_IF_ERROR(CheckedAxis(axis, x.rank()).status());
  const int64_t size = SplitAtAxis(x.shape(), axis).size;
  if (k <= size && (k > 0 || x.rank() > 0)) return absl::OkStatus();
  return InvalidArgument("k is ", k, ", but axis ", axis, " has size ", size);
}

absl::Status SetOneOfEachLine(const auto& args, int64_t least_length) {
  SKIFF_RETURN_IF_ERROR(CheckCount(args.x, args.axis, least_length));
  SKIFF_RETURN_IF_ERROR(SetShape(args.out, shapes::Reduced(args.x, {args.axis}, args.keepdim)));
  return SetShape(args.indices, args.out.shape());
}

absl::Status CheckAnyAxis(const auto& args) {
  return args.axis.empty() ? absl::OkStatus() : ExistingAxis(args.axis[0], args.x).status();
}

}  // namespace

absl::Status ArgmaxShape(const ArgmaxArgs& args) { return SetSearched(args); }
absl::Status ArgminShape(const ArgminArgs& args) { return SetSearched(args); }
absl::Status NonzeroShape(const NonzeroArgs&) { return absl::OkStatus(); }

absl::Status TopkShape(const TopkArgs& args) {
  SKIFF_RETURN_IF_ERROR(CheckCount(args.x, args.axis, args.k));
  Shape shape = args.x.shape();
  if (!shape.empty()) shape[WrappedAxis(args.axis, args.x.rank())] = args.k;
  args.indices.set_shape(shape);
  return SetShape(args.out, shape);
}

absl::Status KthvalueShape(const KthvalueArgs& args) { return SetOneOfEachLine(args, args.k); }
absl::Status ModeShape(const ModeArgs& args) { return SetOneOfEachLine(args, 1); }

absl::Status MaskedSelectShape(const MaskedSelectArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const Shape shape, shapes::Broadcast(args.x.shape(), args.mask.shape()));
  return CheckShape(shape);
}

absl::Status UniqueShape(const UniqueArgs& args) { return CheckAnyAxis(args); }
absl::Status UniqueConsecutiveShape(const UniqueConsecutiveArgs& args) {
  return CheckAnyAxis(args);
}

absl::Status SearchsortedShape(const SearchsortedArgs& args) {
  const IntList sequences = args.sorted_sequence.shape();
  const IntList values = args.values.shape();
  const size_t rank = sequences.size();
  if (rank == 0 || (rank > 1 && (values.size() != rank ||
                                 values.first(rank - 1) != sequences.first(rank - 1)))) {
    return InvalidArgument("there must be one sequence, or one for each row of values");
  }
  return SetShape(args.out, args.values.shape());
}

absl::Status BincountShape(const BincountArgs& args) {
  if (args.weights != nullptr && args.weights->size() != args.x.size())
    return InvalidArgument("each element needs one weight");
  int64_t bins = args.minlength;
  for (int64_t i = 0; i < args.x.size(); ++i) {
    const int64_t bin = args.x.at(i).integer();
    if (bin < 0) return InvalidArgument("element ", i, " is negative: ", bin);
    bins = std::max(bins, std::min(bin, kMaxElements) + 1);
  }
  return SetShape(args.out, Shape{bins});
}

}  // namespace skiff
