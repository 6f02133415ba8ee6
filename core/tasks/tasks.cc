// The public classes.
#include "skiff/tasks.h"

#include "classes.h"
#include "objects.h"
#include "skiff/inspect.h"

namespace skiff {

using tasks::Prepared;
using tasks::TaskModel;
using vision::About;
using vision::CallLimits;

// Defines a method for each of the forms that an image comes in. The class's Impl has `Answer`.
#define SKIFF_FOR_EACH_IMAGE(Result, Method)                                           \
  Result Method(const std::filesystem::path& image, const RunOptions& options) const { \
    return impl_->Answer(image, options);                                              \
  }                                                                                    \
  Result Method(std::span<const std::byte> encoded, const RunOptions& options) const { \
    return impl_->Answer(encoded, options);                                            \
  }                                                                                    \
  Result Method(const Pixels& pixels, const RunOptions& options) const {               \
    return impl_->Answer(pixels, options);                                             \
  }

class Classifier::Impl : public TaskModel {
 public:
  using TaskModel::TaskModel;

  std::vector<Classification> Answer(const auto& image, const RunOptions& options) const {
    return Run(image, options, [&](const Outputs& results, const Prepared&, const CallLimits&) {
      return ClassesIn(results, *this);
    });
  }
};

Classifier Classifier::Load(const std::filesystem::path& model, const TaskOptions& options) {
  return About("", [&] {
    return Classifier(std::make_shared<Impl>(model, Task::kClassification, options));
  });
}

SKIFF_FOR_EACH_IMAGE(std::vector<Classification>, Classifier::Classify)

void Classifier::ReleaseIdleMemory() const { impl_->ReleaseIdleMemory(); }

class Detector::Impl : public TaskModel {
 public:
  using TaskModel::TaskModel;

  std::vector<Detection> Answer(const auto& image, const RunOptions& options) const {
    return Run(image, options,
               [&](const Outputs& results, const Prepared& prepared, const CallLimits& limits) {
                 return ObjectsIn(results, *this, prepared, limits);
               });
  }
};

Detector Detector::Load(const std::filesystem::path& model, const TaskOptions& options) {
  return About("",
               [&] { return Detector(std::make_shared<Impl>(model, Task::kDetection, options)); });
}

SKIFF_FOR_EACH_IMAGE(std::vector<Detection>, Detector::Detect)

void Detector::ReleaseIdleMemory() const { impl_->ReleaseIdleMemory(); }

class Segmenter::Impl : public TaskModel {
 public:
  using TaskModel::TaskModel;

  Tensor Answer(const auto& image, const RunOptions& options) const {
    return Run(image, options, tasks::MaskIn);
  }
};

Segmenter Segmenter::Load(const std::filesystem::path& model, const TaskOptions& options) {
  return About(
      "", [&] { return Segmenter(std::make_shared<Impl>(model, Task::kSegmentation, options)); });
}

SKIFF_FOR_EACH_IMAGE(Tensor, Segmenter::Segment)

std::string Segmenter::LabelOf(int index) const { return impl_->LabelOf(index); }

void Segmenter::ReleaseIdleMemory() const { impl_->ReleaseIdleMemory(); }

class Transform::Impl {
 public:
  explicit Impl(tasks::Preparation steps) : steps_(std::move(steps)) {}

  Tensor Answer(const auto& image, const RunOptions& options) const {
    return tasks::WithPicture(image, options, /*memory_limit=*/0,
                              [&](const vision::Picture& picture, const CallLimits& limits) {
                                return steps_.Apply(picture, limits).input;
                              });
  }

 private:
  tasks::Preparation steps_;
};

Transform Transform::Load(const std::filesystem::path& model, const TransformOptions& options) {
  const ModelSummary summary = Inspect(model);
  return About(vision::Quoted(model), [&] {
    return Transform(std::make_shared<Impl>(
        tasks::Recipe::For(model, summary.inputs, summary.properties, options).preparation));
  });
}

Transform Transform::Create(const TransformOptions& options) {
  return About("", [&] {
    tasks::Recipe recipe;
    recipe.Heed(options, std::nullopt);
    return Transform(std::make_shared<Impl>(recipe.preparation));
  });
}

SKIFF_FOR_EACH_IMAGE(Tensor, Transform::Apply)

#undef SKIFF_FOR_EACH_IMAGE

}  // namespace skiff
