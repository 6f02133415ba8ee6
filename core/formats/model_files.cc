#include "core/formats/model_files.h"

#include <algorithm>
#include <map>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "core/base/text.h"
#include "core/formats/importer.h"
#include "core/formats/weights.h"

namespace skiff {
namespace {

namespace fs = std::filesystem;

bool IsFile(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

// Paddle 1 named a program after no prefix. Its weights are beside it, in one file or in one each.
bool IsPaddle1Program(const fs::path& file) {
  return file.filename() == "__model__" || file.filename() == "model";
}

fs::path WeightsFileOf(const fs::path& program_file) {
  if (!IsPaddle1Program(program_file))
    return fs::path(program_file).replace_extension(".pdiparams");
  const fs::path plain = program_file.parent_path() / "params";
  return IsFile(plain) ? plain : program_file.parent_path() / "__params__";
}

// Where a prefix has a program in each format, they share their weights, and either would do.
std::optional<fs::path> ProgramWithPrefix(const fs::path& prefix) {
  for (const char* extension : {".pdmodel", ".json"}) {
    if (fs::path program = fs::path(prefix) += extension; IsFile(program)) return program;
  }
  return std::nullopt;
}

// Model folders also hold JSON that is no program, such as settings and vocabularies.
bool IsProgram(const fs::path& file) {
  if (file.extension() == ".pdmodel" || (IsPaddle1Program(file) && IsFile(file))) return true;
  if (file.extension() != ".json") return false;
  const absl::StatusOr<ByteReader> reader = ByteReader::Open(file);
  return IsFile(WeightsFileOf(file)) ||
         (reader.ok() && absl::StrContains(reader->Head(256), "\"base_code\""));
}

absl::StatusOr<fs::path> ProgramInFolder(const fs::path& folder) {
  std::map<std::string, fs::path> programs;
  bool has_checkpoint = false;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const fs::path& file = entry->path();
    has_checkpoint |= file.extension() == ".pdparams";
    if (!IsProgram(file)) continue;
    fs::path& chosen = programs[Printable(file.stem().string())];
    if (chosen.extension() != ".pdmodel") chosen = file;
  }
  const std::string name = Quoted(folder.string());
  if (error)
    return absl::PermissionDeniedError(absl::StrCat("cannot list ", name, ": ", error.message()));
  if (programs.size() == 1) return programs.begin()->second;
  if (programs.empty()) {
    return NotFound(
        "no model in ", name, ": it holds no .pdmodel, .json or __model__ program",
        has_checkpoint ? ", only a training checkpoint; export that with paddle.jit.save" : "");
  }
  const auto key = [](std::string* text, const auto& program) { *text += program.first; };
  return InvalidArgument(name, " holds several models (", absl::StrJoin(programs, ", ", key),
                         "); give the path of one");
}

absl::StatusOr<std::vector<DenseTensor>> ReadWeightsFile(const fs::path& path,
                                                         absl::Span<const StoredPort> weights) {
  const std::string name = "weights file " + Quoted(path.string());
  SKIFF_ASSIGN_OR_RETURN(ByteReader file, WithContext(ByteReader::Open(path), name));
  return WithContext(ReadWeights(file, weights), name);
}

absl::StatusOr<std::vector<DenseTensor>> ReadWeightsFolder(const fs::path& folder,
                                                           absl::Span<const StoredPort> weights) {
  std::vector<DenseTensor> tensors;
  for (const StoredPort& weight : weights) {
    const fs::path name = weight.info.name;
    if (name.has_root_path() || std::ranges::count(name, "..") > 0) {
      return DataLoss("the name of weight ", Quoted(weight.info.name),
                      " leads out of the model's folder");
    }
    SKIFF_ASSIGN_OR_RETURN(std::vector<DenseTensor> one,
                           ReadWeightsFile(folder / name, {&weight, 1}));
    tensors.push_back(std::move(one[0]));
  }
  return tensors;
}

}  // namespace

absl::StatusOr<fs::path> FindProgramFile(const fs::path& path) {
  if (path.native().find('\0') != std::string::npos) {
    return InvalidArgument("path ", Quoted(path.string()), " holds a null character");
  }
  if (path.extension() == ".pdiparams") {
    if (const auto program = ProgramWithPrefix(fs::path(path).replace_extension())) return *program;
  }
  if (IsFile(path)) return path;
  if (const auto program = ProgramWithPrefix(path)) return *program;
  if (std::error_code ignored; fs::is_directory(path, ignored)) return ProgramInFolder(path);
  return NotFound("no model at ", Quoted(path.string()),
                  ": there is no such file or folder, nor a .pdmodel or .json with that prefix");
}

absl::StatusOr<StoredProgram> ReadProgramFile(const fs::path& program_file) {
  const std::string name = Quoted(program_file.string());
  SKIFF_ASSIGN_OR_RETURN(ByteReader file, WithContext(ByteReader::Open(program_file), name));
  return WithContext(ReadProgram(file), name);
}

absl::StatusOr<Graph> LoadGraph(const fs::path& path) {
  SKIFF_ASSIGN_OR_RETURN(const fs::path program_file, FindProgramFile(path));
  SKIFF_ASSIGN_OR_RETURN(const StoredProgram program, ReadProgramFile(program_file));
  SKIFF_RETURN_IF_ERROR(CheckOpsAreKnown(program));
  if (program.weights.empty()) return Import(program, {});
  const fs::path weights_file = WeightsFileOf(program_file);
  SKIFF_ASSIGN_OR_RETURN(auto weights,
                         IsPaddle1Program(program_file) && !IsFile(weights_file)
                             ? ReadWeightsFolder(program_file.parent_path(), program.weights)
                             : ReadWeightsFile(weights_file, program.weights));
  return Import(program, std::move(weights));
}

absl::StatusOr<Graph> LoadGraphFromBytes(std::string_view program_bytes,
                                         std::string_view weights_bytes) {
  ByteReader program_file(program_bytes);
  ByteReader weights_file(weights_bytes);
  SKIFF_ASSIGN_OR_RETURN(const StoredProgram program,
                         WithContext(ReadProgram(program_file), "the program's bytes"));
  SKIFF_RETURN_IF_ERROR(CheckOpsAreKnown(program));
  SKIFF_ASSIGN_OR_RETURN(
      auto weights, WithContext(ReadWeights(weights_file, program.weights), "the weights' bytes"));
  return Import(program, std::move(weights));
}

}  // namespace skiff
