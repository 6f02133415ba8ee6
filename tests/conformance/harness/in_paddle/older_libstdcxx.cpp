// What GCC 13 and later expect of libstdc++, and that of GCC 12 does not do.
#include <exception>
#include <ios>
#include <string>

#if defined(__GLIBCXX__) && _GLIBCXX_RELEASE >= 13

namespace {
const std::ios_base::Init standard_streams;
}  // namespace

extern "C" void* __cxa_begin_catch(void* exception) noexcept;

extern "C" [[noreturn]] void __cxa_call_terminate(void* exception) noexcept {
  if (exception != nullptr) __cxa_begin_catch(exception);
  std::terminate();
}

template void std::string::_M_replace_cold(char*, size_t, const char*, size_t, size_t);

#endif
