#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "generated/args/creation.h"

namespace skiff {
namespace {

absl::Status SetListed(MutableTensorView& out, IntList shape) {
  return SetShape(out, Shape(shape.begin(), shape.end()));
}

}  // namespace

absl::Status FullShape(const FullArgs& args) { return SetListed(args.out, args.shape); }
absl::Status UniformShape(const UniformArgs& args) { return SetListed(args.out, args.shape); }
absl::Status GaussianShape(const GaussianArgs& args) { return SetListed(args.out, args.shape); }
absl::Status RandintShape(const RandintArgs& args) { return SetListed(args.out, args.shape); }
absl::Status LinspaceShape(const LinspaceArgs& args) { return SetListed(args.out, {args.num}); }

absl::Status FullIntArrayShape(const FullIntArrayArgs& args) {
  return SetListed(args.out, {std::ssize(args.value)});
}

absl::Status FullBatchSizeLikeShape(const FullBatchSizeLikeArgs& args) {
  Shape shape(args.shape.begin(), args.shape.end());
  if (shape.empty() || args.x.rank() == 0) return InvalidArgument("a 0-D tensor has no batch size");
  SKIFF_ASSIGN_OR_RETURN(const int from, CheckedAxis(args.input_dim_idx, args.x.rank()));
  SKIFF_ASSIGN_OR_RETURN(const int to,
                         CheckedAxis(args.output_dim_idx, static_cast<int>(shape.size())));
  shape[to] = args.x.dim(from);
  return SetShape(args.out, shape);
}

absl::Status AssignValueShape(const AssignValueArgs& args) {
  SKIFF_RETURN_IF_ERROR(CheckShape(args.shape));
  if (ElementCount(args.shape) == args.values.size()) return SetListed(args.out, args.shape);
  return InvalidArgument(args.values.size(), " values cannot take the shape ",
                         ToString(args.shape));
}

absl::Status EyeShape(const EyeArgs& args) {
  return SetListed(args.out,
                   {args.num_rows, args.num_columns < 0 ? args.num_rows : args.num_columns});
}

absl::Status ArangeShape(const ArangeArgs& args) {
  if (args.step.real() == 0) return InvalidArgument("the step cannot be zero");
  // Paddle counts in the result's precision, where 0.1 goes into 1 just ten times.
  const auto count = [&]<class T> {
    const auto real = [](Scalar number) { return static_cast<T>(number.real()); };
    return Scalar(std::ceil((real(args.end) - real(args.start)) / real(args.step))).integer();
  };
  const bool is_single = args.dtype == DataType::kFloat32;
  return SetListed(
      args.out, {std::max<int64_t>(
                    is_single ? count.operator()<float>() : count.operator()<long double>(), 0)});
}

absl::Status SequenceMaskShape(const SequenceMaskArgs& args) {
  Shape shape = args.x.shape();
  shape.push_back(std::max<int64_t>(args.max_len, 0));
  for (int64_t i = 0; args.max_len < 0 && i < args.x.size(); ++i)
    shape.back() = std::max(shape.back(), args.x.at(i).integer());
  return SetShape(args.out, shape);
}

}  // namespace skiff
