#include "absl/strings/str_cat.h"
#include "tools/cli/draw.h"
#include "tools/cli/image_batch.h"
#include "tools/cli/read_ahead.h"

namespace skiff::cli {
namespace {

namespace fs = std::filesystem;

Json AsJson(const std::vector<TextLine>& lines) {
  Json all = Json::array();
  for (const TextLine& line : lines) {
    Json corners = Json::array();
    for (const TextLine::Point corner : line.corners) corners.push_back({corner.x, corner.y});
    all.push_back({{"text", line.text}, {"confidence", line.confidence}, {"corners", corners}});
  }
  return all;
}

}  // namespace

void ReadText(const OcrFlags& flags, InputFiles input_files) {
  const ImageBatch batch(flags.batch);
  const double least_confidence = flags.options.min_confidence;
  if (!(least_confidence >= 0 && least_confidence <= 1))
    throw UsageError("--min-confidence must be from 0 to 1");
  OcrOptions options = flags.options;
  // The doubtful lines are wanted too, to say that they were left out.
  options.min_confidence = 0;
  const int readers = ShareThreads(batch.images().size(), options.load_options);
  const Ocr ocr = Ocr::Load(flags.detector, flags.recognizer, options);
  if (!flags.batch.draw.empty()) {
    input_files.AddWithSettings(flags.detector);
    input_files.AddWithSettings(flags.recognizer);
    if (!options.classifier.empty()) input_files.AddWithSettings(options.classifier);
    input_files.Add(options.dictionary);
  }

  std::optional<ReadAhead> pages;
  batch.Run(input_files, [&](const fs::path& image, const fs::path& drawing, ImageReport& report) {
    if (!pages) pages.emplace(ocr, batch.images(), readers);
    std::vector<TextLine> lines;
    std::vector<TextLine> left_out;
    for (TextLine& line : pages->Next())
      (line.confidence >= least_confidence ? lines : left_out).push_back(std::move(line));
    report.fields = {{"lines", AsJson(lines)}, {"left_out", AsJson(left_out)}};
    for (const TextLine& line : lines) report.lines.push_back(Harmless(line.text));
    if (!left_out.empty()) {
      report.remark = absl::StrCat(
          "left out ", left_out.size(), left_out.size() == 1 ? " line" : " lines",
          " with a confidence under ", least_confidence, "; --min-confidence 0 keeps every line");
    }
    if (!drawing.empty()) Draw(ReadImage(image), lines, drawing);
  });
}

}  // namespace skiff::cli
