// Calls to the operating system, and to the processor's control registers. Files are in file.h.
// os.cc has what depends on the processor alone, and each system has a file of its own beside it.
#ifndef SKIFF_CORE_BASE_OS_H_
#define SKIFF_CORE_BASE_OS_H_

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>

#include "absl/status/statusor.h"
#include "core/base/load_beside.h"

namespace skiff::os {

// The cores that this process may use, by its affinity mask and its container's quota.
int UsableCores();

#if defined(__linux__)
// The cores that a cgroup's "QUOTA PERIOD" line allows, if it sets a limit.
std::optional<int> CoresInQuota(std::string_view line);
#endif

// The machine's memory, or the limit of this process's container if that is lower.
int64_t UsableMemoryBytes();

// The largest cache that a core has to itself, or a usual size if the system does not say.
int64_t CoreCacheBytes();
// The same as the system gives it, or 0.
int64_t ReportedCoreCacheBytes();

int64_t PageBytes();

// Grows, or (from null) creates, a page-aligned region, which may move. Pages take up
// memory only once they are touched. Returns null on failure, and the old region stays valid.
void* ResizePages(void* pages, size_t old_bytes, size_t new_bytes);
// Any whole pages of such regions.
void FreePages(void* pages, size_t bytes);

// Gives the free pages of the heap back to the system.
void TrimHeap();

class SharedLibrary {
 public:
  // `path` is a file's; no search is made for it.
  static absl::StatusOr<SharedLibrary> Open(const std::filesystem::path& path);

  // Null if the library does not export it.
  void* Find(const char* symbol) const;
  // Otherwise the library may be unloaded when this object goes.
  void KeepForever() { std::ignore = handle_.release(); }

 private:
  using Handle = std::unique_ptr<void, void (*)(void*)>;

  explicit SharedLibrary(Handle handle) : handle_(std::move(handle)) {}

  Handle handle_;
};

// A thread that gets none of the host program's signals, is free of any pinning of the thread that
// started it, and has kStackBytes of stack, where musl would give it 128 KB.
class BackgroundThread {
 public:
  static constexpr size_t kStackBytes = 8 << 20;

  BackgroundThread() = default;
  BackgroundThread(const BackgroundThread&) = delete;
  BackgroundThread& operator=(const BackgroundThread&) = delete;
  // Waits for `body` to return.
  ~BackgroundThread();

  // Nothing happens if the system refuses. `name` is a literal of at most 15 characters.
  void Start(const char* name, std::function<void()> body);
  bool is_started() const { return handle_ != 0; }

 private:
  const char* name_ = nullptr;
  std::function<void()> body_;
  uintptr_t handle_ = 0;
};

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
