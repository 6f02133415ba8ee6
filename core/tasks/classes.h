// From a model's scores to the classes of an image, or of its pixels.
#ifndef SKIFF_CORE_TASKS_CLASSES_H_
#define SKIFF_CORE_TASKS_CLASSES_H_

#include <vector>

#include "task_model.h"

namespace skiff::tasks {

// These throw if the results are of another kind.
std::vector<Classification> ClassesIn(const Outputs& results, const TaskModel& model);
Tensor MaskIn(const Outputs& results, const Prepared& prepared, const CallLimits& limits);

}  // namespace skiff::tasks

#endif  // SKIFF_CORE_TASKS_CLASSES_H_
