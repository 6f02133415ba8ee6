// Recognisers pass over many a ‘, and the default ones have no „.
#ifndef SKIFF_CORE_OCR_LOST_QUOTES_H_
#define SKIFF_CORE_OCR_LOST_QUOTES_H_

#include "page.h"

namespace skiff::ocr {

// Puts back the quotes that stand before words: „ as it is, and the others straight.
void AddLostQuotes(Page& page, const CallLimits& limits);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_LOST_QUOTES_H_
