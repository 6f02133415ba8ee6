#ifndef SKIFF_CORE_BASE_STATUS_H_
#define SKIFF_CORE_BASE_STATUS_H_

#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

namespace skiff {

// Each of these joins its arguments into the message.
template <class... Parts>
[[gnu::cold, gnu::noinline]] absl::Status InvalidArgument(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}
template <class... Parts>
[[gnu::cold, gnu::noinline]] absl::Status NotFound(const Parts&... parts) {
  return absl::NotFoundError(absl::StrCat(parts...));
}
template <class... Parts>
[[gnu::cold, gnu::noinline]] absl::Status DataLoss(const Parts&... parts) {
  return absl::DataLossError(absl::StrCat(parts...));
}
template <class... Parts>
[[gnu::cold, gnu::noinline]] absl::Status Unimplemented(const Parts&... parts) {
  return absl::UnimplementedError(absl::StrCat(parts...));
}
template <class... Parts>
[[gnu::cold, gnu::noinline]] absl::Status ResourceExhausted(const Parts&... parts) {
  return absl::ResourceExhaustedError(absl::StrCat(parts...));
}

// `status` with "context: " before its message. Success stays success.
inline absl::Status WithContext(const absl::Status& status, std::string_view context) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(context, ": ", status.message())};
}
template <class T>
absl::StatusOr<T> WithContext(absl::StatusOr<T> result, std::string_view context) {
  if (result.ok()) return result;
  return WithContext(result.status(), context);
}

#define SKIFF_RETURN_IF_ERROR(expression)                                          \
  do {                                                                             \
    if (absl::Status skiff_status = (expression); !skiff_status.ok()) [[unlikely]] \
      return skiff_status;                                                         \
  } while (false)

#define SKIFF_PASTE_EXPANDED(a, b) a##b
#define SKIFF_PASTE(a, b) SKIFF_PASTE_EXPANDED(a, b)

// `target` may be a declaration.
#define SKIFF_ASSIGN_OR_RETURN(target, ...) \
  SKIFF_ASSIGN_OR_RETURN_VIA(SKIFF_PASTE(skiff_result_, __LINE__), target, __VA_ARGS__)
#define SKIFF_ASSIGN_OR_RETURN_VIA(result, target, ...) \
  auto result = (__VA_ARGS__);                          \
  if (!result.ok()) [[unlikely]]                        \
    return std::move(result).status();                  \
  target = *std::move(result)

}  // namespace skiff

#endif  // SKIFF_CORE_BASE_STATUS_H_
