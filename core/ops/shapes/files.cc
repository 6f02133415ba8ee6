// The outputs of these ops are sized by their kernels, so only the arguments are checked here.
#include <algorithm>

#include "core/base/status.h"
#include "core/base/text.h"
#include "generated/args/files.h"

namespace skiff {
namespace {

template <class View>
absl::Status CheckPositions(absl::Span<View> tensors, size_t levels, IntList lod_owners,
                            IntList vocabularies) {
  if (lod_owners.size() != levels) {
    return InvalidArgument("lod_owners has ", Counted(std::ssize(lod_owners), "member"),
                           ", but lod has ", levels);
  }
  for (const IntList positions : {lod_owners, vocabularies}) {
    for (const int64_t position : positions) {
      if (position < std::ssize(tensors)) continue;
      return InvalidArgument("there is no position ", position, " among ",
                             Counted(std::ssize(tensors), "tensor"));
    }
  }
  for (const int64_t position : vocabularies) {
    if (tensors[position].dtype() == DataType::kUint8) continue;
    return InvalidArgument("vocabulary ", position, " is ", tensors[position].dtype(),
                           ", not uint8");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status SaveCombineShape(const SaveCombineArgs& args) {
  return CheckPositions(args.x, args.lod.size(), args.lod_owners, args.vocabularies);
}

absl::Status LoadCombineShape(const LoadCombineArgs& args) {
  if (args.out.empty()) return InvalidArgument("dtypes is empty, so there is nothing to load");
  return CheckPositions(args.out, args.lod.size(), args.lod_owners, args.vocabularies);
}

}  // namespace skiff
