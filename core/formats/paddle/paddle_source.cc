#include "core/formats/paddle/paddle_source.h"

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/formats/paddle/importer.h"

namespace skiff {
namespace {

TensorInfo InfoOf(const std::string& name, const TensorHeader& header) {
  const auto& shape = header.tensor.shape();
  return {name, header.tensor.dtype(), Ints(shape.begin(), shape.end()), /*has_rank=*/true,
          static_cast<int>(header.lod.size())};
}

// The index may hold more: the weights of functions that were left out.
ModelContents ContentsOf(const ModelFiles& files) {
  ModelContents contents;
  std::map<std::string_view, TensorInfo> parameters;
  for (const auto& [name, function] : files.functions) {
    contents.functions.push_back(name);
    for (const StoredPort& weight : function.program.weights) {
      const auto& [key, record] = *files.weights->tensors.find(weight.info.name);
      parameters.emplace(key, InfoOf(key, record.header));
    }
    for (const std::string& vocabulary : function.program.vocabularies) {
      contents.vocabularies.insert(*files.weights->vocabularies.find(vocabulary));
    }
  }
  for (auto& [name, info] : parameters) contents.parameters.push_back(std::move(info));
  contents.left_out = files.left_out;
  contents.properties = files.properties;
  return contents;
}

}  // namespace

absl::StatusOr<ModelSource::Loaded> PaddleSource::Load(const ModelFiles& files, bool keep_source) {
  std::vector<const StoredProgram*> programs;
  programs.reserve(files.functions.size());
  for (const auto& [name, function] : files.functions) programs.push_back(&function.program);
  SKIFF_RETURN_IF_ERROR(CheckOpsAreKnown(programs));
  SKIFF_RETURN_IF_ERROR(files.weights.status());

  auto source = std::make_shared<PaddleSource>();
  source->format_ = programs[0]->format;
  source->contents_ = std::make_shared<const ModelContents>(ContentsOf(files));
  source->meta_ = files.meta;
  for (const std::filesystem::path& path : files.paths) {
    if (const auto identity = os::IdentityOf(path)) source->files_.insert(*identity);
  }
  std::map<std::string_view, DenseTensor> tensors;
  for (const TensorInfo& parameter : source->contents_->parameters) {
    const WeightRecord& record = files.weights->tensors.at(parameter.name);
    SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor, ReadWeight(record));
    if (keep_source)
      source->weights_.emplace(parameter.name, KeptWeight{record, ChecksumOf(tensor)});
    SKIFF_ASSIGN_OR_RETURN(tensor, AsDeclared(record, std::move(tensor)));
    tensors.emplace(parameter.name, std::move(tensor));
  }

  Loaded loaded{{}, source->contents_, keep_source ? source : nullptr};
  for (const auto& [name, function] : files.functions) {
    source->programs_.emplace(
        name, KeptProgram{Quoted(function.path), function.bytes, function.checksum});
    std::vector<DenseTensor> weights;
    weights.reserve(function.program.weights.size());
    for (const StoredPort& port : function.program.weights)
      weights.push_back(tensors.at(port.info.name));
    absl::StatusOr<Graph> graph = Import(function.program, std::move(weights));
    if (programs.size() > 1) graph = WithContext(std::move(graph), "function " + Quoted(name));
    SKIFF_ASSIGN_OR_RETURN(loaded.graphs.emplace_back(), std::move(graph));
  }
  return loaded;
}

bool PaddleSource::has_new_weights() const {
  return std::ranges::any_of(
      weights_, [](const auto& entry) { return entry.second.replacement.has_value(); });
}

absl::StatusOr<std::string> PaddleSource::ProgramBytes(const std::string& function) const {
  const KeptProgram& kept = programs_.at(function);
  SKIFF_ASSIGN_OR_RETURN(
      std::string bytes,
      WithContext(ByteReader(kept.bytes).ReadString(kept.bytes.size()), kept.file_name));
  if (ChecksumOf(bytes) != kept.checksum) return WasWrittenTo(kept.file_name);
  return bytes;
}

absl::StatusOr<StoredProgram> PaddleSource::Program(const std::string& function) const {
  SKIFF_ASSIGN_OR_RETURN(const std::string bytes, ProgramBytes(function));
  return ParseProgram(bytes);
}

absl::StatusOr<Graph> PaddleSource::GraphOf(const std::string& function) const {
  SKIFF_ASSIGN_OR_RETURN(const StoredProgram program, Program(function));
  SKIFF_ASSIGN_OR_RETURN(std::vector<DenseTensor> weights, WeightsOf(program));
  return Import(program, std::move(weights));
}

absl::StatusOr<std::vector<DenseTensor>> PaddleSource::WeightsOf(
    const StoredProgram& program) const {
  std::vector<DenseTensor> tensors;
  for (const StoredPort& port : program.weights) {
    SKIFF_ASSIGN_OR_RETURN(StoredWeight stored, Weight(port.info.name));
    SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor, AsDeclared(weights_.at(port.info.name).record,
                                                          std::move(stored.tensor)));
    tensors.push_back(std::move(tensor));
  }
  return tensors;
}

absl::StatusOr<StoredWeight> PaddleSource::Weight(const std::string& name) const {
  const auto found = weights_.find(name);
  if (found == weights_.end()) return NotFound("the model has no parameter ", Quoted(name));
  const auto& [record, checksum, replacement] = found->second;
  if (replacement) {
    SKIFF_ASSIGN_OR_RETURN(DenseTensor copy, DenseTensor::CopyOf(*replacement));
    return StoredWeight{std::move(copy), record.header.lod, record.declared_dtype};
  }
  SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor, ReadWeight(record));
  if (ChecksumOf(tensor) != checksum) return WasWrittenTo(record.file_name);
  return StoredWeight{std::move(tensor), record.header.lod, record.declared_dtype};
}

absl::StatusOr<DenseTensor> PaddleSource::CheckedCopy(const std::string& name,
                                                      const TensorView& tensor) const {
  const WeightRecord& record = weights_.at(name).record;
  const TensorView& stored = record.header.tensor;
  if (tensor.shape() != stored.shape() ||
      (tensor.dtype() != record.declared_dtype && tensor.dtype() != stored.dtype())) {
    return InvalidArgument("parameter ", Quoted(name), " is ",
                           TensorView(record.declared_dtype, stored.shape(), nullptr).Describe(),
                           ", not ", tensor.Describe());
  }
  SKIFF_ASSIGN_OR_RETURN(DenseTensor copy, DenseTensor::CopyOf(tensor));
  return AsDeclared(record, std::move(copy));
}

absl::StatusOr<ModelSource::Loaded> PaddleSource::With(
    const std::map<std::string, DenseTensor>& weights) const {
  auto contents = std::make_shared<ModelContents>(*contents_);
  auto source = std::make_shared<PaddleSource>(*this);
  source->contents_ = contents;
  for (const auto& [name, tensor] : weights) {
    source->weights_.at(name).replacement = tensor;
    std::ranges::lower_bound(contents->parameters, name, {}, &TensorInfo::name)->dtype =
        tensor.dtype();
  }
  Loaded loaded{{}, contents, source};
  for (const std::string& function : contents->functions) {
    SKIFF_ASSIGN_OR_RETURN(loaded.graphs.emplace_back(), source->GraphOf(function));
  }
  return loaded;
}

}  // namespace skiff
