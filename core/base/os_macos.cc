// The part of os.h that is macOS's own.
#include <mach/mach.h>
#include <malloc/malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/sysctl.h>

#include <algorithm>

#include "core/base/os.h"
#include "core/base/posix.h"

namespace skiff::os {
namespace {

// 0 if the system has no such number. One of 32 bits fills the low half.
int64_t SystemNumber(const char* name) {
  int64_t number = 0;
  size_t bytes = sizeof number;
  return sysctlbyname(name, &number, &bytes, nullptr, 0) == 0 ? number : 0;
}

}  // namespace

// Of Apple's own cores, only the fast ones: a loop would wait for the others.
int UsableCores() {
  const int64_t fast = SystemNumber("hw.perflevel0.logicalcpu");
  return static_cast<int>(fast > 0 ? fast : std::max<int64_t>(SystemNumber("hw.logicalcpu"), 1));
}

int64_t UsableMemoryBytes() { return SystemNumber("hw.memsize"); }

int64_t ReportedCoreCacheBytes() { return SystemNumber("hw.l2cachesize"); }

// vm_copy shares the old pages with the new region, and so touches none.
void* ResizePages(void* pages, size_t old_bytes, size_t new_bytes) {
  void* resized = mmap(nullptr, new_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  if (resized == MAP_FAILED) return nullptr;
  if (pages == nullptr) return resized;
  if (vm_copy(mach_task_self(), reinterpret_cast<vm_address_t>(pages), old_bytes,
              reinterpret_cast<vm_address_t>(resized)) != KERN_SUCCESS) {
    FreePages(resized, new_bytes);
    return nullptr;
  }
  FreePages(pages, old_bytes);
  return resized;
}

void TrimHeap() { malloc_zone_pressure_relief(nullptr, 0); }

// The loader checks a library's segments against its length.
absl::Status CheckIsWholeLibrary(const std::filesystem::path& /*path*/) { return absl::OkStatus(); }

void SetUpThread(const char* name) { pthread_setname_np(name); }

}  // namespace skiff::os
