#include "core/formats/paddle/model_files.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_join.h"
#include "core/base/text.h"
#include "core/formats/common/file_kind.h"
#include "core/formats/common/limits.h"
#include "core/formats/paddle/overwritten_function.h"
#include "core/formats/paddle/save_journal.h"
#include "core/formats/paddle/shared_weights.h"

namespace skiff {
namespace {

namespace fs = std::filesystem;

constexpr const char* kExtensions[] = {".pdmodel", ".json"};

absl::StatusOr<ProgramFile> ReadProgramFile(const fs::path& path, const ByteReader& file) {
  SKIFF_ASSIGN_OR_RETURN(const std::string bytes, ReadProgramBytes(file));
  SKIFF_ASSIGN_OR_RETURN(StoredProgram program, ParseProgram(bytes));
  return ProgramFile{path, file, ChecksumOf(bytes), std::move(program)};
}

absl::Status SeveralModels(const fs::path& where, const std::vector<fs::path>& programs) {
  const auto stem = [](std::string* text, const fs::path& program) {
    *text += Printable(Utf8Of(program.stem()));
  };
  return InvalidArgument(Quoted(where), " holds several models (",
                         absl::StrJoin(programs, ", ", stem), "); give the path of one");
}

const std::string* FunctionIn(const ModelFiles& model, const fs::path& program_file) {
  for (const auto& [name, function] : model.functions) {
    if (function.path.stem() == program_file.stem()) return &name;
  }
  return nullptr;
}

// Opens the programs under one prefix, of which the first must load, and all that goes with them.
class Assembler {
 public:
  Assembler(fs::path prefix, std::vector<FunctionPath> paths)
      : prefix_(std::move(prefix)), paths_(std::move(paths)) {}

  absl::StatusOr<ModelFiles> Assemble() {
    model_.selected = paths_[0].name;
    SKIFF_RETURN_IF_ERROR(ReadPrograms());
    model_.weights = FindWeights();
    SKIFF_RETURN_IF_ERROR(ReadProperties());
    if (!model_.weights.ok()) model_.weights = Explained(model_.weights.status());
    for (const auto& [path, file] : opened_) {
      if (file.ok()) model_.paths.push_back(path);
    }
    RenameOverwrittenFunction(prefix_, model_);
    return std::move(model_);
  }

  // Whether each path that was opened, or found missing, is still as it was.
  bool IsUnchanged() const {
    return std::ranges::all_of(opened_, [](const auto& entry) {
      const auto& [path, file] = entry;
      return file.ok() ? file->IsAt(path) : !absl::IsNotFound(file.status()) || !FileExists(path);
    });
  }

 private:
  const absl::StatusOr<ByteReader>& Open(const fs::path& path) {
    const auto found = opened_.find(path);
    return found != opened_.end() ? found->second
                                  : opened_.emplace(path, ByteReader::Open(path)).first->second;
  }

  WeightsFile OpenWeights(const fs::path& path) {
    return {"weights file " + Quoted(path), Open(path)};
  }

  absl::StatusOr<ProgramFile> ReadProgram(const fs::path& path) {
    if (std::ssize(model_.functions) + std::ssize(model_.left_out) >= kMaxFunctions) {
      return CheckLimit(std::ssize(paths_), kMaxFunctions, "programs under its prefix");
    }
    SKIFF_ASSIGN_OR_RETURN(const ByteReader file, Open(path));
    return ReadProgramFile(path, file);
  }

  absl::Status ReadPrograms() {
    for (const auto& [name, path] : paths_) {
      absl::StatusOr<ProgramFile> function = WithContext(ReadProgram(path), Quoted(path));
      if (function.ok()) {
        model_.functions.emplace(name, *std::move(function));
      } else if (name == model_.selected) {
        return function.status();
      } else {
        model_.left_out[name] = function.status();
      }
    }
    return absl::OkStatus();
  }

