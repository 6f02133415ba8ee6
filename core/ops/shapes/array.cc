// The shapes of a tensor array's members are the run's to know, so the kernels do all the checking.
#include "generated/args/array.h"

namespace skiff {

absl::Status CreateArrayShape(const CreateArrayArgs&) { return absl::OkStatus(); }
absl::Status ArrayWriteShape(const ArrayWriteArgs&) { return absl::OkStatus(); }
absl::Status ArrayReadShape(const ArrayReadArgs&) { return absl::OkStatus(); }
absl::Status ArrayPopShape(const ArrayPopArgs&) { return absl::OkStatus(); }
absl::Status SliceArrayShape(const SliceArrayArgs&) { return absl::OkStatus(); }
absl::Status ArrayToTensorShape(const ArrayToTensorArgs&) { return absl::OkStatus(); }
absl::Status StackArrayShape(const StackArrayArgs&) { return absl::OkStatus(); }
absl::Status SpliceArrayShape(const SpliceArrayArgs&) { return absl::OkStatus(); }
absl::Status SplitToArrayShape(const SplitToArrayArgs&) { return absl::OkStatus(); }

}  // namespace skiff
