#ifndef SKIFF_CORE_DEVICE_SHARE_WORK_H_
#define SKIFF_CORE_DEVICE_SHARE_WORK_H_

#include <cstdint>

#include "absl/functional/function_ref.h"

namespace skiff {

// Calls `job` for each index in [0, count), in order of starting, on at most `threads` threads of
// the process's pool; 0 means all. A thread that finds no job left helps with the models that the
// others are running. After an exception no job is begun, and it is thrown again here.
void ShareWork(int64_t count, int threads, absl::FunctionRef<void(int64_t index)> job);

}  // namespace skiff

#endif  // SKIFF_CORE_DEVICE_SHARE_WORK_H_
