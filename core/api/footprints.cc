#include "core/api/footprints.h"

#include <map>
#include <ranges>
#include <string_view>

namespace skiff {
namespace {

int64_t BytesOf(const Vocabulary& vocabulary) {
  constexpr int64_t kEntryBytes = 80;
  int64_t bytes = 0;
  for (const auto& [token, id] : vocabulary) bytes += kEntryBytes + std::ssize(token);
  return bytes;
}

template <class T>
int64_t BytesOf(const T& value) {
  int64_t bytes = sizeof value;
  if constexpr (std::ranges::range<T>) {
    for (const auto& member : value) bytes += BytesOf(member);
  }
  return bytes;
}

}  // namespace

Resources FootprintOf(const Lod& lod) { return {.bytes = kObjectBytes + BytesOf(lod)}; }

Resources FootprintOf(const Variable& variable) {
  const auto* vocabulary = std::get_if<Vocabulary>(&variable);
  return {.bytes = kObjectBytes + (vocabulary != nullptr ? BytesOf(*vocabulary) : 0)};
}

Resources FootprintOf(const OpDesc& desc) {
  // An operator keeps each attribute as it was given, and as it was checked.
  int64_t bytes = 4 * kObjectBytes;
  for (const auto& [name, attribute] : desc.attributes) {
    bytes += 2 * std::visit([](const auto& value) { return BytesOf(value); }, attribute);
  }
  return {.bytes = bytes};
}

Resources FootprintOf(const ModelFiles& files, bool keep_source) {
  Resources kept;
  for (const auto& [name, vocabulary] : files.weights->vocabularies) {
    kept.bytes += BytesOf(vocabulary);
  }
  if (!keep_source) return kept;

  bool is_on_disk = false;
  for (const auto& [name, function] : files.functions) {
    is_on_disk = !function.path.empty();
    is_on_disk ? ++kept.files : kept.bytes += function.bytes.size();
  }
  std::map<std::string_view, int64_t> sizes;
  for (const auto& [name, record] : files.weights->tensors) {
    sizes[record.file_name] = record.elements.size();
  }
  // A function has one file of weights at most, unless each weight has its own. Those are copied.
  const bool are_open = is_on_disk && sizes.size() <= files.functions.size();
  for (const auto& [file, size] : sizes) are_open ? ++kept.files : kept.bytes += size;
  return kept;
}

Resources FootprintOf(const onnx::OnnxFile& file, bool keep_source) {
  if (!keep_source) return {};
  return {.bytes = std::ssize(file.outline) + (file.path.empty() ? file.reader.file_bytes() : 0),
          .files = file.reader.open_files()};
}

}  // namespace skiff
