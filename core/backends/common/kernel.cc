#include "core/backends/common/kernel.h"

#include "absl/strings/str_cat.h"

namespace skiff {

std::string KernelName(const OpSpec& op, std::string_view variant, DataType dtype) {
  return absl::StrCat(op.name, variant.empty() ? "" : "_", variant, "<", dtype, ">");
}

}  // namespace skiff
