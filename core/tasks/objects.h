// From a detector's results to the objects in its image.
#ifndef SKIFF_CORE_TASKS_OBJECTS_H_
#define SKIFF_CORE_TASKS_OBJECTS_H_

#include <vector>

#include "task_model.h"

namespace skiff::tasks {

// It tells from their shapes how the results are laid out, and throws if that is in no way it
// knows.
std::vector<Detection> ObjectsIn(const Outputs& results, const TaskModel& model,
                                 const Prepared& prepared, const CallLimits& limits);

}  // namespace skiff::tasks

#endif  // SKIFF_CORE_TASKS_OBJECTS_H_
