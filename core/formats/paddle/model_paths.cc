#include "core/formats/paddle/model_paths.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/text.h"
#include "core/formats/common/file_kind.h"
#include "core/formats/paddle/save_journal.h"

namespace skiff {
namespace {

namespace fs = std::filesystem;

// Whether `name` could be that of a Python function.
bool IsIdentifier(std::string_view name) {
  const auto is_allowed = [](unsigned char c) {
    return absl::ascii_isalnum(c) || c == '_' || !absl::ascii_isascii(c);
  };
  return !name.empty() && !absl::ascii_isdigit(name[0]) && std::ranges::all_of(name, is_allowed);
}

// The names in a folder, sorted.
absl::StatusOr<std::set<std::string>> List(const fs::path& folder) {
  const absl::StatusOr<std::vector<fs::path>> entries = os::NamesIn(folder);
  if (!entries.ok()) {
    return absl::PermissionDeniedError(
        absl::StrCat(Quoted(folder), ": ", entries.status().message()));
  }
  std::set<std::string> names;
  for (const fs::path& entry : *entries) names.insert(Utf8Of(entry));
  return names;
}

// Model folders also hold JSON that is no program, such as settings and vocabularies.
bool IsProgramFile(const fs::path& file) {
  if (!FileExists(file)) return false;
  if (file.extension() == ".pdmodel" || HasFixedName(file)) return true;
  return file.extension() == ".json" &&
         (FileExists(WeightsFileOf(file)) || StartsLikeAProgram(file));
}

// What a folder without programs holds that someone might take for a model.
std::string Lookalike(const fs::path& folder, const std::set<std::string>& names) {
  constexpr size_t kMostToTry = 100;
  std::string best;
  size_t tried = 0;
  for (auto name = names.begin(); name != names.end() && tried < kMostToTry; ++name, ++tried) {
    const fs::path path = folder / PathFromUtf8(*name);
    const absl::StatusOr<ByteReader> file = ByteReader::Open(path);
    const FileKind kind = file.ok() ? Identify(*file) : FileKind::kUnknown;
    if (kind == FileKind::kPdmodel || kind == FileKind::kOnnx) {
      return absl::StrCat("; ", Quoted(*name), " looks like a program, so give its path");
    }
    if (!best.empty()) continue;
    if (kind == FileKind::kWeights && path.extension() == ".pdiparams") {
      best = absl::StrCat(", only the weights ", Quoted(*name), "; put their program beside them");
    } else if (kind == FileKind::kArchive || kind == FileKind::kGitLfsPointer ||
               (kind == FileKind::kPickle && path.extension() != ".info")) {
      best = absl::StrCat(", only ", Quoted(*name), ": ", Describe(kind));
    }
  }
  return best;
}

}  // namespace

bool FileExists(const fs::path& path) {
  const os::EntryKind kind = os::KindAt(path);
  return kind == os::EntryKind::kFile || kind == os::EntryKind::kOther;
}

bool StartsLikeAProgram(const fs::path& file) {
  const absl::StatusOr<ByteReader> reader = ByteReader::Open(file);
  return reader.ok() && (Identify(*reader) == FileKind::kPdmodel ||
                         absl::StrContains(reader->Head(256), "\"base_code\""));
}

std::vector<FunctionPath> FunctionsWithPrefix(const fs::path& prefix, const fs::path& extension) {
  std::vector<FunctionPath> functions;
  if (const fs::path file = fs::path(prefix) += extension; FileExists(file)) {
    functions.push_back({std::string(kForward), file});
  }
  if (!prefix.has_filename()) return functions;
  // Suffixes are sorted by their number of dots, so a name is settled before those that extend it.
  std::set<std::pair<int64_t, std::string>> suffixes;
  const std::string start = Utf8Of(prefix.filename()) + ".";
  for (const std::string& file : List(prefix.parent_path()).value_or(std::set<std::string>())) {
    std::string_view suffix = file;
    if (absl::ConsumePrefix(&suffix, start) && absl::ConsumeSuffix(&suffix, Utf8Of(extension))) {
      suffixes.emplace(std::ranges::count(suffix, '.'), suffix);
    }
  }
  std::set<std::string> names;
  std::set<std::string> chains;
  if (!functions.empty()) names.emplace(kForward);
  for (const auto& [dots, suffix] : suffixes) {
    const size_t dot = suffix.rfind('.');
    const std::string name = suffix.substr(dot + 1);
    const fs::path file = WithSuffix(prefix, "." + suffix) += extension;
    if (IsIdentifier(name) && (dots == 0 || chains.contains(suffix.substr(0, dot))) &&
        IsProgramFile(file) && names.insert(name).second) {
      chains.insert(suffix);
      functions.push_back({name, file});
    }
  }
  return functions;
}

std::vector<fs::path> PrefixesOf(const fs::path& program_file) {
  std::vector<fs::path> prefixes = {fs::path(program_file).replace_extension()};
  while (prefixes.back().has_extension() &&
         IsIdentifier(Utf8Of(prefixes.back().extension()).substr(1))) {
    prefixes.push_back(fs::path(prefixes.back()).replace_extension());
  }
  std::ranges::reverse(prefixes);
  return prefixes;
}

bool HasFixedName(const fs::path& program_file) {
  const fs::path name = program_file.filename();
  return name == "__model__" || name == "model" || name == "__model__.json";
}

fs::path WeightsFileOf(const fs::path& program_file) {
  fs::path named = fs::path(program_file).replace_extension(".pdiparams");
  if (!HasFixedName(program_file) || program_file.has_extension()) return named;
  const fs::path plain = program_file.parent_path() / "params";
  return FileExists(plain) ? plain : program_file.parent_path() / "__params__";
}

std::vector<fs::path> NamesakesOf(const fs::path& program_file) {
  std::vector<fs::path> namesakes;
  for (const char* extension : {"", ".pdmodel", ".json"}) {
    const fs::path file = fs::path(program_file).replace_extension(extension);
    if (file != program_file && IsProgramFile(file) && StartsLikeAProgram(file)) {
      namesakes.push_back(file);
    }
  }
  return namesakes;
}

absl::StatusOr<std::vector<fs::path>> ProgramsInFolder(const fs::path& folder) {
  SKIFF_ASSIGN_OR_RETURN(std::set<std::string> names, List(folder));
  const auto is_journal = [](const std::string& name) { return name.ends_with(kJournalExtension); };
  if (std::ranges::any_of(names, is_journal)) {
    for (const std::string& name : names) {
      if (is_journal(name)) SKIFF_RETURN_IF_ERROR(SettleSave(folder / PathFromUtf8(name).stem()));
    }
    SKIFF_ASSIGN_OR_RETURN(names, List(folder));
  }
  std::map<std::string, fs::path> by_stem;
  for (const std::string& name : names) {
    const fs::path file = folder / PathFromUtf8(name);
    if (!IsProgramFile(file)) continue;
    fs::path& chosen = by_stem[Utf8Of(file.stem())];
    if (chosen.extension() != ".pdmodel") chosen = file;
  }
  if (by_stem.empty()) {
    return NotFound("no model in ", Quoted(folder),
                    ": it holds no .onnx, .pdmodel, .json or __model__ program",
                    Lookalike(folder, names));
  }
  std::vector<fs::path> programs;
  programs.reserve(by_stem.size());
  for (auto& [stem, file] : by_stem) programs.push_back(std::move(file));
  return programs;
}

}  // namespace skiff
