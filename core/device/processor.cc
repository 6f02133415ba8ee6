#include "core/device/processor.h"

namespace skiff {

ThreadPool& SharedThreadPool() {
  static auto* const pool = new ThreadPool(os::UsableCores());
  return *pool;
}

}  // namespace skiff
