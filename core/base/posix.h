// What os_posix.cc needs from os_linux.cc or os_macos.cc.
#ifndef SKIFF_CORE_BASE_POSIX_H_
#define SKIFF_CORE_BASE_POSIX_H_

#include <filesystem>

#include "absl/status/status.h"

namespace skiff::os {

// A loader may map a library without looking at its length, and then fault on what is missing.
absl::Status CheckIsWholeLibrary(const std::filesystem::path& path);

// Names the calling thread, and lets it run on every core that the process may use.
void SetUpThread(const char* name);

}  // namespace skiff::os

#endif  // SKIFF_CORE_BASE_POSIX_H_
