#ifndef SKIFF_CORE_OCR_BIDI_H_
#define SKIFF_CORE_OCR_BIDI_H_

#include <string>
#include <string_view>
#include <vector>

namespace skiff::ocr {

// One line as Unicode's bidirectional algorithm (UAX #9) shows it, from left to right: brackets
// mirrored, and no letter reshaped. It heeds no explicit embeddings, which nobody can see on a
// page.
std::u32string Displayed(std::u32string_view text, bool is_right_to_left);
// For each character of that, its position in `text`.
std::vector<int> DisplayOrder(std::u32string_view text, bool is_right_to_left);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_BIDI_H_
