// Reads pbtxt files, and remembers where each field stands so that errors can point at it.
#ifndef SKIFF_CORE_SCHEMA_SCHEMA_FILE_H_
#define SKIFF_CORE_SCHEMA_SCHEMA_FILE_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/base/status.h"
#include "google/protobuf/message.h"
#include "google/protobuf/text_format.h"

namespace skiff {

// The location of a message, or of one of its fields, in a file.
class Location {
 public:
  Location(std::string file, const google::protobuf::Descriptor* type,
           const google::protobuf::TextFormat::ParseInfoTree* tree)
      : file_(std::move(file)), type_(type), tree_(tree) {}

  // The location of a field of this message; this location, if the text lacks the field.
  Location Field(std::string_view name, int index = 0) const;

  // "FILE:LINE".
  std::string ToString() const { return absl::StrCat(file_, ":", line_); }

  template <class... Parts>
  absl::Status Error(const Parts&... parts) const {
    return InvalidArgument(ToString(), ": ", parts...);
  }

 private:
  std::string file_;
  int line_ = 1;
  const google::protobuf::Descriptor* type_;
  const google::protobuf::TextFormat::ParseInfoTree* tree_;
};

// Parses the text of `file` into `message`. The result refers to `tree`.
absl::StatusOr<Location> ParseSchema(const std::string& file, std::string_view text,
                                     google::protobuf::Message& message,
                                     google::protobuf::TextFormat::ParseInfoTree& tree);

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path);

}  // namespace skiff

#endif  // SKIFF_CORE_SCHEMA_SCHEMA_FILE_H_