  absl::StatusOr<WeightIndex> FindWeights() {
    const ProgramFile& first = model_.functions.at(model_.selected);
    if (HasFixedName(first.path) && !FileExists(WeightsFileOf(first.path))) {
      const fs::path folder = first.path.parent_path();
      for (const StoredPort& weight : first.program.weights) {
        model_.paths.push_back(folder / weight.info.name);
      }
      for (const std::string& name : first.program.vocabularies) {
        model_.paths.push_back(folder / name);
      }
      return IndexWeightsFolder(folder, first.program);
    }
    std::vector<WeightsCandidate> candidates;
    Strings names;
    for (const auto& [name, path] : paths_) {
      if (!model_.functions.contains(name)) continue;
      names.push_back(name);
      candidates.push_back({&model_.functions.at(name).program, OpenWeights(WeightsFileOf(path)),
                            /*may_share=*/path.stem().stem() == prefix_.filename()});
    }
    WeightsFile prefix_file = OpenWeights(fs::path(prefix_) += ".pdiparams");
    prefix_file.may_hold_others =
        first.program.format == Format::kPir && Open(fs::path(prefix_) += ".meta").ok();
    SKIFF_ASSIGN_OR_RETURN(SharedWeights shared, FindSharedWeights(candidates, prefix_file));
    for (size_t i = 0; i < names.size(); ++i) {
      const Membership& member = shared.members[i];
      model_.functions.at(names[i]).is_optional = !member.shares_a_file;
      if (!member.status.ok()) model_.LeaveOut(names[i], member.status);
    }
    return std::move(shared.index);
  }

  // Paddle 2.6 names the file after the last function.
  absl::Status ReadProperties() {
    std::vector<fs::path> choices = {fs::path(prefix_) += ".meta"};
    for (const auto& [name, function] : model_.functions) {
      choices.push_back(fs::path(function.path).replace_extension(".meta"));
    }
    for (const fs::path& path : choices) {
      if (!absl::IsNotFound(Open(path).status())) {
        return WithContext(ReadProperties(path), Quoted(path));
      }
    }
    return absl::OkStatus();
  }

  absl::Status ReadProperties(const fs::path& path) {
    SKIFF_ASSIGN_OR_RETURN(const ByteReader file, Open(path));
    SKIFF_ASSIGN_OR_RETURN(model_.meta, ReadPropertiesBytes(file));
    SKIFF_ASSIGN_OR_RETURN(model_.properties, ParseProperties(*model_.meta));
    return absl::OkStatus();
  }

  // A file that functions share fits only if every one of their programs is there.
  absl::Status Explained(const absl::Status& failure) const {
    if (!absl::IsDataLoss(failure)) return failure;
    if (!model_.left_out.empty()) {
      return DataLoss(failure.message(), "; or else they are shared with ",
                      model_.left_out.begin()->second.message());
    }
    if (!model_.meta) return failure;
    return DataLoss(failure.message(), "; or else a function's program is missing");
  }

