// The border between statuses, inside, and exceptions, outside.
#ifndef SKIFF_CORE_API_ERRORS_H_
#define SKIFF_CORE_API_ERRORS_H_

#include <new>
#include <stdexcept>
#include <utility>

#include "absl/status/statusor.h"
#include "skiff/error.h"

namespace skiff {

[[noreturn]] void Throw(const absl::Status& failure);

inline void ThrowIfError(const absl::Status& status) {
  if (!status.ok()) Throw(status);
}

template <class T>
T ValueOrThrow(absl::StatusOr<T> result) {
  ThrowIfError(result.status());
  return *std::move(result);
}

// Turns the exception that is being handled into an Error, and throws that.
[[noreturn]] void RethrowAsError();

// Returns `body()`. Whatever it throws, such as std::bad_alloc, leaves as an Error.
template <class Body>
auto Guarded(const Body& body) {
  try {
    return body();
  } catch (const std::exception&) {
    RethrowAsError();
  }
}

}  // namespace skiff

#endif  // SKIFF_CORE_API_ERRORS_H_
