#include "core/base/os.h"

#include <dlfcn.h>
#include <elf.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "core/base/arithmetic.h"
#include "core/base/file.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace skiff::os {
namespace {

#if defined(__x86_64__)
constexpr uint64_t kFlushSubnormalsMode = 0x8040;  // MXCSR: flush to zero, denormals are zero.
uint64_t FloatMode() { return __builtin_ia32_stmxcsr(); }
void SetFloatMode(uint64_t mode) { __builtin_ia32_ldmxcsr(static_cast<uint32_t>(mode)); }
#elif defined(__aarch64__)
constexpr uint64_t kFlushSubnormalsMode = 1 << 24;  // FPCR: flush to zero.
uint64_t FloatMode() {
  uint64_t mode;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void SetFloatMode(uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }
#else
constexpr uint64_t kFlushSubnormalsMode = 0;
uint64_t FloatMode() { return 0; }
void SetFloatMode(uint64_t) {}
#endif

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

// The loader maps a library without looking at its length, and then faults on what is missing.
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

int64_t CoreCacheBytes() {
  static const int64_t bytes = [] {
    int64_t reported = 0;
#if defined(_SC_LEVEL2_CACHE_SIZE)
    reported = sysconf(_SC_LEVEL2_CACHE_SIZE);
#endif
    return reported > 0 ? std::clamp<int64_t>(reported, 512 << 10, 2 << 20) : 1 << 20;
  }();
  return bytes;
}

int64_t PageBytes() { return sysconf(_SC_PAGESIZE); }

void* ResizePages(void* pages, size_t old_bytes, size_t new_bytes) {
  void* resized = pages == nullptr ? mmap(nullptr, new_bytes, PROT_READ | PROT_WRITE,
                                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                                   : mremap(pages, old_bytes, new_bytes, MREMAP_MAYMOVE);
  if (resized == MAP_FAILED) return nullptr;
  madvise(resized, new_bytes, MADV_HUGEPAGE);
  return resized;
}

void FreePages(void* pages, size_t bytes) { munmap(pages, bytes); }

void TrimHeap() {
#if defined(__GLIBC__)
  malloc_trim(0);
#endif
}

absl::StatusOr<void*> LoadBesideSkiff(std::string_view library, const char* symbol) {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&LoadBesideSkiff), &self);
  std::filesystem::path path = self.dli_fname != nullptr ? self.dli_fname : "";
  std::error_code ignored;
  if (!path.has_parent_path() || !std::filesystem::exists(path.replace_filename(library), ignored))
    path = library;
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* address = handle != nullptr ? dlsym(handle, symbol) : nullptr;
  if (address != nullptr) return address;
  const char* cause = dlerror();
  return NotFound(cause != nullptr ? cause : symbol);
}

absl::StatusOr<SharedLibrary> SharedLibrary::Open(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path file = std::filesystem::canonical(path, error);
  if (error) return NotFound(error.message());
  SKIFF_RETURN_IF_ERROR(CheckIsWholeLibrary(file));
  if (Handle handle(dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL), dlclose); handle != nullptr) {
    return SharedLibrary(std::move(handle));
  }
  const char* cause = dlerror();
  return InvalidArgument("it cannot be loaded: ", Printable(cause != nullptr ? cause : ""));
}

void* SharedLibrary::Find(const char* symbol) const { return dlsym(handle_.get(), symbol); }

void BecomeBackgroundThread(const char* name) {
  pthread_setname_np(pthread_self(), name);
  if (const auto mask = ProcessAffinity()) sched_setaffinity(0, sizeof *mask, &*mask);
  sigset_t signals;
  sigfillset(&signals);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPROF}) sigdelset(&signals, fault);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

void Pause() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

FlushSubnormals::FlushSubnormals() : saved_mode_(FloatMode()) {
  SetFloatMode(saved_mode_ | kFlushSubnormalsMode);
}

FlushSubnormals::~FlushSubnormals() { SetFloatMode(saved_mode_); }

}  // namespace skiff::os
