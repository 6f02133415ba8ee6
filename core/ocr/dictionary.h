#ifndef SKIFF_CORE_OCR_DICTIONARY_H_
#define SKIFF_CORE_OCR_DICTIONARY_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace skiff::ocr {

// The text of each of a recogniser's classes: nothing for the first, then its dictionary, and then
// a space if one is left over. `file` is as OcrOptions::dictionary. `listed` is the dictionary in
// the model's settings, and `embedded` the lines of the one in its metadata; either may be empty.
std::vector<std::string> ReadAlphabet(const std::filesystem::path& file,
                                      const std::filesystem::path& model,
                                      const std::vector<std::string>& listed,
                                      std::string_view embedded, int64_t classes);

// The classes of `alphabet` whose text has only spaces and these `characters`, in order. Fails if
// those are not UTF-8, or if one of them is in no such class.
std::vector<int64_t> ClassesWithin(const std::vector<std::string>& alphabet,
                                   std::string_view characters);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_DICTIONARY_H_
