// What the tasks take from core/vision.
#ifndef SKIFF_CORE_TASKS_VISION_H_
#define SKIFF_CORE_TASKS_VISION_H_

#include "../vision/decode.h"
#include "../vision/failures.h"
#include "../vision/resample.h"
#include "../vision/resize.h"
#include "../vision/settings.h"

namespace skiff::tasks {

using vision::About;
using vision::CallLimits;
using vision::Fail;
using vision::Normalization;
using vision::Picture;
using vision::Quoted;
using vision::Rect;
using vision::Setting;
using vision::Vec;

}  // namespace skiff::tasks

#endif  // SKIFF_CORE_TASKS_VISION_H_
