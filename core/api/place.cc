#include "skiff/place.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "core/api/errors.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace skiff {

Place Place::Parse(std::string_view text) {
  if (text == "cpu") return {};
  Place cuda{DeviceKind::kCuda};
  std::string_view index = text;
  if (text == "cuda" || (absl::ConsumePrefix(&index, "cuda:") &&
                         absl::SimpleAtoi(index, &cuda.index) && cuda.index >= 0)) {
    return cuda;
  }
  Throw(InvalidArgument("device ", Quoted(text), " is not 'cpu', 'cuda' or 'cuda:INDEX'"));
}

}  // namespace skiff
