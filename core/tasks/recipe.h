#ifndef SKIFF_CORE_TASKS_RECIPE_H_
#define SKIFF_CORE_TASKS_RECIPE_H_

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "preparation.h"
#include "skiff/task_of.h"

namespace skiff::tasks {

// How overlapping boxes of one class are thinned out, for a model that has not done so itself.
struct Suppression {
  double most_overlap = 0.5;
  // Of each class before, and of all after.
  int most_candidates = INT32_MAX;
  int most_kept = INT32_MAX;
};

// All that is known of how to use a model.
struct Recipe {
  // From the settings file beside the model, or from its properties, and then from the options.
  // Throws kInvalidArgument if together they do not say how to prepare an image.
  static Recipe For(const std::filesystem::path& model, const std::vector<TensorInfo>& inputs,
                    const std::map<std::string, Property>& properties,
                    const TransformOptions& options);
  // From the first of those alone. None if the model has no settings.
  static std::optional<Recipe> Stated(const std::filesystem::path& model,
                                      const std::map<std::string, Property>& properties);

  // `declared` is the size of the model's input, if it has one.
  void Heed(const TransformOptions& options, std::optional<Size> declared);
  // The options but for those of the transform. It reads the labels' file, if that is needed.
  void Heed(const TaskOptions& options);

  std::optional<Task> task;
  Preparation preparation;
  std::vector<std::string> labels;
  // A file that has the labels, as lines of a number and a name.
  std::filesystem::path label_file;
  std::optional<int> top_k;
  std::optional<double> min_score;
  // Whether several classes may each be likely.
  bool is_multi_label = false;
  Suppression suppression;
  // For PicoDet's bare heads: the size of each one's cells.
  std::vector<int> strides;
  // Whether the model ends with rows of a box, a score and a class, as Ultralytics writes them.
  bool has_class_last = false;
};

// Each toolkit's settings.
Recipe ReadPaddleClas(const Setting& steps, const Setting& postprocessing,
                      const std::filesystem::path& folder);
Recipe ReadPaddleDetection(const Setting& settings);
// PaddleX resizes differently by default.
Recipe ReadPaddleSeg(const Setting& steps, bool is_from_paddlex);
std::optional<Recipe> ReadUltralytics(const std::map<std::string, Property>& properties);

// The model's input that takes the image. Throws unless there is just one, of three channels.
const TensorInfo& ImageInputOf(const std::vector<TensorInfo>& inputs);

}  // namespace skiff::tasks

#endif  // SKIFF_CORE_TASKS_RECIPE_H_
