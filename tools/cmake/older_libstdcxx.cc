// GCC 13 and later call two functions that the libstdc++ of GCC 12 lacks. Each shipped binary has a
// private copy of them, so that it loads on Debian 12 and Ubuntu 22.04.
#include <exception>
#include <string>

#if defined(__GLIBCXX__) && _GLIBCXX_RELEASE >= 13

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,bugprone-std-namespace-modification)
extern "C" void* __cxa_begin_catch(void* exception) noexcept;

extern "C" [[noreturn]] void __cxa_call_terminate(void* exception) noexcept {
  if (exception != nullptr) __cxa_begin_catch(exception);
  std::terminate();
}

template void std::string::_M_replace_cold(char*, size_t, const char*, size_t, size_t);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,bugprone-std-namespace-modification)

#endif
