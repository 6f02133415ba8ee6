// The `skiff` command.
#include <exception>
#include <iostream>
#include <string>

#include "CLI/CLI.hpp"
#include "core/base/terminal.h"
#include "generated/cli/flags.h"
#include "skiff/add_ops.h"
#include "skiff/version.h"
#include "tools/cli/commands.h"
#include "tools/cli/flag_kinds.h"

namespace skiff::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kWrongUsage = 2;

constexpr const char* kModelHelp = "The model's folder, program file or prefix";

void AddModelAndFunction(CLI::App& command, std::string& path, std::string& function) {
  command.add_option("MODEL", path, kModelHelp)->required();
  command.add_option("--function", function, "One of the model's functions (default: forward)")
      ->type_name("NAME");
}

void AddModelFlags(CLI::App& command, ModelFlags& flags) {
  AddModelAndFunction(command, flags.path, flags.function);
  command.add_option("-i,--input", flags.inputs, "An input, from a NumPy file; may be repeated")
      ->type_name("NAME=FILE.npy")
      ->allow_extra_args(false);
  command.add_option("--lod", flags.lods, "Row offsets that make an input ragged; one per level")
      ->type_name("NAME=0,3,5")
      ->allow_extra_args(false);
  AddFlags(command, flags.options);
}

void AddRun(CLI::App& app, RunFlags& flags, const InputFiles& op_files) {
  CLI::App* command = app.add_subcommand("run", "Run a model on .npy inputs");
  AddModelFlags(*command, flags.model);
  command->add_option("-o,--output-dir", flags.output_dir, "Write 0.npy, 1.npy, ... here")
      ->type_name("DIR");
  command->callback([&] { Run(flags, op_files); });
}

void AddBench(CLI::App& app, BenchFlags& flags) {
  CLI::App* command = app.add_subcommand("bench", "Time a model");
  AddModelFlags(*command, flags.model);
  command->add_option("--shape", flags.shapes, "The shape of a random input; may be repeated")
      ->type_name("NAME=1,3,640,640")
      ->allow_extra_args(false);
  command->add_option("--runs", flags.runs, "Timed runs (default: two seconds' worth)")
      ->check(Within(1, 1 << 24));
  command->add_option("--warmup", flags.warmup, "Untimed runs after the first (default: 3)")
      ->check(Within(0, 1 << 24));
  command->add_flag("--profile", flags.profile, "Also give the time of each op");
  command->add_flag("--json", flags.json, "Print JSON");
  command->callback([&] { Bench(flags); });
}

void AddBind(CLI::App& app, BindFlags& flags, const InputFiles& op_files) {
  CLI::App* command = app.add_subcommand("bind", "Write a typed class for one model");
  AddModelAndFunction(*command, flags.path, flags.function);
  command->add_option("--lang", flags.language, "cpp, java or csharp")->required();
  command->add_option("--class", flags.class_name, "Its name (default: after the model)");
  command->add_option("--namespace", flags.namespace_name, "Its namespace, or Java package");
  command->add_option("-o,--output", flags.output, "Write here instead of printing")
      ->type_name("FILE");
  command->callback([&] { Bind(flags, op_files); });
}

void AddConvert(CLI::App& app, ConvertFlags& flags) {
  CLI::App* command = app.add_subcommand("convert", "Save a model in either of Paddle's formats");
  command->add_option("MODEL", flags.path, kModelHelp)->required();
  AddFlags(*command, flags.options);
  command->add_option("-o,--output", flags.output, "The files' path, without an extension")
      ->type_name("PREFIX")
      ->required();
  command->callback([&] { Convert(flags); });
}

void AddImageFlags(CLI::App& command, ImageFlags& flags, const char* what_is_drawn) {
  command.add_option("IMAGE", flags.images, "Files, or folders of them")->type_name("")->required();
  command.add_flag("--json", flags.json, "Print a line of JSON for each image");
  command
      .add_option("--draw", flags.draw,
                  std::string(what_is_drawn) + "; a folder, for several images")
      ->type_name("OUT.png");
}

void AddDefaultModelFlags(CLI::App& command, DefaultModels& defaults) {
  command
      .add_option("--lang", defaults.language,
                  "Take the recogniser for this language, such as ko, ru or ar")
      ->type_name("CODE");
}

void AddOcr(CLI::App& app, OcrFlags& flags, const InputFiles& op_files) {
  CLI::App* command = app.add_subcommand("ocr", "Read the text in images, TIFFs and PDFs");
  AddImageFlags(*command, flags.batch, "Outline the blocks and lines there, in order");
  AddChoice<DocumentFormat>(*command, "--format", flags.format,
                            {"text", "json", "markdown", "hocr", "pdf", "csv"},
                            "What to write (default: as the name after -o ends, or text)")
      ->excludes("--json");
  command->add_option("-o,--output", flags.output, "Write here instead of printing")
      ->type_name("FILE");
  command->add_option("--pages", flags.pages, "Which pages to read (default: all)")
      ->type_name("1-3,7,10-");
  AddFlags(*command, flags.opening);
  command->add_option("--det", flags.detector, "The detector (default: PP-OCRv6, fetched once)")
      ->type_name("DIR");
  command->add_option("--rec", flags.recognizer, "The recogniser (default: the same)")
      ->type_name("DIR");
  AddDefaultModelFlags(*command, flags.defaults);
  command->get_option("--rec")->excludes("--lang");
  AddFlags(*command, flags.options);
  command->callback([&] { ReadText(flags, op_files); });
}

