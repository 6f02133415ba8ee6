#include <algorithm>
#include <istream>

#include "absl/strings/str_join.h"
#include "core/api/errors.h"
#include "core/api/recording.h"
#include "core/base/os.h"
#include "core/base/text.h"
#include "core/device/device_pool.h"
#include "core/formats/model_files.h"
#include "core/tensor/lod.h"
#include "skiff/model.h"

namespace skiff {
namespace {

std::string NamesOf(const std::vector<TensorInfo>& infos) {
  if (infos.empty()) return "none";
  return absl::StrJoin(
      infos, ", ", [](std::string* text, const TensorInfo& info) { *text += Quoted(info.name); });
}

size_t PositionOf(const std::vector<TensorInfo>& infos, std::string_view name) {
  return std::ranges::find(infos, name, &TensorInfo::name) - infos.begin();
}

std::vector<TensorInfo> InfosOf(const Graph& graph, const std::vector<Port>& ports) {
  std::vector<TensorInfo> infos;
  for (size_t i = 0; i < ports.size(); i += 1 + ports[i].lod_level) {
    const Port& port = ports[i];
    const Value& value = graph.values[port.value];
    infos.push_back({port.name, value.dtype, port.shape, !port.shape.empty() || value.rank == 0,
                     port.lod_level});
  }
  return infos;
}

// A session takes each level of LoD as an input of its own. Offsets that are not given are empty,
// which only an op that needs them refuses.
absl::Status AppendOffsets(const Tensor& tensor, const TensorInfo& wanted,
                           std::vector<Tensor>& inputs) {
  if (wanted.lod_level == 0) return absl::OkStatus();
  Lod lod = tensor.lod();
  if (!lod.empty() && std::ssize(lod) != wanted.lod_level) {
    return InvalidArgument("input ", Quoted(wanted.name), " has ",
                           Counted(std::ssize(lod), "level"), " of LoD, but the model takes ",
                           wanted.lod_level);
  }
  lod.resize(wanted.lod_level);
  for (const Ints& offsets : lod) inputs.push_back(Tensor::Of(offsets, {std::ssize(offsets)}));
  return absl::OkStatus();
}

// The reverse, for results. Offsets follow their tensor through any op, so they may no longer fit.
std::vector<Tensor> JoinOffsets(std::vector<Tensor> results, const std::vector<TensorInfo>& infos) {
  if (results.size() == infos.size()) return results;
  std::vector<Tensor> joined;
  for (auto result = results.begin(); const TensorInfo& info : infos) {
    Tensor& tensor = joined.emplace_back(*result++);
    Lod lod;
    for (int level = 0; level < info.lod_level; ++level, ++result) {
      if (!tensor.is_symbolic()) lod.push_back(TensorAccess::OnHost(*result).ToVector<int64_t>());
    }
    if (!lod.empty() && CheckLod(lod, TensorAccess::Anywhere(tensor)).ok())
      tensor = tensor.WithLod(lod);
  }
  return joined;
}

// Puts the given tensors in the model's order.
absl::StatusOr<std::vector<Tensor>> Arrange(
    const std::vector<std::pair<std::string, Tensor>>& given,
    const std::vector<TensorInfo>& wanted) {
  std::vector<const Tensor*> tensors(wanted.size());
  for (size_t i = 0; i < given.size(); ++i) {
    const auto& [name, tensor] = given[i];
    const size_t position = name.empty() ? i : PositionOf(wanted, name);
    if (position >= wanted.size()) {
      return InvalidArgument("the model has no input ",
                             name.empty() ? absl::StrCat(i) : Quoted(name), "; it takes ",
                             NamesOf(wanted));
    }
    if (std::exchange(tensors[position], &tensor) != nullptr) {
      return InvalidArgument("input ", Quoted(wanted[position].name), " is given twice");
    }
  }
  std::vector<Tensor> arranged;
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (tensors[i] == nullptr) {
      return InvalidArgument("input ", Quoted(wanted[i].name), " is missing; the model takes ",
                             NamesOf(wanted));
    }
    arranged.push_back(*tensors[i]);
    SKIFF_RETURN_IF_ERROR(AppendOffsets(*tensors[i], wanted[i], arranged));
  }
  return arranged;
}

std::string ReadToEnd(std::istream& stream, std::string_view what) {
  if (stream.fail())
    throw Error(ErrorCode::kIo, absl::StrCat("the stream of the ", what, " is not open"));
  std::string bytes;
  try {
    constexpr size_t kChunk = 1 << 16;
    for (std::streamsize count = kChunk; count > 0;) {
      bytes.resize(bytes.size() + kChunk);
      count = stream.rdbuf()->sgetn(&bytes[bytes.size() - kChunk], kChunk);
      bytes.resize(bytes.size() - kChunk + count);
    }
  } catch (const std::ios_base::failure& failure) {
    throw Error(ErrorCode::kIo, absl::StrCat("cannot read the ", what, ": ", failure.what()));
  }
  return bytes;
}

std::string_view AsChars(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace

std::vector<Tensor> RunSession(const Session& session, absl::Span<const Tensor> inputs,
                               const RunOptions& options) {
  absl::InlinedVector<Tensor, 4> copies;
  absl::InlinedVector<TensorView, 4> views;
  absl::InlinedVector<bool, 4> on_gpu;
  for (const Tensor& input : inputs) {
    Gpu* gpu = TensorAccess::GpuOf(input);
    const bool is_elsewhere = gpu != nullptr && gpu != session.gpu();
    views.push_back(
        TensorAccess::Anywhere(is_elsewhere ? copies.emplace_back(input.CopyTo({})) : input));
    on_gpu.push_back(gpu != nullptr && !is_elsewhere);
  }
  if (options.profile != nullptr) options.profile->clear();
  Gpu* wanted = ValueOrThrow(DevicePool::GpuAt(options.output_device));
  Gpu* given = wanted == session.gpu() ? wanted : nullptr;
  std::vector<Tensor> results;
  for (DenseTensor& dense : ValueOrThrow(session.Run(views, options, on_gpu))) {
    Tensor& result = results.emplace_back(TensorAccess::Wrap(std::move(dense), given));
    if (given != wanted) result = result.CopyTo(options.output_device);
  }
  return results;
}

const Tensor& Outputs::operator[](size_t position) const& {
  if (position < size()) return tensors_[position];
  Throw(NotFound("there is no output ", static_cast<int64_t>(position), "; the model gives ",
                 NamesOf(*infos_)));
}

const Tensor& Outputs::operator[](std::string_view name) const& {
  if (const size_t position = PositionOf(*infos_, name); position < size())
    return tensors_[position];
  Throw(NotFound("there is no output ", Quoted(name), "; the model gives ", NamesOf(*infos_)));
}

const std::string& Outputs::name(size_t position) const {
  return (*infos_)[&(*this)[position] - tensors_.data()].name;
}

Model ModelAccess::Compile(Graph graph, const LoadOptions& options) {
  auto impl = std::make_shared<Model::Impl>();
  impl->inputs = InfosOf(graph, graph.inputs);
  impl->outputs = std::make_shared<const std::vector<TensorInfo>>(InfosOf(graph, graph.outputs));
  impl->session = ValueOrThrow(Session::Create(std::move(graph), options));
  return Model(std::move(impl));
}

Model::Model(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

Model Model::Load(const std::filesystem::path& path, const LoadOptions& options) {
  return Guarded([&] { return ModelAccess::Compile(ValueOrThrow(LoadGraph(path)), options); });
}

Model Model::FromBytes(std::span<const std::byte> program, std::span<const std::byte> weights,
                       const LoadOptions& options) {
  return Guarded([&] {
    return ModelAccess::Compile(
        ValueOrThrow(LoadGraphFromBytes(AsChars(program), AsChars(weights))), options);
  });
}

Model Model::FromStreams(std::istream& program, std::istream& weights, const LoadOptions& options) {
  return Guarded([&] {
    Graph graph = ValueOrThrow(
        LoadGraphFromBytes(ReadToEnd(program, "program"), ReadToEnd(weights, "weights")));
    return ModelAccess::Compile(std::move(graph), options);
  });
}

const std::vector<TensorInfo>& Model::inputs() const { return impl_->inputs; }
const std::vector<TensorInfo>& Model::outputs() const { return *impl_->outputs; }

Outputs Model::Run(const Inputs& inputs, const RunOptions& options) const {
  return Guarded([&] {
    const std::vector<Tensor> tensors = ValueOrThrow(Arrange(inputs.entries_, impl_->inputs));
    Recording* recording = Recording::Of(tensors);
    Outputs outputs;
    outputs.infos_ = impl_->outputs;
    outputs.tensors_ =
        JoinOffsets(recording != nullptr ? recording->AddCall(impl_->session, tensors)
                                         : RunSession(*impl_->session, tensors, options),
                    *impl_->outputs);
    return outputs;
  });
}

void Model::ReleaseIdleMemory() const {
  impl_->session->ReleaseIdleWorkspaces();
  os::TrimHeap();
}

}  // namespace skiff
