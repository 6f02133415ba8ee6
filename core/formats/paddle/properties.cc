#include "core/formats/paddle/properties.h"

#include <utility>
#include <vector>

#include "core/base/text.h"
#include "core/formats/common/file_kind.h"
#include "core/formats/common/limits.h"
#include "schema/paddle_properties.pb.h"

namespace skiff {
namespace {

using Entry = paddle::Properties::Entry;

enum EntryType { kReal = 1, kInteger = 2, kText = 3, kReals = 6, kIntegers = 7, kTexts = 8 };

absl::StatusOr<Property> ValueOf(const Entry& entry) {
  switch (entry.type()) {
    case kReal:
      return double{entry.real()};
    case kInteger:
      return int64_t{entry.integer()};
    case kText:
      return entry.text();
    case kReals:
      return std::vector<double>(entry.reals().begin(), entry.reals().end());
    case kIntegers:
      return std::vector<int64_t>(entry.integers().begin(), entry.integers().end());
    case kTexts:
      return std::vector<std::string>(entry.texts().begin(), entry.texts().end());
    default:
      return Unimplemented("property ", Quoted(entry.name()), " is of Paddle's type ", entry.type(),
                           "; only numbers, strings and lists of them are supported");
  }
}

}  // namespace

absl::StatusOr<std::string> ReadPropertiesBytes(ByteReader file) {
  // Paddle writes an empty file for a layer without properties.
  const FileKind kind = Identify(file);
  if (kind != FileKind::kProperties && kind != FileKind::kEmpty) {
    return WrongKindOfFile(kind, "a model's properties");
  }
  SKIFF_RETURN_IF_ERROR(CheckLimit(file.size(), kMaxPropertiesBytes, "bytes"));
  return file.ReadString(file.size());
}

absl::StatusOr<Properties> ParseProperties(std::string_view bytes) {
  paddle::Properties proto;
  if (!proto.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    return DataLoss("the properties are cut short or damaged; copy or download them again");
  }
  Properties properties;
  for (const Entry& entry : proto.entries()) {
    SKIFF_ASSIGN_OR_RETURN(properties[entry.name().substr(entry.name().find('.') + 1)],
                           ValueOf(entry));
  }
  return properties;
}

std::string SerializeTextProperties(const Properties& properties) {
  paddle::Properties proto;
  for (const auto& [name, property] : properties) {
    const auto* text = std::get_if<std::string>(&property);
    if (text == nullptr) continue;
    Entry& entry = *proto.add_entries();
    entry.set_name("Model." + name);
    entry.set_type(kText);
    entry.set_text(*text);
  }
  return proto.SerializeAsString();
}

}  // namespace skiff
