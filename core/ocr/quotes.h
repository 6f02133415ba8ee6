// Recognisers learnt from text in which most quotes had been made straight, and read them so.
#ifndef SKIFF_CORE_OCR_QUOTES_H_
#define SKIFF_CORE_OCR_QUOTES_H_

#include "page.h"

namespace skiff::ocr {

// Makes those quotes and apostrophes curly whose ink is. Where that does not show, one goes as the
// rest of its line or its page do.
void CurlQuotes(Page& page, const CallLimits& limits);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_QUOTES_H_
