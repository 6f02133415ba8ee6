// os.h on Windows.
#include <malloc.h>
#include <process.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <utility>
#include <vector>

#include "core/base/arithmetic.h"
#include "core/base/file_system.h"
#include "core/base/os.h"
#include "core/base/status.h"
#include "core/base/win32.h"

namespace skiff::os {
namespace {

// A setting of the job that the process is in, which is how a container limits it. Zeros if none.
template <class Setting>
Setting JobSetting(JOBOBJECTINFOCLASS name) {
  Setting setting{};
  return QueryInformationJobObject(nullptr, name, &setting, sizeof setting, nullptr) ? setting
                                                                                     : Setting{};
}

MEMORY_BASIC_INFORMATION PagesAt(const void* address) {
  MEMORY_BASIC_INFORMATION pages{};
  VirtualQuery(address, &pages, sizeof pages);
  return pages;
}

// Whether nothing of the reservation at `base` is in use.
bool IsUnused(void* base) {
  const MEMORY_BASIC_INFORMATION first = PagesAt(base);
  return first.State == MEM_RESERVE &&
         PagesAt(static_cast<std::byte*>(base) + first.RegionSize).AllocationBase != base;
}

// The module that holds this code. From then on it stays loaded, since its threads never end.
HMODULE PinOwnModule() {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<const wchar_t*>(&PinOwnModule), &module);
  return module;
}

// What a library needs is looked for beside it, and no failure opens a window.
absl::StatusOr<HMODULE> Load(const std::filesystem::path& file) {
  const std::wstring name = file.native().size() < MAX_PATH ? file.native() : ExtendedPath(file);
  DWORD usual_mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &usual_mode);
  const HMODULE library = LoadLibraryExW(name.c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
  const DWORD error = GetLastError();
  SetThreadErrorMode(usual_mode, nullptr);
  if (library != nullptr) return library;
  return InvalidArgument("it cannot be loaded: ",
                         error == ERROR_BAD_EXE_FORMAT
                             ? "it is not a shared library for this processor, or it is cut short"
                             : ErrorText(error));
}

void* AddressIn(void* library, const char* symbol) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), symbol));
}

}  // namespace

