// Calls to the operating system, and to the processor's control registers. Files are in file.h.
#ifndef SKIFF_CORE_BASE_OS_H_
#define SKIFF_CORE_BASE_OS_H_

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>

#include "absl/status/statusor.h"

namespace skiff::os {

// The cores that this process may use, by its affinity mask and its cgroup's quota.
int UsableCores();

// The cores that a cgroup's "QUOTA PERIOD" line allows, if it sets a limit.
std::optional<int> CoresInQuota(std::string_view line);

// The machine's memory, or the limit of this process's cgroup if that is lower.
int64_t UsableMemoryBytes();

// The largest cache that a core has to itself, or a usual size if the system does not say.
int64_t CoreCacheBytes();

int64_t PageBytes();

// Grows, moves or (from null) creates a page-aligned region, keeping its contents. Pages take up
// memory only once they are touched. Returns null on failure, and the old region stays valid.
void* ResizePages(void* pages, size_t old_bytes, size_t new_bytes);
// Any whole pages of such regions.
void FreePages(void* pages, size_t bytes);

// Gives the free pages of the heap back to the system.
void TrimHeap();

// The address of `symbol` in a shared library that lies beside Skiff's own code, or else on the
// library path. The library is never unloaded.
absl::StatusOr<void*> LoadBesideSkiff(std::string_view library, const char* symbol);

class SharedLibrary {
 public:
  // `path` is a file's; no search is made for it.
  static absl::StatusOr<SharedLibrary> Open(const std::filesystem::path& path);

  // Null if the library does not export it.
  void* Find(const char* symbol) const;
  // Otherwise the library may be unloaded when this object goes.
  void KeepForever() { std::ignore = handle_.release(); }

 private:
  using Handle = std::unique_ptr<void, int (*)(void*)>;

  explicit SharedLibrary(Handle handle) : handle_(std::move(handle)) {}

  Handle handle_;
};

// Names the calling thread, keeps the host program's signals away from it, and frees it from any
// pinning of the thread that started it.
void BecomeBackgroundThread(const char* name);

// Tells the processor that the caller is spinning.
void Pause();

// While it lives, this thread treats subnormal floats as zero: they can be a hundred times slower.
class FlushSubnormals {
 public:
  FlushSubnormals();
  ~FlushSubnormals();
  FlushSubnormals(const FlushSubnormals&) = delete;
  FlushSubnormals& operator=(const FlushSubnormals&) = delete;

 private:
  uint64_t saved_mode_;
};

}  // namespace skiff::os

#endif  // SKIFF_CORE_BASE_OS_H_
