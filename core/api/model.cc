#include <algorithm>
#include <deque>

#include "absl/strings/str_join.h"
#include "core/api/errors.h"
#include "core/api/recording.h"
#include "core/backends/backends.h"
#include "core/base/text.h"
#include "core/formats/paddle/model_files.h"
#include "core/tensor/large_blocks.h"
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

std::vector<Tensor> RunOrRecord(const CompiledFunction& function, absl::Span<const Tensor> inputs,
                                const std::map<std::string, Tensor>& stand_ins,
                                const RunOptions& options) {
  for (const auto& [name, tensor] : stand_ins) {
    if (Recording* recording = Recording::Of({tensor}))
      return recording->AddOpsOf(function, inputs, stand_ins);
  }
  Recording* recording = Recording::Of(inputs);
  return recording != nullptr ? recording->AddCall(function, inputs)
                              : RunSession(*function.session, inputs, options);
}

// The inputs of one run, as a session takes them: on the host, or on its own device.
class PlacedInputs {
 public:
  PlacedInputs(const Session& session, absl::Span<const Tensor> inputs) {
    for (const Tensor& input : inputs) {
      const bool is_on_host = input.device() == Place();
      const bool is_elsewhere = !is_on_host && input.device() != session.device();
      views_.push_back(
          TensorAccess::Anywhere(is_elsewhere ? copies_.emplace_back(input.CopyTo({})) : input));
      on_device_.push_back(!is_on_host && !is_elsewhere);
    }
  }

  RunInputs get() const { return {views_, on_device_}; }

 private:
  absl::InlinedVector<Tensor, 4> copies_;
  absl::InlinedVector<TensorView, 4> views_;
  absl::InlinedVector<bool, 4> on_device_;
};

std::vector<Tensor> ResultsOf(const Session& session, absl::Span<const RunInputs> runs,
                              const RunOptions& options) {
  if (options.profile != nullptr) options.profile->clear();
  const Place wanted = ValueOrThrow(BackendAt(options.output_device))->device();
  const Place given = wanted == session.device() ? wanted : Place();
  std::vector<Tensor> results;
  for (DenseTensor& dense : ValueOrThrow(session.RunEach(runs, options))) {
    Tensor& result = results.emplace_back(TensorAccess::Wrap(std::move(dense), given));
    if (given != wanted) result = result.CopyTo(options.output_device);
  }
  return results;
}

}  // namespace

std::vector<Tensor> RunSession(const Session& session, absl::Span<const Tensor> inputs,
                               const RunOptions& options) {
  return ResultsOf(session, {PlacedInputs(session, inputs).get()}, options);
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

Model ModelAccess::Wrap(Shared shared) {
  return Model(
      std::make_shared<const Model::Impl>(std::make_shared<const Shared>(std::move(shared))));
}

Model::Model(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

const std::vector<std::string>& Model::functions() const {
  return impl_->shared->contents->functions;
}
const std::string& Model::function() const { return functions()[impl_->position]; }

Model Model::Function(std::string_view name) const {
  const ModelContents& contents = *impl_->shared->contents;
  const size_t position = ValueOrThrow(FindFunction(contents.functions, contents.left_out, name));
  return Model(std::make_shared<const Impl>(impl_->shared, position, impl_->stand_ins));
}

const std::vector<TensorInfo>& Model::inputs() const { return impl_->function().inputs; }
const std::vector<TensorInfo>& Model::outputs() const { return *impl_->function().outputs; }

const std::map<std::string, Property>& Model::properties() const {
  return impl_->shared->contents->properties;
}

const std::map<std::string, Vocabulary>& Model::vocabularies() const {
  return impl_->shared->contents->vocabularies;
}

const std::vector<TensorInfo>& Model::parameters() const {
  return impl_->shared->contents->parameters;
}

Outputs Model::Run(const Inputs& inputs, const RunOptions& options) const {
  return Guarded([&] {
    const CompiledFunction& function = impl_->function();
    const std::vector<Tensor> tensors = ValueOrThrow(Arrange(inputs.entries_, function.inputs));
    Outputs outputs;
    outputs.infos_ = function.outputs;
    outputs.tensors_ =
        JoinOffsets(RunOrRecord(function, tensors, impl_->stand_ins, options), *function.outputs);
    return outputs;
  });
}

std::vector<Outputs> Model::RunEach(std::span<const Inputs> runs, const RunOptions& options) const {
  return Guarded([&] {
    const CompiledFunction& function = impl_->function();
    if (!impl_->stand_ins.empty()) Throw(InvalidArgument("RunEach cannot be recorded in a graph"));
    std::vector<std::vector<Tensor>> tensors;
    std::deque<PlacedInputs> placed;
    std::vector<RunInputs> inputs;
    for (const Inputs& run : runs) {
      tensors.push_back(ValueOrThrow(Arrange(run.entries_, function.inputs)));
      inputs.push_back(placed.emplace_back(*function.session, tensors.back()).get());
    }
    const std::vector<Tensor> results = ResultsOf(*function.session, inputs, options);
    const int64_t count = std::ssize(function.session->graph().outputs);
    std::vector<Outputs> all(runs.size(), Outputs());
    for (auto first = results.begin(); Outputs& outputs : all) {
      outputs.infos_ = function.outputs;
      outputs.tensors_ = JoinOffsets({first, first + count}, *function.outputs);
      first += count;
    }
    return all;
  });
}

void Model::ReleaseIdleMemory() const {
  for (const CompiledFunction& function : impl_->shared->functions) {
    function.session->ReleaseIdleMemory();
  }
  ReleaseIdleHostMemory();
}

}  // namespace skiff
