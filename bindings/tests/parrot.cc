// The behaviour of the class in schema/api/parrot.pbtxt.
#include "skiff/parrot.h"

#include <sstream>

#include "skiff/error.h"

namespace skiff {

class Parrot::Impl {
 public:
  std::string name;
};

Parrot Parrot::Hatch(const std::string& name, const LoadOptions& options) {
  if (options.log) options.log(LogLevel::kWarning, name + " " + std::to_string(options.threads));
  return Parrot(std::make_shared<const Impl>(name));
}

Parrot Parrot::Nameless() { return Hatch("nobody"); }

std::string Parrot::Say(bool twice, int64_t count, double volume, PixelFormat format,
                        const SpeechOptions& speech, const RunOptions& options) const {
  std::ostringstream text;
  const auto say = [&](const auto&... values) { ((text << '|' << values), ...); };
  say(impl_->name, twice, count, volume, static_cast<int>(format));
  say(speech.is_clear, speech.seeds, speech.pitch, speech.greeting, static_cast<int>(speech.mood),
      speech.limit.value_or(-1));
  for (const std::string& word : speech.words) say(word);
  for (const int beat : speech.beats) say(beat);
  for (const bool answer : speech.answers) say(answer);
  say(options.deadline.has_value(), options.output_device.ToString());
  return text.str();
}

int Parrot::Measure(const std::filesystem::path& picture) const {
  return static_cast<int>(picture.string().size());
}
int Parrot::Measure(std::span<const std::byte> encoded) const {
  return static_cast<int>(encoded.size());
}
int Parrot::Measure(const Pixels& pixels) const { return pixels.width; }

Tensor Parrot::Copy(const Tensor& original) const { return original.Clone(); }

Report Parrot::Describe() const {
  return {.is_fed = true,
          .seeds = 5'000'000'000,
          .mood = Mood::kVeryLoud,
          .words = {"", "🚤"},
          .nap = std::chrono::milliseconds(7),
          .device = {DeviceKind::kCuda, 1},
          .dtype = DataType::kInt16,
          .shape = {-1, 3},
          .perch = {.height = -2},
          .feathers = {Feather{{0.5, 1.5}}, Feather{}}};
}

void Parrot::Sleep(const RunOptions& options) const {
  if (options.stop_token.stop_requested()) throw Error(ErrorCode::kCancelled, "woken");
}

}  // namespace skiff
