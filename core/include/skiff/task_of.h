#ifndef SKIFF_TASK_OF_H_
#define SKIFF_TASK_OF_H_

#include <filesystem>

#include "skiff/export.h"

namespace skiff {

// Which of Classifier, Detector and Segmenter a model is for.
enum class Task { kClassification, kDetection, kSegmentation };

// Tells that from the model's settings, or else from the shapes of its results, without loading it.
// Throws as Classifier::Load does.
SKIFF_API Task TaskOf(const std::filesystem::path& model);

}  // namespace skiff

#endif  // SKIFF_TASK_OF_H_