void AddPull(CLI::App& app, PullFlags& flags) {
  CLI::App* command =
      app.add_subcommand("pull", "Fetch a model from Hugging Face, and print its folder");
  command
      ->add_option("NAME", flags.request.name, "OWNER/MODEL, or `ocr` for the default OCR models")
      ->required();
  command->add_option("FILE", flags.request.files, "Only these of its files");
  command
      ->add_option("--revision", flags.request.revision,
                   "A branch, a tag or a commit (default: main)")
      ->type_name("NAME");
  AddDefaultModelFlags(*command, flags.defaults);
  command->callback([&] { PullModels(flags); });
}

void AddPredict(CLI::App& app, PredictFlags& flags, const InputFiles& op_files) {
  CLI::App* command =
      app.add_subcommand("predict", "Classify images, find their objects, or segment them");
  command->add_option("MODEL", flags.model, "The model's folder, program file or prefix")
      ->required();
  AddImageFlags(*command, flags.batch, "Draw the boxes or the mask there");
  AddFlags(*command, flags.options);
  command->callback([&] {
    flags.model = PathOrCachedModel(flags.model).string();
    Predict(flags, op_files);
  });
}

// The ops are added as the flags are read, before any subcommand runs: the plug-ins' first, so that
// schemas may call them.
void AddOpFlags(CLI::App& command, InputFiles& op_files) {
  const auto add = [&](const char* flag, const char* type, const char* help, auto* load) {
    const auto load_each = [load, &op_files](const std::vector<std::string>& paths) {
      for (const std::string& path : paths) {
        load(path);
        op_files.AddOps(path);
      }
    };
    command.add_option_function<std::vector<std::string>>(flag, load_each, help)
        ->type_name(type)
        ->allow_extra_args(false);
  };
  add("--plugin", "LIBRARY", "Load a library of ops; may be repeated", LoadOpLibrary);
  add("--ops", "FILE.pbtxt", "Add the op in a schema, or those in a folder; may be repeated",
      RegisterOps);
}

void AddInspect(CLI::App& app, InspectFlags& flags) {
  CLI::App* command = app.add_subcommand("inspect", "Describe a model; its weights are not needed");
  AddModelAndFunction(*command, flags.model.path, flags.model.function);
  CLI::Option* json = command->add_flag("--json", flags.json, "Print JSON");
  CLI::Option* plan =
      command->add_flag("--plan", flags.plan, "Load it, and print the steps that it runs");
  static const std::map<std::string, CompileStage> kStages = {
      {"import", CompileStage::kImport},
      {"recognise", CompileStage::kRecognise},
      {"lower", CompileStage::kLower},
      {"optimise", CompileStage::kOptimise},
      {"place", CompileStage::kPlace}};
  command
      ->add_option("--after", flags.after,
                   "Load it, and print its graph after import, recognise, lower, optimise or place")
      ->type_name("STAGE")
      ->check(CLI::IsMember(kStages).description(""))
      ->excludes(plan)
      ->excludes(json);
  AddFlags(*command, flags.model.options);
  command->callback([&] {
    if (flags.plan) return PrintPlan(flags.model, flags.json);
    if (!flags.after.empty()) return PrintGraphAfter(flags.model, kStages.at(flags.after));
    Inspect(flags.model, flags.json);
  });
}

int Main(int argc, char** argv) {
  CLI::App app("Runs PaddlePaddle models.", "skiff");
  app.set_version_flag("--version", "skiff " + std::string(Version()));
  app.require_subcommand(0, 1);
  app.allow_windows_style_options(false);  // A path may start with a slash there too.

  InputFiles op_files;
  OcrFlags ocr;
  AddOcr(app, ocr, op_files);
  PredictFlags predict;
  AddPredict(app, predict, op_files);
  RunFlags run;
  AddRun(app, run, op_files);
  BenchFlags bench;
  AddBench(app, bench);
  BindFlags bind;
  AddBind(app, bind, op_files);
  ConvertFlags convert;
  AddConvert(app, convert);

  InspectFlags inspect;
  AddInspect(app, inspect);

  std::string subject;
  bool json = false;
  CLI::App* ops = app.add_subcommand("ops", "List the ops, or describe one");
  bool schema = false;
  CLI::Option* name = ops->add_option("NAME", subject, "The op to describe");
  CLI::Option* as_json = ops->add_flag("--json", json, "Print JSON");
  ops->add_flag("--schema", schema, "Print its OpDef, as protobuf text")
      ->needs(name)
      ->excludes(as_json);
  ops->callback([&] { schema ? OpSchema(subject) : Ops(subject, json); });
  for (CLI::App* command : app.get_subcommands(/*filter=*/nullptr)) AddOpFlags(*command, op_files);
  PullFlags pull;
  AddPull(app, pull);

  try {
    app.parse(argc, app.ensure_utf8(argv));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kWrongUsage;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return kWrongUsage;
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
  return 0;
}

}  // namespace
}  // namespace skiff::cli

int main(int argc, char** argv) try {
  skiff::os::UseUtf8();
  return skiff::cli::Main(argc, argv);
} catch (const skiff::cli::UsageError& error) {
  std::cerr << "skiff: " << error.what() << "\nRun with --help for more information.\n";
  return skiff::cli::kWrongUsage;
} catch (const skiff::cli::AlreadyReported&) {
  return skiff::cli::kFailure;
} catch (const std::exception& error) {
  std::cerr << "skiff: " << error.what() << '\n';
  return skiff::cli::kFailure;
}
