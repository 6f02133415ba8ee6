#include "core/formats/paddle/export/model_image.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/text.h"
#include "core/formats/common/byte_reader.h"
#include "core/formats/common/file_kind.h"
#include "core/formats/paddle/model_paths.h"
#include "core/formats/paddle/save_journal.h"

namespace skiff {
namespace {

namespace fs = std::filesystem;

// What writes a file's contents, piece by piece.
using Pieces = std::vector<ModelImage::RecordWriter>;

// Files are named here by what follows the prefix.
constexpr const char* kWeights = ".pdiparams";
constexpr const char* kProperties = ".meta";

std::string_view ExtensionOf(Format format) {
  return format == Format::kPir ? ".json" : ".pdmodel";
}

std::string SuffixOf(const std::string& function, std::string_view extension) {
  return absl::StrCat(function == kForward ? "" : "." + function, extension);
}

std::map<std::string, Pieces> FilesOf(const ModelImage& image) {
  const auto holding = [](std::string_view bytes) {
    return Pieces{[bytes](ByteWriter& file) { return file.Write(bytes); }};
  };
  std::map<std::string, Pieces> files;
  for (const auto& [function, bytes] : image.programs) {
    files[SuffixOf(function, ExtensionOf(image.format))] = holding(bytes);
  }
  for (const auto& record : image.records) {
    files[kWeights].emplace_back([&record](ByteWriter& file) {
      return WithContext(record.second(file), "weight " + Quoted(record.first));
    });
  }
  if (image.meta) files[kProperties] = holding(*image.meta);
  return files;
}

// Whether the pieces are, byte for byte, those of an existing file.
absl::StatusOr<bool> AreAlreadyIn(const fs::path& path, const Pieces& pieces) {
  absl::StatusOr<ByteReader> file = ByteReader::Open(path);
  if (!file.ok()) return pieces.empty();
  for (const auto& write : pieces) {
    ByteWriter piece;
    SKIFF_RETURN_IF_ERROR(write(piece));
    const std::string bytes = std::move(piece).TakeBytes();
    if (file->ReadString(bytes.size()).value_or("") != bytes) return false;
  }
  return file->remaining() == 0;
}

absl::StatusOr<ByteWriter> WriteAside(const fs::path& path, const Pieces& pieces) {
  SKIFF_ASSIGN_OR_RETURN(ByteWriter file, ByteWriter::Create(path));
  for (const auto& write : pieces) SKIFF_RETURN_IF_ERROR(write(file));
  SKIFF_RETURN_IF_ERROR(file.Flush());
  return file;
}

// What the file at `path` is, or nothing if there is none.
std::optional<FileKind> KindOf(const fs::path& path) {
  if (!FileExists(path)) return std::nullopt;
  const absl::StatusOr<ByteReader> file = ByteReader::Open(path);
  return file.ok() ? Identify(*file) : FileKind::kUnknown;
}

absl::Status InTheWay(const fs::path& file) {
  return InvalidArgument(Quoted(file),
                         " would be replaced or taken for a part of the saved model, and is none; "
                         "remove it or choose another prefix");
}

class ModelWriter {
 public:
  ModelWriter(const ModelImage& image, fs::path prefix)
      : image_(image), prefix_(std::move(prefix)), files_(FilesOf(image)) {}

  absl::Status Write() {
    SKIFF_RETURN_IF_ERROR(StageWhatChanges());
    SaveJournal journal(prefix_);
    SKIFF_RETURN_IF_ERROR(journal.Begin());
    for (const auto& [suffix, pieces] : files_) {
      if (staged_.contains(suffix) || IsInput(suffix)) continue;
      return DataLoss(Quoted(PathOf(suffix)), " was replaced meanwhile; save again");
    }
    has_old_model_ = journal.has_remains();
    SKIFF_RETURN_IF_ERROR(SurveyPrograms());
    SKIFF_RETURN_IF_ERROR(SurveyOtherFiles());
    return journal.Commit(staged_, obsolete_);
  }

 private:
  fs::path PathOf(std::string_view suffix) const { return WithSuffix(prefix_, suffix); }

  bool IsInput(std::string_view suffix) const {
    const std::optional<os::FileIdentity> identity = os::IdentityOf(PathOf(suffix));
    return identity && image_.inputs.contains(*identity);
  }

  absl::Status StageWhatChanges() {
    std::vector<std::string> changing;
    for (const auto& [suffix, pieces] : files_) {
      if (!IsInput(suffix)) {
        changing.push_back(suffix);
        continue;
      }
      SKIFF_ASSIGN_OR_RETURN(const bool stays, AreAlreadyIn(PathOf(suffix), pieces));
      if (stays) continue;
      return InvalidArgument("the save would overwrite ", Quoted(PathOf(suffix)),
                             ", which the model was loaded from; choose another prefix");
    }
    for (const std::string& suffix : changing) {
      const fs::path path = PathOf(suffix);
      SKIFF_ASSIGN_OR_RETURN(ByteWriter file,
                             WithContext(WriteAside(path, files_.at(suffix)), Quoted(path)));
      staged_.emplace(suffix, std::move(file));
    }
    return absl::OkStatus();
  }

