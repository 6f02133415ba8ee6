#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/base/text.h"
#include "skiff/error.h"
#include "skiff/format_of_name.h"
#include "tools/cli/draw.h"
#include "tools/cli/hub/http.h"
#include "tools/cli/image_batch.h"
#include "tools/cli/progress.h"
#include "tools/cli/read_ahead.h"

namespace skiff::cli {
namespace {

namespace fs = std::filesystem;

DocumentFormat FormatFor(const OcrFlags& flags) {
  if (flags.batch.json) return DocumentFormat::kJson;
  return flags.format.value_or(FormatOfName(flags.output).value_or(DocumentFormat::kText));
}

// Standard output, or a file that appears when all has been written.
class Sink {
 public:
  explicit Sink(fs::path path) : path_(std::move(path)) {
    if (path_.empty()) return;
    CheckFile(os::CreateFoldersOf(path_), path_);
    absl::StatusOr<os::StagedFile> file = os::StagedFile::Create(path_);
    CheckFile(file.status(), path_);
    file_.emplace(*std::move(file));
  }

  void Write(std::string_view bytes) {
    if (file_) return CheckFile(file_->Write(bytes), path_);
    if (!(std::cout << bytes).flush()) throw std::runtime_error("cannot write to standard output");
  }

  void Commit() {
    if (file_) CheckFile(file_->Commit(), path_);
  }

 private:
  fs::path path_;
  std::optional<os::StagedFile> file_;
};

// The models that the flags name, or else the default ones.
class OcrModels {
 public:
  explicit OcrModels(const OcrFlags& flags) : flags_(flags), options_(flags.options) {
    const std::string default_recognizer = flags.defaults.Recognizer();
    detector_ = flags.detector.empty() ? flags.defaults.FolderOf(DefaultModels::Detector())
                                       : PathOrCachedModel(flags.detector);
    recognizer_ = flags.recognizer.empty() ? flags.defaults.FolderOf(default_recognizer)
                                           : PathOrCachedModel(flags.recognizer);
    fs::path& draft = options_.ocr_options.draft_recognizer;
    for (fs::path* path :
         {&options_.layout_model, &options_.table_model, &options_.ocr_options.classifier, &draft})
      *path = PathOrCachedModel(*path);
    const bool may_use_draft = options_.ocr_options.load_options.device == Place() &&
                               options_.ocr_options.allowed_characters.empty();
    if (may_use_draft && flags.recognizer.empty() && draft.empty() &&
        !flags.defaults.Draft().empty())
      draft = flags.defaults.FolderOf(flags.defaults.Draft());
  }

  void AddTo(InputFiles& input_files) const {
    for (const fs::path& model :
         {detector_, recognizer_, options_.layout_model, options_.table_model,
          options_.ocr_options.classifier, options_.ocr_options.draft_recognizer}) {
      if (!model.empty()) input_files.AddWithSettings(model);
    }
    input_files.Add(options_.ocr_options.dictionary);
  }

  // Sets `readers` to how many of that many pages to read at once.
  DocumentReader Load(size_t pages, int& readers) const {
    DocumentOptions options = options_;
    readers = ShareThreads(pages, options.ocr_options.load_options);
    try {
      return DocumentReader::Load(detector_, recognizer_, options);
    } catch (const Error& error) {
      const bool may_be_cached = flags_.detector.empty() || flags_.recognizer.empty();
      if (!may_be_cached ||
          (error.code() != ErrorCode::kDataLoss && error.code() != ErrorCode::kNotFound))
        throw;
      throw std::runtime_error(absl::StrCat(
          error.what(),
          "\nIf that model is in the cache, this mends it: ", flags_.defaults.CommandToFetch()));
    }
  }

 private:
  const OcrFlags& flags_;
  DocumentOptions options_;
  fs::path detector_;
  fs::path recognizer_;
};

class OcrRun {
 public:
  OcrRun(const OcrFlags& flags, InputFiles input_files)
      : flags_(flags),
        format_(FormatFor(flags)),
        ranges_(flags.pages),
        batch_(flags.batch),
        opening_(flags.opening),
        input_files_(std::move(input_files)) {
    if (opening_.password.empty()) opening_.password = EnvironmentVariable("SKIFF_PASSWORD");
    if (format_ == DocumentFormat::kPdf && flags.output.empty() && os::OutputGoesToATerminal())
      throw UsageError("a PDF is not for a terminal; name a file with -o");
    const double least = flags.options.ocr_options.min_confidence;
    if (!(least >= 0 && least <= 1)) throw UsageError("--min-confidence must be from 0 to 1");
  }

