#include "core/formats/export/model_image.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "core/base/text.h"
#include "core/formats/byte_reader.h"
#include "core/formats/model_paths.h"

namespace skiff {
namespace {

namespace fs = std::filesystem;

std::string_view ExtensionOf(Format format) {
  return format == Format::kPir ? ".json" : ".pdmodel";
}

fs::path Named(const fs::path& prefix, std::string_view suffix) {
  return fs::path(prefix) += suffix;
}

fs::path ProgramFileOf(const fs::path& prefix, const std::string& function, Format format) {
  return Named(prefix,
               absl::StrCat(function == kForward ? "" : "." + function, ExtensionOf(format)));
}

// Whether the records are, byte for byte, those of an existing file.
absl::StatusOr<bool> AreAlreadyIn(const fs::path& path, const ModelImage& image) {
  absl::StatusOr<ByteReader> file = ByteReader::Open(path);
  if (!file.ok()) return image.records.empty();
  for (const auto& [name, write] : image.records) {
    ByteWriter record;
    SKIFF_RETURN_IF_ERROR(write(record));
    const std::string bytes = std::move(record).TakeBytes();
    if (file->ReadString(bytes.size()).value_or("") != bytes) return false;
  }
  return file->remaining() == 0;
}

// A program that stays would be loaded with weights that are not its own, or as a function of a
// model that it is no part of. Only one in the other format may, if the weights are the same.
// Returns whether there is such a one.
absl::StatusOr<bool> CheckNothingIsStranded(const ModelImage& image, const fs::path& prefix) {
  std::optional<bool> weights_stay;
  for (const Format format : {Format::kPdmodel, Format::kPir}) {
    for (const auto& [name, file] : FunctionsWithPrefix(prefix, ExtensionOf(format))) {
      const bool is_saved = image.programs.contains(name);
      if (format == image.format && is_saved && file == ProgramFileOf(prefix, name, format))
        continue;
      if (format != image.format && is_saved) {
        if (!weights_stay) {
          SKIFF_ASSIGN_OR_RETURN(weights_stay, AreAlreadyIn(Named(prefix, ".pdiparams"), image));
        }
        if (*weights_stay) continue;
      }
      return InvalidArgument(
          Quoted(file.string()),
          " would be taken for a part of the saved model, and is none; remove it "
          "or choose another prefix");
    }
  }
  return weights_stay.has_value();
}

class Transaction {
 public:
  absl::Status Stage(const fs::path& path, const ModelImage::RecordWriter& write) {
    const std::string name = Quoted(path.string());
    SKIFF_ASSIGN_OR_RETURN(ByteWriter file, WithContext(ByteWriter::Create(path), name));
    SKIFF_RETURN_IF_ERROR(WithContext(write(file), name));
    SKIFF_RETURN_IF_ERROR(WithContext(file.Flush(), name));
    staged_.emplace(path, std::move(file));
    return absl::OkStatus();
  }

  absl::Status StageBytes(const fs::path& path, std::string_view bytes) {
    return Stage(path, [&](ByteWriter& file) { return file.Write(bytes); });
  }

  // The file goes, unless one is staged in its place.
  void Obsolete(const fs::path& path) { obsolete_.insert(path); }

  absl::Status Commit(const fs::path& marker_path) {
    SKIFF_ASSIGN_OR_RETURN(os::Marker marker, WithContext(os::Marker::Place(marker_path),
                                                          Quoted(marker_path.string())));
    for (const fs::path& path : obsolete_) {
      if (staged_.contains(path)) continue;
      SKIFF_RETURN_IF_ERROR(WithContext(os::RemoveFile(path), Quoted(path.string())));
    }
    for (auto& [path, file] : staged_)
      SKIFF_RETURN_IF_ERROR(WithContext(file.Commit(), Quoted(path.string())));
    return WithContext(marker.Remove(), Quoted(marker_path.string()));
  }

 private:
  std::map<fs::path, ByteWriter> staged_;
  std::set<fs::path> obsolete_;
};

}  // namespace

absl::Status WriteModel(const ModelImage& image, fs::path prefix) {
  if (prefix.extension() == ExtensionOf(image.format)) prefix.replace_extension();
  if (!prefix.has_filename() || prefix.filename() == "." || prefix.filename() == "..") {
    return InvalidArgument("the prefix ", Quoted(prefix.string()),
                           " lacks a name for the files; give one such as ",
                           Quoted((prefix / "inference").string()));
  }
  SKIFF_RETURN_IF_ERROR(WithContext(os::CreateFoldersOf(prefix), Quoted(prefix.string())));
  SKIFF_ASSIGN_OR_RETURN(const bool has_twin, CheckNothingIsStranded(image, prefix));

  Transaction files;
  if (!image.records.empty()) {
    SKIFF_RETURN_IF_ERROR(files.Stage(Named(prefix, ".pdiparams"), [&](ByteWriter& file) {
      for (const auto& [name, write] : image.records) {
        SKIFF_RETURN_IF_ERROR(WithContext(write(file), "weight " + Quoted(name)));
      }
      return absl::OkStatus();
    }));
  }
  if (image.meta) SKIFF_RETURN_IF_ERROR(files.StageBytes(Named(prefix, ".meta"), *image.meta));
  for (const auto& [function, bytes] : image.programs) {
    const fs::path program = ProgramFileOf(prefix, function, image.format);
    SKIFF_RETURN_IF_ERROR(files.StageBytes(program, bytes));
    if (has_twin) continue;
    // Paddle gives each function weights of its own, beside those that they share.
    files.Obsolete(fs::path(program).replace_extension(".pdiparams"));
    files.Obsolete(fs::path(program).replace_extension(".pdiparams.info"));
  }
  if (!has_twin) files.Obsolete(Named(prefix, ".pdiparams"));
  if (!has_twin) files.Obsolete(Named(prefix, ".meta"));
  return files.Commit(UnfinishedSaveMarker(prefix));
}

}  // namespace skiff