  fs::path prefix_;
  std::vector<FunctionPath> paths_;
  std::map<fs::path, absl::StatusOr<ByteReader>> opened_;
  ModelFiles model_;
};

// `list` gives the model's programs. Its first call must give at least one.
absl::StatusOr<ModelFiles> Assemble(const fs::path& prefix,
                                    absl::FunctionRef<std::vector<FunctionPath>()> list) {
  SKIFF_RETURN_IF_ERROR(SettleSave(prefix));
  const std::vector<FunctionPath> paths = list();
  if (paths.empty()) return NotFound("no model at ", Quoted(prefix));
  Assembler assembler(prefix, paths);
  absl::StatusOr<ModelFiles> model = assembler.Assemble();
  // The order matters: a file that was opened before this moment without a save, and is still at
  // its path afterwards, was there during it.
  SKIFF_RETURN_IF_ERROR(SettleSave(prefix));
  if (assembler.IsUnchanged() && list() == paths) return model;
  return DataLoss("the files of ", Quoted(prefix),
                  " were replaced, as by a save, while they were being opened; load it again");
}

absl::StatusOr<ModelFiles> OpenPrefix(const fs::path& prefix, const fs::path& extension) {
  return Assemble(prefix, [&] { return FunctionsWithPrefix(prefix, extension); });
}

// The function that a program file is, in the widest model that takes it in.
absl::StatusOr<ModelFiles> OpenProgram(const fs::path& file) {
  const std::vector<fs::path> prefixes = PrefixesOf(file);
  if (HasFixedName(file) || std::ranges::count(kExtensions, file.extension()) == 0) {
    return Assemble(prefixes.back(),
                    [&] { return std::vector<FunctionPath>{{std::string(kForward), file}}; });
  }
  for (const fs::path& prefix : absl::MakeConstSpan(prefixes).first(prefixes.size() - 1)) {
    absl::StatusOr<ModelFiles> model = OpenPrefix(prefix, file.extension());
    const bool needs_prefix =
        !FileExists(WeightsFileOf(file)) && FileExists(fs::path(prefix) += ".pdiparams");
    if (!model.ok() && needs_prefix) return model;
    const std::string* name = model.ok() ? FunctionIn(*model, file) : nullptr;
    if (name == nullptr) continue;
    const bool has_company = model->functions.size() > 1 || model->meta.has_value();
    if (needs_prefix ||
        (has_company && (model->weights.ok() || !FileExists(WeightsFileOf(file))))) {
      model->selected = *name;
      return model;
    }
  }
  return OpenPrefix(prefixes.back(), file.extension());
}

// Fails if `file` is named after a function that Paddle has overwritten.
absl::Status CheckHoldsItsFunction(const fs::path& file) {
  if (file.extension() != ".pdmodel" || !FileExists(file)) return absl::OkStatus();
  const std::vector<fs::path> prefixes = PrefixesOf(file);
  for (const fs::path& prefix : absl::MakeConstSpan(prefixes).first(prefixes.size() - 1)) {
    if (FileExists(WithSuffix(prefix, ".pdmodel"))) continue;
    const absl::StatusOr<ModelFiles> model = OpenPrefix(prefix, ".pdmodel");
    const std::string* name = model.ok() ? FunctionIn(*model, file) : nullptr;
    // With no other function and no .info file, this may be a model with a dot in its name.
    if (name != nullptr && *name == kForward &&
        (model->functions.size() > 1 || FileExists(WithSuffix(prefix, ".pdiparams.info")))) {
      return model->left_out.at(Utf8Of(file.stem().extension()).substr(1));
    }
  }
  return absl::OkStatus();
}

// Fails if any of `programs` has weights of its own, and is no function of `model`.
absl::Status CheckIsOneModel(const fs::path& where, const ModelFiles& model,
                             const std::vector<fs::path>& programs) {
  for (const fs::path& program : programs) {
    const bool is_left_out =
        model.left_out.contains(Utf8Of(program.stem().extension()).erase(0, 1));
    if (FunctionIn(model, program) == nullptr &&
        (!is_left_out || FileExists(WeightsFileOf(program)))) {
      return SeveralModels(where, programs);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<ModelFiles> OpenFolder(const fs::path& folder) {
  SKIFF_ASSIGN_OR_RETURN(const std::vector<fs::path> programs, ProgramsInFolder(folder));
  if (PrefixesOf(programs.front())[0] != PrefixesOf(programs.back())[0]) {
    return SeveralModels(folder, programs);
  }
  SKIFF_ASSIGN_OR_RETURN(ModelFiles model, OpenProgram(programs[0]));
  if (model.functions.contains(std::string(kForward))) model.selected = kForward;
  SKIFF_RETURN_IF_ERROR(CheckIsOneModel(folder, model, programs));
  return model;
}

// Opens the model at `prefix`, in whichever format it has. Gives nothing if no program is there.
std::optional<absl::StatusOr<ModelFiles>> OpenAnyFormat(const fs::path& prefix) {
  for (const fs::path& outer : PrefixesOf(fs::path(prefix) += ".json")) {
    SKIFF_RETURN_IF_ERROR(SettleSave(outer));
  }
  SKIFF_RETURN_IF_ERROR(CheckHoldsItsFunction(WithSuffix(prefix, ".pdmodel")));
  for (const char* extension : kExtensions) {
    const fs::path forward = fs::path(prefix) += extension;
    if (!FileExists(forward)) continue;
    absl::StatusOr<ModelFiles> model = OpenPrefix(prefix, extension);
    // What looks like a prefix may be PREFIX.FUNCTION.
    const bool lacks_weights = model.ok() && !model->weights.ok() && prefix.has_extension();
    return lacks_weights ? OpenProgram(forward) : std::move(model);
  }
  if (os::KindAt(prefix) == os::EntryKind::kFolder) return std::nullopt;
  for (const char* extension : kExtensions) {
    std::vector<fs::path> programs;
    for (const auto& [name, file] : FunctionsWithPrefix(prefix, extension))
      programs.push_back(file);
    if (programs.empty()) continue;
    absl::StatusOr<ModelFiles> model = OpenPrefix(prefix, extension);
    const absl::Status status =
        model.ok() ? CheckIsOneModel(prefix, *model, programs) : model.status();
    return status.ok() ? std::move(model) : status;
  }
  return std::nullopt;
}

}  // namespace

void ModelFiles::LeaveOut(const std::string& function, const absl::Status& reason) {
  left_out[function] = WithContext(reason, Quoted(functions.at(function).path));
  functions.erase(function);
}

absl::StatusOr<ModelFiles> OpenModel(const fs::path& path) {
  if (std::ranges::count(path.native(), 0) > 0) {
    return InvalidArgument("path ", Quoted(path), " holds a null character");
  }
  if (path.extension() == ".pdiparams" || path.extension() == ".meta") {
    if (auto model = OpenAnyFormat(fs::path(path).replace_extension())) return *std::move(model);
  }
  if (std::ranges::count(kExtensions, path.extension()) > 0) {
    // A save that was killed may not have put this file in place yet.
    for (const fs::path& prefix : PrefixesOf(path)) SKIFF_RETURN_IF_ERROR(SettleSave(prefix));
    SKIFF_RETURN_IF_ERROR(CheckHoldsItsFunction(path));
  }
  if (FileExists(path)) return OpenProgram(path);
  if (auto model = OpenAnyFormat(path)) return *std::move(model);
  if (os::KindAt(path) == os::EntryKind::kFolder) return OpenFolder(path);
  // With `separate_parameters`, Paddle takes a prefix and uses only its folder.
  if (const fs::path file = path.parent_path() / "__model__.json";
      !path.empty() && FileExists(file)) {
    return OpenProgram(file);
  }
  const fs::path checkpoint = fs::path(path) += ".pdparams";
  if (FileExists(checkpoint)) return OpenProgram(checkpoint);
  return NotFound(
      "no model at ", Quoted(path),
      ": there is no such file or folder, nor a .onnx, .pdmodel or .json with that prefix");
}

absl::StatusOr<ModelFiles> OpenModel(const ByteReader& program, ByteReader weights) {
  if (Identify(program) == FileKind::kWeights && IsProgram(Identify(weights))) {
    return DataLoss("the arguments are swapped: the program comes first, and then the weights");
  }
  SKIFF_ASSIGN_OR_RETURN(ProgramFile function,
                         WithContext(ReadProgramFile({}, program), "the program's bytes"));
  ModelFiles model;
  model.selected = kForward;
  model.weights = IndexWeights(std::move(weights), "the weights' bytes", {&function.program});
  model.functions.emplace(kForward, std::move(function));
  return model;
}

absl::StatusOr<size_t> FindFunction(const Strings& functions,
                                    const std::map<std::string, absl::Status>& left_out,
                                    std::string_view name) {
  const auto found = std::ranges::find(functions, name);
  if (found != functions.end()) return found - functions.begin();
  const auto reason = left_out.find(std::string(name));
  const auto quoted = [](std::string* text, const std::string& function) {
    *text += Quoted(function);
  };
  return NotFound(
      "the model has no function ", Quoted(name), "; it has ",
      absl::StrJoin(functions, ", ", quoted),
      reason == left_out.end() ? "" : absl::StrCat(", and left out ", reason->second.message()));
}

}  // namespace skiff