  void Run() {
    const OcrModels models(flags_);
    int readers = 1;
    DocumentReader reader = models.Load(batch_.images().size(), readers);
    // The threads are shared out as the models load, and only then can pages be counted.
    LoadOptions shares = flags_.options.ocr_options.load_options;
    if (const size_t pages = CountPages(reader); ShareThreads(pages, shares) > readers)
      reader = models.Load(pages, readers);

    if (!flags_.batch.draw.empty() || !flags_.output.empty()) models.AddTo(input_files_);
    drawings_ = batch_.Drawings(input_files_);
    if (!flags_.output.empty()) input_files_.CheckMayWrite("-o", flags_.output);
    Sink sink(flags_.output);
    ReadAhead pages(reader, batch_.images(), opening_, ranges_, readers);
    while (const std::optional<PageJob> job = pages.Next()) {
      Await(*job, pages);
      sink.Write(Report(*job));
    }
    // An older file is not replaced by one with nothing in it.
    if (failures_ < jobs_) {
      sink.Write(writer_.Finish());
      sink.Commit();
    }
    if (failures_ == 0) return;
    if (jobs_ > 1)
      std::cerr << "skiff: " << failures_ << " of " << jobs_
                << (jobs_ == batch_.images().size() ? " images" : " pages") << " failed\n";
    throw AlreadyReported();
  }

 private:
  // It stops once there are enough for any sharing of threads.
  size_t CountPages(const DocumentReader& reader) const {
    constexpr size_t kPlenty = 16;
    size_t pages = batch_.images().size();
    for (size_t i = 0; i < batch_.images().size() && pages < kPlenty; ++i) {
      try {
        pages += ranges_.Among(reader.Open(batch_.images()[i], opening_).PageCount()).size() - 1;
      } catch (const Error&) {
        continue;  // It is reported in its turn.
      }
    }
    return pages;
  }

  std::string NameOf(const PageJob& job) const { return batch_.images()[job.file].string(); }
  static bool HasPages(const PageJob& job) { return job.document && job.document->PageCount() > 1; }

  void Await(const PageJob& job, ReadAhead& pages) const {
    std::string counter =
        batch_.is_many() ? absl::StrCat(job.file + 1, "/", batch_.images().size()) : "";
    if (job.count > 1)
      absl::StrAppend(&counter, counter.empty() ? "" : ", ", "page ", job.position + 1, "/",
                      job.count);
    std::optional<Progress> progress;
    if (!counter.empty()) progress.emplace(counter, NameOf(job));
    pages.WaitFor(job);
  }

  // Returns the page's part of the output.
  std::string Report(const PageJob& job) {
    ++jobs_;
    try {
      const DocumentPage& page = job.page.get();
      if (!drawings_[job.file].empty()) Draw(job.document->Image(job.number), page, DrawingOf(job));
      if (const size_t count = page.left_out.size(); count > 0) {
        std::cerr << "skiff: '" << Harmless(NameOf(job)) << "'"
                  << (HasPages(job) ? absl::StrCat(", page ", job.number) : "") << ": left out "
                  << Counted(static_cast<int64_t>(count), "line") << " with a confidence under "
                  << flags_.options.ocr_options.min_confidence
                  << "; --min-confidence 0 keeps every line\n";
      }
      if (format_ != DocumentFormat::kText || !batch_.is_many())
        return writer_.Add(*job.document, page);
      std::string text;
      for (const std::string_view line : absl::StrSplit(page.text, '\n', absl::SkipEmpty()))
        absl::StrAppend(&text, Harmless(NameOf(job)), "\t", Harmless(std::string(line)), "\n");
      return text;
    } catch (const std::runtime_error& error) {
      ++failures_;
      std::cerr << "skiff: " << Harmless(error.what()) << '\n';
      if (format_ != DocumentFormat::kJson) return "";
      Json record = {{"image", NameOf(job)}, {"error", error.what()}};
      if (HasPages(job)) record["page"] = job.number;
      return record.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
    }
  }

  fs::path DrawingOf(const PageJob& job) const {
    fs::path drawing = drawings_[job.file];
    if (!HasPages(job)) return drawing;
    drawing.replace_filename(
        absl::StrCat(drawing.stem().string(), "-", job.number, drawing.extension().string()));
    input_files_.CheckMayWrite("--draw", drawing);
    return drawing;
  }

  const OcrFlags& flags_;
  DocumentFormat format_;
  PageRanges ranges_;
  ImageBatch batch_;
  OpenOptions opening_;
  InputFiles input_files_;
  DocumentWriter writer_ = DocumentWriter::Create(format_);
  std::vector<fs::path> drawings_;
  size_t jobs_ = 0;
  size_t failures_ = 0;
};

}  // namespace

void ReadText(const OcrFlags& flags, InputFiles input_files) {
  OcrRun(flags, std::move(input_files)).Run();
}

}  // namespace skiff::cli
