#include "core/formats/onnx/onnx_source.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/base/text.h"
#include "core/formats/onnx/importer.h"
#include "core/formats/onnx/op_set.h"
#include "core/formats/onnx/outline.h"

namespace skiff::onnx {
namespace {

class OnnxSource : public ModelSource {
 public:
  OnnxSource(const OnnxFile& file, std::shared_ptr<const ModelContents> contents,
             ConstantFolder fold)
      : outline_(std::make_shared<const std::string>(file.outline)),
        reader_(file.reader),
        contents_(std::move(contents)),
        fold_(fold) {
    for (const std::filesystem::path& path : file.Paths()) {
      if (const auto identity = os::IdentityOf(path)) files_.insert(*identity);
    }
  }

  const std::set<os::FileIdentity>& files() const override { return files_; }

  absl::StatusOr<Graph> GraphOf(const std::string& /*function*/) const override {
    SKIFF_ASSIGN_OR_RETURN(const Model model, ParseOutline(*outline_));
    TensorReader reader = reader_.Again();
    return ImportModel(model, reader, replacements_, fold_);
  }

  absl::StatusOr<StoredWeight> Weight(const std::string& name) const override {
    const auto given = replacements_.find(name);
    SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor, given != replacements_.end()
                                                   ? DenseTensor::CopyOf(given->second)
                                                   : ReadWeight(name));
    return StoredWeight{tensor, {}, tensor.dtype()};
  }

  absl::StatusOr<DenseTensor> CheckedCopy(const std::string& name,
                                          const TensorView& tensor) const override {
    const TensorInfo& info =
        *std::ranges::lower_bound(contents_->parameters, name, {}, &TensorInfo::name);
    const TensorView stored(info.dtype, {info.shape.begin(), info.shape.end()}, nullptr);
    if (tensor.dtype() == stored.dtype() && tensor.shape() == stored.shape()) {
      return DenseTensor::CopyOf(tensor);
    }
    return InvalidArgument("parameter ", Quoted(name), " is ", stored.Describe(), ", not ",
                           tensor.Describe());
  }

  absl::StatusOr<Loaded> With(const std::map<std::string, DenseTensor>& weights) const override {
    auto source = std::make_shared<OnnxSource>(*this);
    for (const auto& [name, tensor] : weights) source->replacements_.insert_or_assign(name, tensor);
    Loaded loaded{{}, contents_, source};
    SKIFF_ASSIGN_OR_RETURN(loaded.graphs.emplace_back(), source->GraphOf(contents_->functions[0]));
    return loaded;
  }

 private:
  absl::StatusOr<DenseTensor> ReadWeight(const std::string& name) const {
    SKIFF_ASSIGN_OR_RETURN(const Model model, ParseOutline(*outline_));
    const auto last_first = model.graph().weights() | std::views::reverse;
    return reader_.Again().Read(*std::ranges::find(last_first, name, &Tensor::name));
  }

  std::shared_ptr<const std::string> outline_;
  TensorReader reader_;
  std::shared_ptr<const ModelContents> contents_;
  ConstantFolder fold_;
  std::set<os::FileIdentity> files_;
  std::map<std::string, DenseTensor> replacements_;
};

}  // namespace

absl::StatusOr<ModelSource::Loaded> Load(OnnxFile& file, bool keep_source, ConstantFolder fold) {
  SKIFF_RETURN_IF_ERROR(CheckOpsAreKnown(file.model));
  auto contents = std::make_shared<ModelContents>();
  contents->functions.emplace_back(kForward);
  contents->parameters = file.Weights();
  contents->properties = file.Metadata();
  ModelSource::Loaded loaded{{}, contents, nullptr};
  SKIFF_ASSIGN_OR_RETURN(loaded.graphs.emplace_back(),
                         ImportModel(file.model, file.reader, {}, fold));
  if (keep_source) loaded.source = std::make_shared<const OnnxSource>(file, contents, fold);
  return loaded;
}

}  // namespace skiff::onnx
