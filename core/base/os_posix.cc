// The part of os.h that Linux and macOS share.
#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <csignal>
#include <utility>

#include "core/base/file_system.h"
#include "core/base/os.h"
#include "core/base/posix.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace skiff::os {

int64_t PageBytes() { return sysconf(_SC_PAGESIZE); }

void FreePages(void* pages, size_t bytes) { munmap(pages, bytes); }

absl::StatusOr<void*> LoadBesideSkiff(std::string_view library, const char* symbol) {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&LoadBesideSkiff), &self);
  std::filesystem::path path = self.dli_fname != nullptr ? self.dli_fname : "";
  if (!path.has_parent_path() || KindAt(path.replace_filename(library)) == EntryKind::kNothing)
    path = library;
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* address = handle != nullptr ? dlsym(handle, symbol) : nullptr;
  if (address != nullptr) return address;
  const char* cause = dlerror();
  return NotFound(cause != nullptr ? cause : symbol);
}

absl::StatusOr<SharedLibrary> SharedLibrary::Open(const std::filesystem::path& path) {
  SKIFF_ASSIGN_OR_RETURN(const std::filesystem::path file, RealPath(path));
  SKIFF_RETURN_IF_ERROR(CheckIsWholeLibrary(file));
  if (void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    return SharedLibrary(Handle(library, [](void* open) { dlclose(open); }));
  }
  const char* cause = dlerror();
  return InvalidArgument("it cannot be loaded: ", Printable(cause != nullptr ? cause : ""));
}

void* SharedLibrary::Find(const char* symbol) const { return dlsym(handle_.get(), symbol); }

BackgroundThread::~BackgroundThread() {
  if (is_started()) pthread_join(std::bit_cast<pthread_t>(handle_), nullptr);
}

void BackgroundThread::Start(const char* name, std::function<void()> body) {
  name_ = name;
  body_ = std::move(body);
  const auto run = [](void* self) -> void* {
    sigset_t signals;
    sigfillset(&signals);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPROF}) sigdelset(&signals, fault);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    SetUpThread(static_cast<BackgroundThread*>(self)->name_);
    static_cast<BackgroundThread*>(self)->body_();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  if (pthread_t thread{}; pthread_create(&thread, &attributes, run, this) == 0) {
    handle_ = std::bit_cast<uintptr_t>(thread);
  }
  pthread_attr_destroy(&attributes);
}

}  // namespace skiff::os
