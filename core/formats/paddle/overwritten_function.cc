#include "core/formats/paddle/overwritten_function.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "core/base/text.h"

namespace skiff {
namespace {

// How many programs the exporting process had written before this one. Paddle 2.6 counts them in
// the name of the first output.
std::optional<int64_t> SerialNumberOf(const StoredProgram& program) {
  if (program.paddle_version / 1000 != 2'006 || program.outputs.empty()) return std::nullopt;
  std::string_view name = program.outputs[0].variable;
  uint32_t number = 0;
  const bool is_counted = absl::ConsumePrefix(&name, "save_infer_model/scale_0.tmp_") &&
                          absl::SimpleAtoi(name, &number);
  return is_counted ? std::optional<int64_t>(number) : std::nullopt;
}

// One export names its later files PREFIX.a.b, and neighbours that are other models do not.
bool IsOneExport(const std::filesystem::path& prefix, const ModelFiles& model) {
  return model.functions.size() == 1 ||
         std::ranges::any_of(model.functions, [&](const auto& entry) {
           return entry.second.path.stem().stem() != prefix.filename();
         });
}

}  // namespace

void RenameOverwrittenFunction(const std::filesystem::path& prefix, ModelFiles& model) {
  const std::string forward(kForward);
  const auto later = model.functions.upper_bound(forward);
  if (later == model.functions.begin() || model.functions.contains(forward)) return;
  const auto suspect = std::prev(later);
  const std::optional<int64_t> serial = SerialNumberOf(suspect->second.program);
  if (!serial || !IsOneExport(prefix, model)) return;
  // The lost function took a number too.
  const bool is_first = suspect == model.functions.begin();
  if (is_first ? *serial == 0 : SerialNumberOf(std::prev(suspect)->second.program) != *serial - 2)
    return;

  auto function = model.functions.extract(suspect);
  const std::string lost = std::exchange(function.key(), forward);
  model.left_out[lost] = DataLoss(
      Quoted(function.mapped().path), ": Paddle 2.6 wrote 'forward' over function ", Quoted(lost),
      "; give the method a name that sorts after 'forward', and export again. To run "
      "what the file holds, load ",
      Quoted(prefix), " and ask for 'forward'",
      is_first ? absl::StrCat(", which is ", Quoted(lost), " if the export had skip_forward") : "");
  model.functions.insert(std::move(function));
  model.selected = forward;
}

}  // namespace skiff