  // A program that stays would be loaded with weights that are not its own, or as a function of a
  // model that it is no part of. Only one in the other format may, if the weights are the same.
  absl::Status SurveyPrograms() {
    for (const auto& [function, bytes] : image_.programs) {
      const fs::path file = PathOf(SuffixOf(function, ExtensionOf(image_.format)));
      if (KindOf(file).value_or(FileKind::kEmpty) != FileKind::kEmpty && !StartsLikeAProgram(file))
        return InTheWay(file);
    }
    for (const Format format : {Format::kPdmodel, Format::kPir}) {
      for (const auto& [name, file] : FunctionsWithPrefix(prefix_, ExtensionOf(format))) {
        const bool is_program = StartsLikeAProgram(file);
        // Settings in PREFIX.json are no obstacle: PREFIX.pdmodel is looked for first.
        if (!is_program && format == Format::kPir && name == kForward &&
            image_.programs.contains(name)) {
          continue;
        }
        has_old_model_ |= is_program;
        SKIFF_ASSIGN_OR_RETURN(const bool fits, IsReplacedOrTwin(name, file, format));
        if (!fits) return InTheWay(file);
      }
    }
    return absl::OkStatus();
  }

  absl::StatusOr<bool> IsReplacedOrTwin(const std::string& function, const fs::path& file,
                                        Format format) {
    if (!image_.programs.contains(function)) return false;
    if (format == image_.format) return file == PathOf(SuffixOf(function, ExtensionOf(format)));
    if (!has_twin_) {
      const auto weights = files_.find(kWeights);
      SKIFF_ASSIGN_OR_RETURN(
          has_twin_, KeepsItsWeights()
                         ? true
                         : AreAlreadyIn(PathOf(kWeights),
                                        weights != files_.end() ? weights->second : Pieces()));
    }
    return has_twin_;
  }

  bool KeepsItsWeights() const { return files_.contains(kWeights) && !staged_.contains(kWeights); }

  // Weights and properties are the old model's only beside its programs.
  absl::Status SurveyOtherFiles() {
    const std::optional<FileKind> kind = KindOf(PathOf(kProperties));
    SKIFF_RETURN_IF_ERROR(Claim(kProperties, has_old_model_ && (kind == FileKind::kProperties ||
                                                                kind == FileKind::kEmpty)));
    SKIFF_RETURN_IF_ERROR(ClaimWeights(kWeights, has_old_model_));
    // Paddle gives each function weights of its own, beside those that they share.
    for (const auto& [function, bytes] : image_.programs) {
      if (function == kForward) continue;
      const bool has_program = StartsLikeAProgram(PathOf(SuffixOf(function, ".json"))) ||
                               StartsLikeAProgram(PathOf(SuffixOf(function, ".pdmodel")));
      SKIFF_RETURN_IF_ERROR(ClaimWeights(SuffixOf(function, kWeights), has_program));
    }
    return absl::OkStatus();
  }

  // Skiff does not read Paddle's notes on the weights, so a stranger of that name may stay.
  absl::Status ClaimWeights(const std::string& suffix, bool is_of_old_model) {
    const std::string notes = suffix + ".info";
    if (is_of_old_model && !KeepsItsWeights() && KindOf(PathOf(notes)) == FileKind::kPickle) {
      SKIFF_RETURN_IF_ERROR(Claim(notes, is_of_old_model));
    }
    return Claim(suffix, is_of_old_model);
  }

  // Decides on whatever has a name under which loading would look for a part of the new model.
  absl::Status Claim(const std::string& suffix, bool is_of_old_model) {
    const std::optional<FileKind> kind = KindOf(PathOf(suffix));
    if (!kind || IsInput(suffix)) return absl::OkStatus();
    if (!is_of_old_model) {
      return kind == FileKind::kEmpty ? absl::OkStatus() : InTheWay(PathOf(suffix));
    }
    if (!has_twin_ && !files_.contains(suffix)) obsolete_.insert(suffix);
    return absl::OkStatus();
  }

  const ModelImage& image_;
  fs::path prefix_;
  std::map<std::string, Pieces> files_;
  // The new files, written but not yet visible: all of `files_` but the unchanged inputs.
  std::map<std::string, ByteWriter> staged_;
  std::set<std::string> obsolete_;
  bool has_old_model_ = false;
  // Whether a program in the other format stays, and with it all that it needs.
  bool has_twin_ = false;
};

}  // namespace

absl::Status WriteModel(const ModelImage& image, fs::path prefix) {
  if (prefix.extension() == ExtensionOf(image.format)) prefix.replace_extension();
  if (!prefix.has_filename() || prefix.filename() == "." || prefix.filename() == "..") {
    return InvalidArgument("the prefix ", Quoted(prefix),
                           " lacks a name for the files; give one such as ",
                           Quoted(prefix / "inference"));
  }
  SKIFF_RETURN_IF_ERROR(WithContext(os::CreateFoldersOf(prefix), Quoted(prefix)));
  os::RemoveAbandonedFiles(prefix.parent_path());
  return ModelWriter(image, std::move(prefix)).Write();
}

}  // namespace skiff
