// What documents take from core/vision and core/ocr.
#ifndef SKIFF_CORE_DOCUMENT_NAMES_H_
#define SKIFF_CORE_DOCUMENT_NAMES_H_

#include "core/ocr/columns.h"
#include "core/ocr/page.h"
#include "core/ocr/page_axes.h"
#include "core/ocr/script.h"
#include "skiff/document.h"

namespace skiff::document {

using ocr::CodePointsOf;
using ocr::Line;
using ocr::Word;
using vision::About;
using vision::Box;
using vision::ByteSource;
using vision::CallLimits;
using vision::Fail;
using vision::GridIndex;
using vision::Picture;
using vision::Quantile;
using vision::Quoted;
using vision::Rect;
using vision::Vec;

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_NAMES_H_
