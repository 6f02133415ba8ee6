#ifndef SKIFF_CORE_VISION_FAILURES_H_
#define SKIFF_CORE_VISION_FAILURES_H_

#include <filesystem>
#include <new>
#include <string>

#include "absl/strings/str_cat.h"
#include "skiff/error.h"

namespace skiff::vision {

template <class... Parts>
[[noreturn]] void Fail(ErrorCode code, const Parts&... parts) {
  throw Error(code, absl::StrCat(parts...));
}

std::string Quoted(const std::filesystem::path& path);

// Returns `body()`. Whatever it throws leaves as an Error, with any `subject` before its message.
template <class Body>
auto About(const std::string& subject, const Body& body) {
  const char* colon = subject.empty() ? "" : ": ";
  try {
    return body();
  } catch (const Error& error) {
    Fail(error.code(), subject, colon, error.what());
  } catch (const std::bad_alloc&) {
    Fail(ErrorCode::kResourceExhausted, subject, colon, "out of memory");
  } catch (const std::filesystem::filesystem_error& error) {
    Fail(ErrorCode::kFileAccess, subject, colon, error.code().message());
  }
}

}  // namespace skiff::vision

#endif  // SKIFF_CORE_VISION_FAILURES_H_
