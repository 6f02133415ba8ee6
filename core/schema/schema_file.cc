#include "core/schema/schema_file.h"

#include <algorithm>

#include "absl/strings/strip.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "google/protobuf/io/tokenizer.h"

namespace skiff {
namespace {

constexpr int64_t kMostBytes = 16 << 20;

class FirstError : public google::protobuf::io::ErrorCollector {
 public:
  explicit FirstError(std::string file) : file_(std::move(file)) {}

#if GOOGLE_PROTOBUF_VERSION < 4022000
  void AddError(int line, int /*column*/, const std::string& message) override {
#else
  void RecordError(int line, int /*column*/, std::string_view message) override {
#endif
    status_.Update(InvalidArgument(file_, ":", std::max(line, 0) + 1, ": ", Printable(message)));
  }
  const absl::Status& status() const { return status_; }

 private:
  std::string file_;
  absl::Status status_;
};

}  // namespace

Location Location::Field(std::string_view name, int index) const {
  Location location = *this;
  location.tree_ = nullptr;
  const auto* field = tree_ != nullptr ? type_->FindFieldByName(std::string(name)) : nullptr;
  if (field == nullptr) return location;
  if (!field->is_repeated()) index = -1;
  if (const int line = tree_->GetLocation(field, index).line; line >= 0) location.line_ = line + 1;
  location.type_ = field->message_type();
  if (location.type_ != nullptr) location.tree_ = tree_->GetTreeForNested(field, index);
  return location;
}

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path) {
  SKIFF_ASSIGN_OR_RETURN(const auto file, WithContext(os::InputFile::Open(path), Utf8Of(path)));
  if (file.size() > kMostBytes) return InvalidArgument(Utf8Of(path), ": too large to be a schema");
  std::string text(file.size(), '\0');
  SKIFF_RETURN_IF_ERROR(WithContext(file.Read(0, file.size(), text.data()), Utf8Of(path)));
  return text;
}

absl::StatusOr<Location> ParseSchema(const std::string& file, std::string_view text,
                                     google::protobuf::Message& message,
                                     google::protobuf::TextFormat::ParseInfoTree& tree) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    return InvalidArgument(file, ":1: the file is UTF-16; save it as UTF-8");
  }
  FirstError errors(file);
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&errors);
  parser.WriteLocationsTo(&tree);
  if (!parser.ParseFromString(std::string(absl::StripPrefix(text, "\xEF\xBB\xBF")), &message)) {
    return errors.status();
  }
  return Location(file, message.GetDescriptor(), &tree);
}

}  // namespace skiff
