#ifndef SKIFF_CORE_TASKS_TASK_MODEL_H_
#define SKIFF_CORE_TASKS_TASK_MODEL_H_

#include <filesystem>
#include <string>

#include "recipe.h"

namespace skiff::tasks {

// Returns `use(picture, limits)` for an image as the public classes take it. An error names the
// image.
template <class Image, class Use>
auto WithPicture(const Image& image, const RunOptions& options, int64_t memory_limit,
                 const Use& use) {
  const CallLimits limits{{.stop_token = options.stop_token, .deadline = options.deadline},
                          memory_limit};
  if constexpr (std::is_same_v<Image, Pixels>) {
    return About("", [&] { return use(Picture::Of(image, limits), limits); });
  } else if constexpr (std::is_same_v<Image, std::filesystem::path>) {
    return About(Quoted(image), [&] { return use(vision::DecodeFile(image, limits), limits); });
  } else {
    return About("the image", [&] { return use(vision::Decode(image, limits), limits); });
  }
}

// A model that takes images, with its recipe. Thread-safe.
class TaskModel {
 public:
  // Throws unless the model is for that task.
  TaskModel(const std::filesystem::path& path, Task task, const TaskOptions& options);

  const Recipe& recipe() const { return recipe_; }
  std::string LabelOf(int64_t index) const;
  // Throws if there are labels, but not that many.
  void CheckClassCount(int64_t classes) const;
  // Whether the model is told by how much its image was resized, and undoes that itself.
  bool undoes_resizing() const;
  void ReleaseIdleMemory() const { model_.ReleaseIdleMemory(); }

  // Returns `finish(results, prepared, limits)`.
  template <class Image, class Finish>
  auto Run(const Image& image, const RunOptions& options, const Finish& finish) const {
    return WithPicture(
        image, options, memory_limit_, [&](const Picture& picture, const CallLimits& limits) {
          const Prepared prepared = recipe_.preparation.Apply(picture, limits);
          return finish(model_.Run(InputsOf(prepared), limits.run), prepared, limits);
        });
  }

 private:
  Inputs InputsOf(const Prepared& prepared) const;

  Model model_;
  Recipe recipe_;
  int64_t memory_limit_;
};

// Throws that a run's results are not the `wanted` ones.
[[noreturn]] void RefuseResults(const Outputs& results, std::string_view wanted);

}  // namespace skiff::tasks

#endif  // SKIFF_CORE_TASKS_TASK_MODEL_H_
