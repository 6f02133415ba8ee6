#ifndef SKIFF_CORE_BASE_LOAD_BESIDE_H_
#define SKIFF_CORE_BASE_LOAD_BESIDE_H_

#include <string_view>

#include "absl/status/statusor.h"

namespace skiff::os {

// The address of `symbol` in a shared library that lies beside Skiff's own code, or else on the
// library path, except on Windows. The library is never unloaded.
absl::StatusOr<void*> LoadBesideSkiff(std::string_view library, const char* symbol);

}  // namespace skiff::os

#endif  // SKIFF_CORE_BASE_LOAD_BESIDE_H_
