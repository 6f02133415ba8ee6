// The code that `skiff bind` writes.
#ifndef SKIFF_TOOLS_CLI_BIND_TEMPLATES_H_
#define SKIFF_TOOLS_CLI_BIND_TEMPLATES_H_

#include <string_view>

#include "tools/cli/identifiers.h"
#include "tools/opgen/keywords.h"

namespace skiff::cli {

// Text that is written once for each input or output, with $MEMBER, $NAME and $TYPE filled in.
struct PortTemplate {
  std::string_view placeholder;
  bool for_inputs;
  std::string_view text;
  std::string_view separator = "";
};

struct ClassTemplate {
  std::string_view language;
  std::string_view keywords;
  // Names that the text itself uses.
  std::string_view own_names;
  Casing input_casing;
  Casing output_casing;
  // What stands for $OPEN and $CLOSE if there is a $NAMESPACE, and what joins that name's parts.
  std::string_view open_namespace;
  std::string_view close_namespace;
  std::string_view namespace_separator;
  // What stands for $KEEP in the constructor: for `forward`, and for the function $NAME.
  std::string_view keep_model;
  std::string_view keep_function;
  PortTemplate ports[4];
  std::string_view text;
};

inline constexpr ClassTemplate kCppTemplate = {
    .language = "cpp",
    .keywords = opgen::kCppKeywords,
    .own_names = "skiff std Inputs Result Run ",
    .input_casing = Casing::kSnake,
    .output_casing = Casing::kSnake,
    .open_namespace = "namespace $NAMESPACE {\n\n",
    .close_namespace = "\n}  // namespace $NAMESPACE\n",
    .namespace_separator = "::",
    .keep_model = "model_(model)",
    .keep_function = "model_(model.Function($NAME))",
    .ports = {{"$INPUTS", true, "    skiff::Tensor $MEMBER;  ///< $TYPE\n"},
              {"$OUTPUTS", false, "    skiff::Tensor $MEMBER;  ///< $TYPE\n"},
              {"$FEED", true, "    named.Add($NAME, inputs.$MEMBER);\n"},
              {"$FETCH", false, "outputs[$NAME]", ",\n            "}},
    .text = R"code(// Written by `skiff bind`.
#pragma once

#include <filesystem>

#include "skiff/model.h"

$OPEN/// One model, with its inputs and outputs as members. Any number of threads may run it at once.
class $CLASS {
 public:
  struct Inputs {
$INPUTS  };

  struct Result {
$OUTPUTS  };

  explicit $CLASS(const skiff::Model& model) : $KEEP {}
  explicit $CLASS(const std::filesystem::path& path, const skiff::LoadOptions& options = {})
      : $CLASS(skiff::Model::Load(path, options)) {}

  const skiff::Model& model() const { return model_; }

  Result Run([[maybe_unused]] const Inputs& inputs, const skiff::RunOptions& options = {}) const {
    skiff::Inputs named;
$FEED    const skiff::Outputs outputs = model_.Run(named, options);
    return {$FETCH};
  }

 private:
  skiff::Model model_;
};
$CLOSE)code"};

inline constexpr ClassTemplate kJavaTemplate = {
    .language = "java",
    .keywords = opgen::kJavaKeywords,
    .own_names =
        "close model named options outputs AutoCloseable HashMap LoadOptions Map Model "
        "Outputs Override Path Result RunOptions String Tensor ",
    .input_casing = Casing::kCamel,
    .output_casing = Casing::kCamel,
    .open_namespace = "package $NAMESPACE;\n\n",
    .close_namespace = "",
    .namespace_separator = ".",
    .keep_model = "this.model = model;",
    .keep_function = "try (model) {\n      this.model = model.function($NAME);\n    }",
    .ports = {{"$DOCS", true, "   * @param $MEMBER $TYPE\n"},
              {"$INPUTS", true, "Tensor $MEMBER", ", "},
              {"$FEED", true, "    named.put($NAME, $MEMBER);\n"},
              {"$OUTPUTS", false,
               "    /** $TYPE. */\n"
               "    public Tensor $MEMBER() {\n"
               "      return outputs.get($NAME);\n"
               "    }\n\n"}},
    .text = R"code(// Written by `skiff bind`.
$OPENimport dev.skiff.LoadOptions;
import dev.skiff.Model;
import dev.skiff.Outputs;
import dev.skiff.RunOptions;
import dev.skiff.Tensor;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** One model, with its inputs and outputs by name. Any number of threads may run it at once. */
public final class $CLASS implements AutoCloseable {
  private final Model model;

  /** Takes charge of a model that is already loaded. */
  public $CLASS(Model model) {
    $KEEP
  }

  /** Loads the model with the default options. */
  public static $CLASS load(Path path) {
    return load(path, new LoadOptions());
  }

  /** Loads the model. */
  public static $CLASS load(Path path, LoadOptions options) {
    return new $CLASS(Model.load(path, options));
  }

  /** The model underneath. */
  public Model model() {
    return model;
  }

  /**
   * Runs the model. The result is the caller's to close.
   *
$DOCS   */
  public Result run($INPUTS) {
    return run($ARGUMENTSnew RunOptions());
  }

  /** The same, with options. */
  public Result run($INPUTS$COMMARunOptions options) {
    Map<String, Tensor> named = new HashMap<>();
$FEED    return new Result(model.run(named, options));
  }

  @Override
  public void close() {
    model.close();
  }

  /** The outputs of one run. */
  public static final class Result implements AutoCloseable {
    private final Outputs outputs;

    private Result(Outputs outputs) {
      this.outputs = outputs;
    }

$OUTPUTS    @Override
    public void close() {
      outputs.close();
    }
  }
}
)code"};

inline constexpr ClassTemplate kCsharpTemplate = {
    .language = "csharp",
    .keywords = opgen::kCsharpKeywords,
    .own_names =
        "cancellationToken options CancellationToken Dictionary Dispose Equals Finalize "
        "GetHashCode GetType IDisposable Load LoadOptions MemberwiseClone Model Outputs "
        "ReferenceEquals Result Run RunOptions Skiff System Tensor ToString ",
    .input_casing = Casing::kCamel,
    .output_casing = Casing::kPascal,
    .open_namespace = "namespace $NAMESPACE;\n\n",
    .close_namespace = "",
    .namespace_separator = ".",
    .keep_model = " => Model = model;",
    .keep_function =
        "\n    {\n        using var whole = model;\n        Model = whole.Function($NAME);\n    }",
    .ports = {{"$DOCS", true, "    /// <param name=\"$MEMBER\">$TYPE.</param>\n"},
              {"$INPUTS", true, "Tensor $MEMBER", ", "},
              {"$FEED", true, "                ($NAME, $MEMBER),\n"},
              {"$OUTPUTS", false,
               "        /// <summary>$TYPE.</summary>\n"
               "        public Tensor $MEMBER => _outputs[$NAME];\n\n"}},
    .text = R"code(// Written by `skiff bind`.
#nullable enable
using System;
using System.Threading;
using Skiff;

$OPEN/// <summary>One model, with its inputs and outputs by name. Any number of threads may run it.</summary>
public sealed class $CLASS : IDisposable
{
    /// <summary>Takes charge of a model that is already loaded.</summary>
    public $CLASS(Model model)$KEEP

    /// <summary>The model underneath.</summary>
    public Model Model { get; }

    /// <summary>Loads the model.</summary>
    public static $CLASS Load(string path, LoadOptions? options = null) =>
        new(Model.Load(path, options));

    /// <summary>Runs the model. The result is the caller's to dispose of.</summary>
$DOCS    /// <param name="options">A timeout, or a request for a profile.</param>
    /// <param name="cancellationToken">Stops the run.</param>
    public Result Run(
        $INPUTS$COMMARunOptions? options = null, CancellationToken cancellationToken = default) =>
        new(Model.Run(
            new (string, Tensor)[]
            {
$FEED            },
            options,
            cancellationToken));

    /// <inheritdoc/>
    public void Dispose() => Model.Dispose();

    /// <summary>The outputs of one run.</summary>
    public sealed class Result : IDisposable
    {
        private readonly Outputs _outputs;

        internal Result(Outputs outputs) => _outputs = outputs;

$OUTPUTS        /// <inheritdoc/>
        public void Dispose() => _outputs.Dispose();
    }
}
)code"};

}  // namespace skiff::cli

#endif  // SKIFF_TOOLS_CLI_BIND_TEMPLATES_H_
