// Recognisers pass over many a ‘, and the default ones have no „.
#ifndef SKIFF_CORE_OCR_LOST_QUOTES_H_
#define SKIFF_CORE_OCR_LOST_QUOTES_H_

#include "page.h"

namespace skiff::ocr {

// Puts back the curly quotes that stand before words. The others must have been curled.
void AddLostQuotes(Page& page, const CallLimits& limits);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_LOST_QUOTES_H_
