// What OCR takes from core/vision. The paths are relative, since no other folder of the core is in
// this one's reach.
#ifndef SKIFF_CORE_OCR_VISION_H_
#define SKIFF_CORE_OCR_VISION_H_

#include "../vision/blobs.h"
#include "../vision/budget.h"
#include "../vision/call_limits.h"
#include "../vision/card_model.h"
#include "../vision/decode.h"
#include "../vision/failures.h"
#include "../vision/geometry.h"
#include "../vision/grid_index.h"
#include "../vision/load_model.h"
#include "../vision/picture.h"
#include "../vision/resample.h"
#include "../vision/settings.h"

namespace skiff::ocr {

using vision::About;
using vision::BlobFinder;
using vision::Box;
using vision::Budget;
using vision::CallLimits;
using vision::CardModel;
using vision::Fail;
using vision::GridIndex;
using vision::Normalization;
using vision::Picture;
using vision::Quantile;
using vision::Quoted;
using vision::Rect;
using vision::Run;
using vision::Setting;
using vision::Sheet;
using vision::Span;
using vision::Turn;
using vision::Vec;

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_VISION_H_
