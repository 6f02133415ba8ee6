#ifndef SKIFF_CORE_SCHEMA_SPEC_STORAGE_H_
#define SKIFF_CORE_SCHEMA_SPEC_STORAGE_H_

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/types/span.h"

namespace skiff {

// Owns what the views and spans of an OpSpec point at.
class SpecStorage {
 public:
  std::string_view Keep(std::string text) { return *Own(std::move(text)); }

  template <class T>
  absl::Span<const T> Keep(std::vector<T> list) {
    return *Own(std::move(list));
  }

  // Keeps only the list; the strings must outlive it.
  template <class Strings>
  absl::Span<const std::string_view> KeepNames(const Strings& names) {
    return Keep(std::vector<std::string_view>(names.begin(), names.end()));
  }

 private:
  template <class T>
  const T* Own(T value) {
    auto owned = std::make_shared<const T>(std::move(value));
    owned_.push_back(owned);
    return owned.get();
  }

  std::vector<std::shared_ptr<const void>> owned_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_SCHEMA_SPEC_STORAGE_H_
