// The part of os.h that is Linux's own.
#include <elf.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/arithmetic.h"
#include "core/base/file.h"
#include "core/base/os.h"
#include "core/base/posix.h"
#include "core/base/status.h"

namespace skiff::os {
namespace {

std::string FirstLine(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  return line;
}

std::filesystem::path CgroupRoot() { return "/sys/fs/cgroup"; }

// The first line of `file` in this process's cgroup and in each of its ancestors.
std::vector<std::string> CgroupSettings(const char* file) {
  std::vector<std::string> lines = {FirstLine(CgroupRoot() / file)};
  const std::string membership = FirstLine("/proc/self/cgroup");
  if (!membership.starts_with("0::/")) return lines;
  for (std::filesystem::path group = membership.substr(4); group.has_relative_path();
       group = group.parent_path()) {
    lines.push_back(FirstLine(CgroupRoot() / group / file));
  }
  return lines;
}

// The mask of the main thread: that of the caller may have been narrowed for its own ends.
std::optional<cpu_set_t> ProcessAffinity() {
  cpu_set_t mask;
  if (sched_getaffinity(getpid(), sizeof mask, &mask) != 0) return std::nullopt;
  return mask;
}

}  // namespace

std::optional<int> CoresInQuota(std::string_view line) {
  const std::pair<std::string_view, std::string_view> fields = absl::StrSplit(line, ' ');
  int64_t quota = 0;
  int64_t period = 0;
  if (!absl::SimpleAtoi(fields.first, &quota) || !absl::SimpleAtoi(fields.second, &period) ||
      quota <= 0 || period <= 0) {
    return std::nullopt;
  }
  return static_cast<int>(std::min<int64_t>(DivideRoundingUp(quota, period), CPU_SETSIZE));
}

int UsableCores() {
  const std::optional<cpu_set_t> mask = ProcessAffinity();
  int cores = mask ? CPU_COUNT(&*mask) : static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
  std::vector<std::string> quotas = CgroupSettings("cpu.max");
  quotas.push_back(FirstLine(CgroupRoot() / "cpu/cpu.cfs_quota_us") + " " +
                   FirstLine(CgroupRoot() / "cpu/cpu.cfs_period_us"));
  for (const std::string& quota : quotas)
    cores = std::min(cores, CoresInQuota(quota).value_or(cores));
  return std::max(cores, 1);
}

int64_t UsableMemoryBytes() {
  static const int64_t usable = [] {
    int64_t bytes = int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
    std::vector<std::string> limits = CgroupSettings("memory.max");
    limits.push_back(FirstLine(CgroupRoot() / "memory/memory.limit_in_bytes"));
    for (const std::string& text : limits) {
      if (int64_t limit = 0; absl::SimpleAtoi(text, &limit) && limit > 0)
        bytes = std::min(bytes, limit);
    }
    return bytes;
  }();
  return usable;
}

// Only glibc on x86 asks the processor. The kernel says "512K".
int64_t ReportedCoreCacheBytes() {
#if defined(_SC_LEVEL2_CACHE_SIZE)
  if (const int64_t bytes = sysconf(_SC_LEVEL2_CACHE_SIZE); bytes > 0) return bytes;
#endif
  const std::string size = FirstLine("/sys/devices/system/cpu/cpu0/cache/index2/size");
  int64_t kilobytes = 0;
  return absl::SimpleAtoi(absl::StripSuffix(size, "K"), &kilobytes) ? kilobytes << 10 : 0;
}

void* ResizePages(void* pages, size_t old_bytes, size_t new_bytes) {
  void* resized = pages == nullptr ? mmap(nullptr, new_bytes, PROT_READ | PROT_WRITE,
                                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                                   : mremap(pages, old_bytes, new_bytes, MREMAP_MAYMOVE);
  if (resized == MAP_FAILED) return nullptr;
  madvise(resized, new_bytes, MADV_HUGEPAGE);
  return resized;
}

void TrimHeap() {
#if defined(__GLIBC__)
  malloc_trim(0);
#endif
}

absl::Status CheckIsWholeLibrary(const std::filesystem::path& path) {
  SKIFF_ASSIGN_OR_RETURN(const InputFile file, InputFile::Open(path));
  Elf64_Ehdr header{};
  if (!file.Read(0, sizeof header, &header).ok() ||
      std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) {
    return InvalidArgument("it is not a shared library");
  }
  if (header.e_ident[EI_CLASS] != ELFCLASS64) return InvalidArgument("it is a 32-bit library");
  const auto size = static_cast<uint64_t>(file.size());
  for (int i = 0; i < header.e_phnum; ++i) {
    Elf64_Phdr segment{};
    if (header.e_phoff > size ||
        !file.Read(header.e_phoff + i * sizeof segment, sizeof segment, &segment).ok() ||
        segment.p_offset > size || segment.p_filesz > size - segment.p_offset) {
      return DataLoss("it is cut short; copy or build it again");
    }
  }
  return absl::OkStatus();
}

void SetUpThread(const char* name) {
  pthread_setname_np(pthread_self(), name);
  if (const auto mask = ProcessAffinity()) sched_setaffinity(0, sizeof *mask, &*mask);
}

}  // namespace skiff::os
