#include "core/formats/paddle/combine.h"

#include <utility>

#include "core/base/text.h"
#include "core/formats/common/file_kind.h"
#include "core/tensor/lod.h"

namespace skiff {
namespace {

std::string LabelOf(const Strings& names, size_t position) {
  return absl::StrCat("variable ",
                      names.empty() ? absl::StrCat(position) : Quoted(names[position]));
}

absl::Status ReadRecord(ByteReader& file, VariableKind kind, size_t position, RecordSink sink) {
  if (file.remaining() == 0) return DataLoss("the file ends before it");
  if (kind == VariableKind::kVocabulary) {
    SKIFF_ASSIGN_OR_RETURN(Vocabulary vocabulary, ReadVocabularyRecord(file));
    return sink.vocabulary(position, std::move(vocabulary));
  }
  SKIFF_ASSIGN_OR_RETURN(const TensorHeader header, ReadTensorHeader(file));
  if (const absl::Status fit = CheckLod(header.lod, header.tensor); !fit.ok()) {
    return DataLoss("the record is damaged: ", fit.message());
  }
  SKIFF_RETURN_IF_ERROR(file.Require(header.tensor.byte_size()));
  return sink.tensor(position, header);
}

}  // namespace

void Combination::Add(const TensorView& tensor, Lod lod, Downloader download) {
  entries_.push_back({.tensor = tensor,
                      .stored_as = as_float16_ ? NarrowedToFloat16(tensor.dtype()) : tensor.dtype(),
                      .lod = std::move(lod),
                      .download = std::move(download)});
}

void Combination::Add(const Vocabulary& vocabulary) {
  entries_.push_back({.vocabulary = &vocabulary});
}

int64_t Combination::byte_size() const {
  int64_t bytes = 0;
  for (const Entry& entry : entries_) {
    bytes += entry.vocabulary != nullptr
                 ? VocabularyRecordSize(*entry.vocabulary)
                 : TensorRecordSize(entry.tensor, entry.stored_as, entry.lod);
  }
  return bytes;
}

absl::Status Combination::WriteTo(std::span<std::byte> memory) const {
  ByteWriter writer(memory);
  return Write(writer);
}

absl::Status Combination::Save(const std::filesystem::path& path, bool overwrite) const {
  const auto save = [&]() -> absl::Status {
    SKIFF_RETURN_IF_ERROR(os::CreateFoldersOf(path));
    SKIFF_ASSIGN_OR_RETURN(
        ByteWriter file,
        ByteWriter::Create(path, overwrite ? os::IfExists::kReplace : os::IfExists::kFail));
    SKIFF_RETURN_IF_ERROR(Write(file));
    return file.Commit();
  };
  return WithContext(save(), Quoted(path));
}

absl::Status Combination::Write(ByteWriter& file) const {
  if (entries_.empty()) return InvalidArgument("there are no variables to save");
  for (size_t i = 0; i < entries_.size(); ++i) {
    const Entry& entry = entries_[i];
    const absl::Status status =
        entry.vocabulary != nullptr
            ? WriteVocabularyRecord(file, *entry.vocabulary)
            : WriteTensorRecord(file, entry.tensor, entry.stored_as, entry.lod, entry.download);
    if (status.ok()) continue;
    const std::string kind = entry.vocabulary != nullptr ? "a vocabulary" : entry.tensor.Describe();
    return WithContext(status, absl::StrCat(LabelOf(names_, i), " (", kind, ")"));
  }
  return absl::OkStatus();
}

absl::Status ReadCombined(ByteReader& file, absl::Span<const VariableKind> kinds,
                          const Strings& names, RecordSink sink) {
  const auto kind_at = [&](size_t i) { return kinds.empty() ? VariableKind::kTensor : kinds[i]; };
  if (const FileKind kind = Identify(file);
      kind_at(0) == VariableKind::kTensor && kind != FileKind::kWeights) {
    return WrongKindOfFile(kind, "a file of Paddle tensors");
  }
  for (size_t i = 0; kinds.empty() ? file.remaining() > 0 : i < kinds.size(); ++i) {
    const absl::Status status = ReadRecord(file, kind_at(i), i, sink);
    if (!status.ok()) return WithContext(status, LabelOf(names, i));
  }
  if (file.remaining() == 0) return absl::OkStatus();
  return DataLoss(Counted(file.remaining(), "byte"), " are left after ",
                  Counted(std::ssize(kinds), "variable"), ", so the file holds others");
}

absl::Status ReadSource(const TensorView* bytes, std::string_view file_path, bool is_from_memory,
                        absl::FunctionRef<absl::Status(ByteReader& file)> read) {
  if (bytes != nullptr || is_from_memory) {
    ByteReader memory(bytes != nullptr ? std::string_view(bytes->data<char>(), bytes->byte_size())
                                       : file_path);
    return read(memory);
  }
  absl::StatusOr<ByteReader> file = ByteReader::Open(PathFromUtf8(file_path));
  return WithContext(file.ok() ? read(*file) : file.status(), Quoted(file_path));
}

}  // namespace skiff