int UsableCores() {
  DWORD_PTR own = 0;
  DWORD_PTR all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
  const auto present = static_cast<int>(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
  int cores = own != 0 ? std::popcount(own) : present;
  const auto rate =
      JobSetting<JOBOBJECT_CPU_RATE_CONTROL_INFORMATION>(JobObjectCpuRateControlInformation);
  if ((rate.ControlFlags & JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP) != 0) {
    constexpr int64_t kWholeMachine = 10'000;
    cores = std::min<int>(cores, DivideRoundingUp(int64_t{rate.CpuRate} * present, kWholeMachine));
  }
  return std::max(cores, 1);
}

int64_t UsableMemoryBytes() {
  static const int64_t usable = [] {
    MEMORYSTATUSEX memory{};
    memory.dwLength = sizeof memory;
    GlobalMemoryStatusEx(&memory);
    uint64_t bytes = memory.ullTotalPhys;
    const auto job =
        JobSetting<JOBOBJECT_EXTENDED_LIMIT_INFORMATION>(JobObjectExtendedLimitInformation);
    for (const uint64_t limit : {job.JobMemoryLimit, job.ProcessMemoryLimit}) {
      if (limit > 0) bytes = std::min(bytes, limit);
    }
    return static_cast<int64_t>(bytes);
  }();
  return usable;
}

int64_t ReportedCoreCacheBytes() {
  DWORD bytes = 0;
  GetLogicalProcessorInformation(nullptr, &bytes);
  std::vector<SYSTEM_LOGICAL_PROCESSOR_INFORMATION> parts(
      bytes / sizeof(SYSTEM_LOGICAL_PROCESSOR_INFORMATION));
  if (!GetLogicalProcessorInformation(parts.data(), &bytes)) return 0;
  for (const auto& part : parts) {
    if (part.Relationship == RelationCache && part.Cache.Level == 2) return part.Cache.Size;
  }
  return 0;
}

int64_t PageBytes() {
  SYSTEM_INFO system{};
  GetSystemInfo(&system);
  return system.dwPageSize;
}

// Pages cannot be moved without a copy. So a region that grows gets addresses to spare, and is
// copied only when it has used them up.
void* ResizePages(void* pages, size_t old_bytes, size_t new_bytes) {
  if (pages == nullptr) {
    return VirtualAlloc(nullptr, new_bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  }
  const MEMORY_BASIC_INFORMATION spare = PagesAt(static_cast<std::byte*>(pages) + old_bytes);
  if (spare.AllocationBase == pages && old_bytes + spare.RegionSize >= new_bytes) {
    return VirtualAlloc(pages, new_bytes, MEM_COMMIT, PAGE_READWRITE);
  }
  constexpr size_t kRoomToGrow = 16;
  void* resized = VirtualAlloc(nullptr, kRoomToGrow * new_bytes, MEM_RESERVE, PAGE_READWRITE);
  if (resized == nullptr) return nullptr;
  if (VirtualAlloc(resized, new_bytes, MEM_COMMIT, PAGE_READWRITE) == nullptr) {
    VirtualFree(resized, 0, MEM_RELEASE);
    return nullptr;
  }
  std::memcpy(resized, pages, old_bytes);
  FreePages(pages, old_bytes);
  return resized;
}

// A reservation can be released only as a whole, so that waits for its last pages. The range may
// run on into the next one.
void FreePages(void* pages, size_t bytes) {
  static auto* const mutex = new std::mutex();
  const std::scoped_lock lock(*mutex);
  for (auto* at = static_cast<std::byte*>(pages); bytes > 0;) {
    const MEMORY_BASIC_INFORMATION run = PagesAt(at);
    const size_t part = std::min<size_t>(bytes, run.RegionSize);
    VirtualFree(at, part, MEM_DECOMMIT);
    if (IsUnused(run.AllocationBase)) VirtualFree(run.AllocationBase, 0, MEM_RELEASE);
    at += part;
    bytes -= part;
  }
}

void TrimHeap() { _heapmin(); }

absl::StatusOr<void*> LoadBesideSkiff(std::string_view library, const char* symbol) {
  constexpr DWORD kLongestPath = 32'768;
  std::wstring self(kLongestPath, L'\0');
  self.resize(GetModuleFileNameW(PinOwnModule(), self.data(), kLongestPath));
  const absl::StatusOr<HMODULE> module =
      Load(std::filesystem::path(self).replace_filename(library));
  if (!module.ok()) return NotFound(library, ": ", module.status().message());
  if (void* address = AddressIn(*module, symbol)) return address;
  return NotFound(library, " lacks ", symbol);
}

absl::StatusOr<SharedLibrary> SharedLibrary::Open(const std::filesystem::path& path) {
  SKIFF_ASSIGN_OR_RETURN(const std::filesystem::path file, RealPath(path));
  SKIFF_ASSIGN_OR_RETURN(const HMODULE library, Load(file));
  return SharedLibrary(
      Handle(library, [](void* open) { FreeLibrary(static_cast<HMODULE>(open)); }));
}

void* SharedLibrary::Find(const char* symbol) const { return AddressIn(handle_.get(), symbol); }

BackgroundThread::~BackgroundThread() {
  if (!is_started()) return;
  WaitForSingleObject(reinterpret_cast<HANDLE>(handle_), INFINITE);
  CloseHandle(reinterpret_cast<HANDLE>(handle_));
}

void BackgroundThread::Start(const char* name, std::function<void()> body) {
  name_ = name;
  body_ = std::move(body);
  PinOwnModule();
  const auto run = [](void* self) -> unsigned {
    // Windows has had this function since 2016.
    using SetName = HRESULT(HANDLE, const wchar_t*);
    if (void* set_name = AddressIn(GetModuleHandleW(L"kernel32.dll"), "SetThreadDescription")) {
      const std::filesystem::path wide = static_cast<BackgroundThread*>(self)->name_;
      reinterpret_cast<SetName*>(set_name)(GetCurrentThread(), wide.c_str());
    }
    static_cast<BackgroundThread*>(self)->body_();
    return 0;
  };
  handle_ =
      _beginthreadex(nullptr, kStackBytes, run, this, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
}

}  // namespace skiff::os
