// For a library on Linux that has its own copy of GCC's C++ runtime.
//
// Strings, vectors and exceptions pass between the library and a C++ host, so the two copies must
// share the heap and the record of exceptions in flight. These definitions take the place of the
// copy's own, are not exported, and pass on to the host's runtime if the process has one.
#include <dlfcn.h>

#include <cstdlib>
#include <new>

namespace {

template <class Function>
Function* HostFunction(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

// Of the Itanium C++ ABI, which gives its layout.
struct ExceptionsInFlight {
  void* caught;
  unsigned uncaught;
};

void* OrThrow(void* memory) { return memory != nullptr ? memory : throw std::bad_alloc(); }

struct Runtime {
  // It is chosen once, so that a block is freed as it was allocated.
  static const Runtime& InUse() {
    static const Runtime runtime = [] {
      const Runtime host{HostFunction<void*(size_t)>("_Znwm"), HostFunction<void(void*)>("_ZdlPv"),
                         HostFunction<ExceptionsInFlight*()>("__cxa_get_globals")};
      const bool is_whole = host.allocate != nullptr && host.free != nullptr;
      Runtime chosen = is_whole ? Runtime{host.allocate, host.free} : Runtime();
      if (host.exceptions != nullptr) chosen.exceptions = host.exceptions;
      return chosen;
    }();
    return runtime;
  }

  void* (*allocate)(size_t) = [](size_t bytes) { return OrThrow(std::malloc(bytes)); };
  void (*free)(void*) = std::free;
  ExceptionsInFlight* (*exceptions)() = [] {
    thread_local ExceptionsInFlight own{};
    return &own;
  };
};

}  // namespace

// The forms for arrays, and those that do not throw, call these. Nothing over-aligned crosses.
void* operator new(size_t bytes) { return Runtime::InUse().allocate(bytes); }
void operator delete(void* memory) noexcept { Runtime::InUse().free(memory); }
void operator delete(void* memory, size_t /*bytes*/) noexcept { Runtime::InUse().free(memory); }

extern "C" void* __cxa_get_globals() noexcept { return Runtime::InUse().exceptions(); }
extern "C" void* __cxa_get_globals_fast() noexcept { return Runtime::InUse().exceptions(); }
