// PDFium draws what it can of a damaged fax and says nothing, and libtiff lacks some of a PDF's
// kinds.
#ifndef SKIFF_CORE_DOCUMENT_INPUT_FAX_CHECK_H_
#define SKIFF_CORE_DOCUMENT_INPUT_FAX_CHECK_H_

#include <cstdint>
#include <string_view>

#include "core/document/names.h"

namespace skiff::document {

// As the settings of a PDF's CCITTFaxDecode give it.
struct FaxForm {
  // Below zero for group 4. Above it, each row of group 3 says which way it is coded.
  int64_t k = -1;
  int64_t columns;
  int64_t fewest_rows;
  bool aligns_rows = false;
};

// Whether the data is enough rows of that width, by ITU-T T.4 and T.6. Throws if it is too large.
bool IsSoundFax(std::string_view data, const FaxForm& form, const CallLimits& limits);

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_INPUT_FAX_CHECK_H_
