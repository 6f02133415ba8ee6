#include "core/formats/onnx/onnx_file.h"

#include <algorithm>
#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "core/base/text.h"
#include "core/formats/common/file_kind.h"
#include "core/formats/onnx/outline.h"
#include "core/formats/onnx/types.h"

namespace skiff::onnx {
namespace {

namespace fs = std::filesystem;

bool IsNamedAsOnnx(const fs::path& path) {
  return absl::EqualsIgnoreCase(Utf8Of(path.extension()), ".onnx");
}

absl::StatusOr<OnnxFile> Parse(const fs::path& path, const ByteReader& bytes, TensorReader reader) {
  if (const FileKind kind = Identify(bytes); kind != FileKind::kOnnx) {
    return WrongKindOfFile(kind, "an ONNX model");
  }
  SKIFF_ASSIGN_OR_RETURN(std::string outline, OutlineOf(bytes));
  SKIFF_ASSIGN_OR_RETURN(Model model, ParseOutline(outline));
  return OnnxFile{path, std::move(outline), std::move(model), std::move(reader)};
}

void AddLocations(const google::protobuf::RepeatedPtrField<Op>& ops, std::set<std::string>& all);

void AddLocations(const Program& program, std::set<std::string>& all) {
  for (const Tensor& weight : program.weights()) all.insert(LocationOf(weight));
  AddLocations(program.ops(), all);
}

void AddLocations(const google::protobuf::RepeatedPtrField<Op>& ops, std::set<std::string>& all) {
  for (const Op& op : ops) {
    for (const Attribute& attribute : op.attributes()) {
      all.insert(LocationOf(attribute.tensor()));
      AddLocations(attribute.body(), all);
    }
  }
}

}  // namespace

absl::StatusOr<OnnxFile> OnnxFile::Open(const fs::path& path) {
  const std::string name = Quoted(path);
  SKIFF_ASSIGN_OR_RETURN(const ByteReader bytes, WithContext(ByteReader::Open(path), name));
  return WithContext(Parse(path, bytes, {bytes, os::AbsolutePath(path)}), name);
}

absl::StatusOr<OnnxFile> OnnxFile::Open(const ByteReader& bytes, ByteReader external) {
  return WithContext(Parse({}, bytes, {bytes, std::move(external)}), "the model's bytes");
}

std::vector<TensorInfo> OnnxFile::Weights() const {
  std::map<std::string_view, TensorInfo> by_name;
  for (const Tensor& weight : model.graph().weights()) {
    by_name.erase(weight.name());
    if (auto info = InfoOf(weight); info.ok()) by_name[weight.name()] = *std::move(info);
  }
  std::vector<TensorInfo> infos;
  infos.reserve(by_name.size());
  for (auto& [name, info] : by_name) infos.push_back(std::move(info));
  return infos;
}

Properties OnnxFile::Metadata() const {
  Properties properties;
  for (const Entry& entry : model.metadata()) properties[entry.key()] = entry.value();
  return properties;
}

std::vector<fs::path> OnnxFile::Paths() const {
  if (path.empty()) return {};
  std::set<std::string> locations;
  AddLocations(model.graph(), locations);
  for (const Function& function : model.functions()) AddLocations(function.ops(), locations);
  std::vector<fs::path> paths = {path};
  for (const std::string& location : locations) {
    if (reader.PathOf(location).ok()) paths.push_back(path.parent_path() / location);
  }
  return paths;
}

bool IsOnnxFile(const fs::path& path) {
  if (os::KindAt(path) != os::EntryKind::kFile) return false;
  const absl::StatusOr<ByteReader> file = ByteReader::Open(path);
  const FileKind kind = file.ok() ? Identify(*file) : FileKind::kUnknown;
  return kind == FileKind::kOnnx || (IsNamedAsOnnx(path) && !IsProgram(kind));
}

absl::StatusOr<std::optional<fs::path>> FindOnnxFile(const fs::path& path) {
  if (fs::path file = fs::path(path) += ".onnx"; IsOnnxFile(file)) return file;
  if (path.empty()) return std::nullopt;
  std::set<std::string> names;
  for (const fs::path& entry : os::NamesIn(path).value_or(std::vector<fs::path>())) {
    if (!IsNamedAsOnnx(entry)) continue;
    std::string name = Utf8Of(entry);
    // Archivers leave hidden files beside the real ones.
    if (!name.starts_with('.') && IsOnnxFile(path / entry)) names.insert(std::move(name));
  }
  if (names.empty()) return std::nullopt;
  if (names.size() == 1) return path / PathFromUtf8(*names.begin());
  return InvalidArgument(Quoted(path), " holds several models (",
                         Printable(absl::StrJoin(names, ", ")), "); give the path of one");
}

}  // namespace skiff::onnx
