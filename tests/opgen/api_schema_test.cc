// The generator of schema/api/. bindings/tests compiles and runs what it writes for every type.
#include "absl/strings/str_replace.h"
#include "tests/support/testing.h"
#include "tools/opgen/api/emitters.h"

namespace skiff::testing {
namespace {

using opgen::api::Api;
using ::testing::Not;

constexpr const char* kApiSchema = R"(import: "records"
enum { name: "Order" doc: "Order."
  value { name: "by_score" doc: "Best first." }
  value { name: "by_name" doc: "Sorted." } }
result { name: "Label" doc: "A label."
  field { name: "score" type: "float64" doc: "Score." } }
options { name: "SortOptions" doc: "Options."
  field { name: "top_k" type: "int32" default { i: 5 } doc: "Count."
    flag { help: "How many" min: 1 max: 9 } }
  field { name: "order" type: "Order" doc: "Which first." }
  field { name: "load_options" type: "LoadOptions" doc: "For the model." } }
class { name: "Sorter" doc: "Sorts."
  factory { name: "load" doc: "Loads."
    parameter { name: "model" type: "path" }
    parameter { name: "options" type: "SortOptions" } }
  method { name: "sort" doc: "Labels."
    parameter { name: "image" type: "image" }
    parameter { name: "limits" type: "RunOptions" }
    returns { type: "Label" list: true }
    throws { code: "kDataLoss" when: "if it is damaged" } } }
)";

absl::StatusOr<Api> LoadApi(const std::string& schema) {
  const TempDir folder;
  folder.Write("sorter.pbtxt", schema);
  return Api::Load({SourcePath("schema/api"), folder.path()});
}

opgen::Files Generate(const std::string& schema) {
  opgen::Files files;
  EmitAll(LoadApi(schema).value(), files);
  return files;
}

TEST(ApiSchema, NamesTheFileLineAndCauseOfAFault) {
  const std::string limits = R"(parameter { name: "limits" type: "RunOptions" })";
  const struct {
    std::string from, to;
    int line;
    std::string cause;
  } faults[] = {
      {"import:", "imprt:", 1, "imprt"},
      {R"("records")", R"("recods")", 1, "no file 'recods'"},
      {R"("records")", R"("sorter")", 1, "makes a cycle"},
      {R"(import: "records")", R"(include: "a\"\n#error")", 1, "not a header's name"},
      {R"(import: "records")", "", 11, "unknown type 'LoadOptions'"},
      {R"(name: "Order")", R"(name: "order")", 2, "CamelCase"},
      {R"(name: "Order")", R"(name: "Engine")", 2, "already declared in records.pbtxt"},
      {"by_name", "by_score", 4, "'by_score' is used twice"},
      {R"(doc: "Sorted.")", "", 4, "'by_name' needs a doc"},
      {R"("score" type: "float64")", R"("score" type: "path")", 6, "cannot be a result's field"},
      {R"("score" type: "float64")", R"("score" type: "Label")", 6, "unknown type 'Label'"},
      {R"(name: "score")", R"(name: "label")", 6, "'label' is used twice"},
      {R"(doc: "Score.")", R"(doc: "S." size: 2)", 6, "only a list has a size"},
      {R"(doc: "Score.")", R"(doc: "S." optional: true)", 6, "only an option"},
      {R"(doc: "Score.")", R"(doc: "S." java { type: "float" })", 6, "in one language"},
      {"top_k", "topK", 8, "snake_case"},
      {"top_k", "params", 8, "'params' is reserved"},
      {"top_k", "hash_code", 8, "'hash_code' is reserved"},
      {"top_k", "threads", 11, "--threads is used twice"},
      {"i: 5", "f: 5", 8, "not a value of 'int32'"},
      {"i: 5", "i: 5000000000", 8, "not a value of 'int32'"},
      {R"(type: "int32")", R"(type: "int32" optional: true)", 8, "has no default"},
      {R"(type: "int32")", "", 8, "needs a type"},
      {R"(help: "How many")", "", 9, "needs its help"},
      {"max: 9", "max: 0", 9, "a max that is no less"},
      {"max: 9", R"(max: 9 name: "-k")", 9, "cannot be a flag's name"},
      {R"(type: "Order")", R"(type: "Order" default { s: "random" })", 10, "not a value"},
      {R"(type: "Order")", R"(type: "Order" flag { help: "H" chooses: "x" })", 10, "'x' is not"},
      {R"(type: "Order")", R"(type: "log")", 11, "a second log"},
      {R"(doc: "Sorts.")", R"(doc: "Sorts." sequence { count: "sort" member: "sort" })", 12,
       "its count must be"},
      {R"(doc: "Labels.")", R"(doc: "Labels." supplier: "Models")", 16,
       "only a factory has a supplier"},
      {R"(type: "image")", R"(type: "TensorInfo")", 17, "cannot be a parameter"},
      {R"(type: "SortOptions")", R"(type: "RunOptions")", 15, "a factory cannot be stopped"},
      {R"(name: "sort")", R"(name: "close")", 16, "'close' is reserved"},
      {R"(type: "RunOptions")", R"(type: "image")", 18, "at most one image"},
      {R"(type: "RunOptions")", R"(type: "SortOptions")", 18, "holds a log"},
      {limits, limits + R"( parameter { name: "k" type: "int32" })", 18, "before the RunOptions"},
      {R"(type: "Label" list)", R"(type: "string" list)", 19, "a list that is returned"},
      {"kDataLoss", "kOops", 20, "'kOops' is not an ErrorCode"},
  };
  ASSERT_EQ(LoadApi(kApiSchema).status(), absl::OkStatus());
  for (const auto& fault : faults) {
    EXPECT_THAT(LoadApi(Replaced(kApiSchema, fault.from, fault.to)).status().message(),
                AllOf(HasSubstr("sorter.pbtxt:" + std::to_string(fault.line) + ": "),
                      HasSubstr(fault.cause)));
  }
}

TEST(ApiSchema, OneEntryGivesAnOptionToEveryLanguageAndTheCommand) {
  const opgen::Files files = Generate(kApiSchema);
  EXPECT_THAT(files.at("include/skiff/sorter.h"), HasSubstr("  // Count.\n  int top_k = 5;\n"));
  EXPECT_THAT(files.at("swig/api.i"), HasSubstr("std::tuple(&SortOptions::top_k,"));
  EXPECT_THAT(files.at("java/dev/skiff/SortOptions.java"),
              AllOf(HasSubstr("int topK = 5;"), HasSubstr("Count. The default is <code>5</code>."),
                    HasSubstr("public SortOptions topK(int topK)"), HasSubstr("put(topK);")));
  EXPECT_THAT(files.at("csharp/Api.cs"),
              AllOf(HasSubstr("public int TopK { get; init; } = 5;"), HasSubstr("Put(TopK);")));
  EXPECT_THAT(files.at("cli/flags.h"),
              HasSubstr(R"("--top-k", options.top_k, "How many")->check(Within(1, 9));)"
                        "\n  AddFlags(command, options.load_options);"));
}

TEST(ApiSchema, DocsSpellNamesAsEachLanguageDoes) {
  const opgen::Files files = Generate(Replaced(
      kApiSchema, "Which first.", "`top_k`, `Order.by_name`, `Model.run_all`, `kNotFound`"));
  const auto unwrapped = [&](const char* path, const char* line_break) {
    return absl::StrReplaceAll(files.at(path), {{line_break, ""}});
  };
  EXPECT_THAT(files.at("include/skiff/sorter.h"),
              HasSubstr("`top_k`, `Order::kByName`, `Model::RunAll`, kNotFound"));
  EXPECT_THAT(unwrapped("java/dev/skiff/SortOptions.java", "\n   *"),
              HasSubstr("<code>topK</code>, <code>Order.BY_NAME</code>, <code>Model.runAll</code>, "
                        "{@link SkiffException.NotFound}"));
  EXPECT_THAT(unwrapped("csharp/Api.cs", "\n    ///"),
              HasSubstr("<c>TopK</c>, <c>Order.ByName</c>, <c>Model.RunAll</c>, "
                        R"(<see cref="NotFoundException"/>)"));
}

TEST(ApiSchema, KeepsProseOutOfCode) {
  const std::string prose = R"(*/ <b> @x \\u000a\n#error \" \\)";
  std::string schema = kApiSchema;
  for (const char* text : {"Count.", "Best first.", "Sorts.", "How many", "if it is damaged"}) {
    schema = Replaced(schema, text, prose);
  }
  const opgen::Files files = Generate(schema);
  for (const auto& [path, text] : files) EXPECT_THAT(text, Not(HasSubstr("\n#error"))) << path;
  EXPECT_THAT(files.at("include/skiff/sorter.h"), Not(HasSubstr("\\\n")));
  EXPECT_THAT(files.at("cli/flags.h"), HasSubstr('"' + prose + '"'));
  for (const char* path : {"java/dev/skiff/SortOptions.java", "java/dev/skiff/Order.java",
                           "java/dev/skiff/Sorter.java", "csharp/Api.cs"}) {
    EXPECT_THAT(files.at(path), AllOf(HasSubstr("*&#47; &lt;b&gt; &#64;x &#92;u000a #error"),
                                      Not(HasSubstr("<b>"))));
  }
}

// The manual's one whole schema is the first that it shows.
TEST(ApiSchema, TheManualsPipelineIsSound) {
  const std::string manual = ReadAll(SourcePath("docs/api-schema.md"));
  const size_t begin = manual.find('\n', manual.find("```textproto"));
  const opgen::Files files = Generate(manual.substr(begin, manual.find("```", begin) - begin));
  EXPECT_THAT(files.at("java/dev/skiff/Tagger.java"),
              HasSubstr("public List<Tag> tagImage(BufferedImage image)"));
}

}  // namespace
}  // namespace skiff::testing
