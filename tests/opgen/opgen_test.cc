#include "absl/strings/str_split.h"
#include "tests/support/testing.h"
#include "tools/opgen/api/emitters.h"
#include "tools/opgen/emitters.h"
#include "tools/opgen/library.h"
#include "tools/opgen/output_folder.h"
#include "tools/opgen/starter.h"

namespace skiff::testing {
namespace {

constexpr const char* kSchema = R"(type: "ramp"
summary: "Scales."
type_var { name: "T" allowed: [FLOAT32] }
def {
  inputs  { name: "x" dtype: "T" doc: "In." }
  outputs { name: "out" dtype: "T" }
  attrs   { name: "slope" type: FLOAT min: 0 default { f: 2 } }
}
elementwise { expr: "x * slope" }
legacy { bind { name: "slope" from: "alpha" } }
example { input { name: "x" f: 1 } expect { name: "out" f: 2 } }
)";

absl::StatusOr<Catalog> Load(const std::string& schema) {
  const TempDir folder;
  folder.Write("bookkeeping.pbtxt", "");
  folder.Write("ops/math/ramp.pbtxt", schema);
  folder.Write("ops/math/twin.pbtxt", Replaced(kSchema, "ramp", "twin"));
  return Catalog::Load(folder.path());
}

TEST(Opgen, NamesTheFileLineAndCauseOfAFault) {
  const std::string body = R"(elementwise { expr: "x * slope" })";
  const auto composite = [](const std::string& node) {
    return "composite {\n  nodes: \"" + node + "\" }";
  };
  const auto rewrite = [](const std::string& fields, const std::string& replace) {
    return "rewrite { name: 'r' " + fields + " replace: '" + replace + "' } legacy {";
  };
  const struct {
    std::string from, to;
    int line;
    std::string cause;
  } faults[] = {
      {"summary:", "sumary:", 2, "sumary"},
      {"[FLOAT32]", "[FLOAT33]", 3, "FLOAT33"},
      {"\"ramp\"", "\"Ramp\"", 1, "snake_case"},
      {"\"ramp\"", "\"other\"", 1, "in a file of that name"},
      {R"("x" dtype: "T")", R"("x" dtype: "U")", 5, "'U', which is neither"},
      {R"(name: "slope" type)", R"(name: "x" type)", 7, "'x' is used twice"},
      {"default { f: 2 }", "default { f: -2 }", 7, "is -2.0, but takes: float, at least 0"},
      {"x * slope", "x * slop", 9, "unknown name 'slop'"},
      {"x * slope", "x * (slope", 9, "expected \")\""},
      {"x * slope", "clamp(x, 1)", 9, "no 'clamp' with 2 operands"},
      {"x * slope", "x > slope", 9, "'out' needs a number"},
      {body, "", 1, "needs a body"},
      {body, "kernel { cpu { dtypes: FLOAT64 } }", 9, "no CPU function takes float32"},
      {body, R"(kernel { variant { name: "Half" } })", 9, "'Half' needs a name of its own"},
      {body, R"(kernel { variant { name: "half" cpu { dtypes: FLOAT16 } } })", 9,
       "two functions for one device take float16"},
      {body, body + " kernel {}", 1, "`elementwise` alone"},
      {body, "kernel {} " + composite("out = ramp(x)"), 9, "made of itself"},
      {"legacy {", rewrite("match: 'x'", "x"), 10, "must be a call of an op"},
      {"legacy {", rewrite("match: 'twine(x)'", "x"), 10, "unknown op 'twine'"},
      {"legacy {", rewrite("match: 'twin(x, slope = a + 1)'", "x"), 10, "only ops, names"},
      {"legacy {", rewrite("match: 'twin(x)' match: 'y = twin(z)'", "x"), 10, "has a part 'y'"},
      {"legacy {", rewrite("match: 'twin(x)' when: 'rank(y) == 2'", "x"), 10, "unknown name 'y'"},
      {"legacy {", rewrite("match: 'twin(x)'", "ramp(x, others = o)"), 10, "unknown name 'o'"},
      {body, composite("out = twine(x)"), 10, "unknown function 'twine'"},
      {body, composite("out = twin(x, tilt = 1)"), 10, "no input or attribute 'tilt'"},
      {body, composite("out = twin(slope = 1)"), 10, "needs input 'x'"},
      {body, composite("y = twin(x)"), 9, "no node gives output 'out'"},
      {body, composite("out = ramp(x)"), 9, "made of itself"},
      {R"(bind { name: "slope")", R"(bind { name: "tilt")", 10, "'tilt'"},
      {R"(from: "alpha")", R"(value: "beta")", 10, "unknown name 'beta'"},
      {"legacy {", "legacy { write { lacks: \"tilt\" }", 10,
       "no input, attribute or output 'tilt'"},
      {"legacy {", "legacy { write { when: \"tilt\" }", 10, "unknown name 'tilt'"},
      {"legacy {", "stand_in { nodes: \"y = twin(x)\" } legacy {", 10,
       "no node gives output 'out'"},
      {"legacy {", "gradient { nodes: \"x_grad = y_grad\" } legacy {", 10, "unknown name 'y_grad'"},
      {R"("out" dtype: "T")", R"f("out" dtype: "T" shape: "reduced(x)")f", 6,
       "reduced(INPUT, INTS, BOOLEAN)"},
      {R"(expect { name: "out")", R"(expect { name: "y")", 11, "no output 'y'"},
  };
  ASSERT_TRUE(Load(kSchema).ok());
  for (const auto& fault : faults) {
    EXPECT_THAT(Load(Replaced(kSchema, fault.from, fault.to)).status().message(),
                AllOf(HasSubstr("ramp.pbtxt:" + std::to_string(fault.line) + ": "),
                      HasSubstr(fault.cause)));
  }
}

TEST(Opgen, RefusesASpellingThatTwoOpsClaim) {
  EXPECT_THAT(Load(Replaced(kSchema, "legacy {", "legacy { type: \"twin\"")).status().message(),
              HasSubstr("twin.pbtxt:10: op 'ramp' is also spelled 'twin'"));
}

TEST(Opgen, ReadsSchemasAsWindowsSavesThem) {
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : std::string_view(kSchema)) windows += c == '\n' ? "\r\n" : std::string(1, c);
  EXPECT_EQ(opgen::EmitAll(Load(windows).value()), opgen::EmitAll(Load(kSchema).value()));
}

TEST(Opgen, KeepsProseOutOfCode) {
  const auto catalog = Load(Replaced(kSchema, "Scales.", R"(\"; }\n#error x \\)"));
  const opgen::Files files = opgen::EmitAll(catalog.value());
  EXPECT_THAT(files.at("specs/math.cc"), HasSubstr(R"(:\"; }\n#error x \\)"));
  EXPECT_THAT(files.at("include/skiff/ops.h"), HasSubstr("/// \"; } #error x \\.\n"));
}

TEST(Opgen, WritesAStartingFileForEachMissingFunctionOnce) {
  const auto catalog =
      Load(Replaced(kSchema, R"(elementwise { expr: "x * slope" })", "kernel { cuda {} }"));
  const TempDir core;
  core.Write("backends/cuda/all.cc", "absl::Status RampCuda(");
  EXPECT_THAT(
      opgen::WriteMissingStarters(*catalog, core.path()).value(),
      ElementsAre(core.path() / "ops/shapes/ramp.cc", core.path() / "backends/cpu/math/ramp.cc"));
  const std::string signature = "absl::Status RampCpu(CpuContext& context, const RampArgs& args)";
  EXPECT_THAT(ReadAll(core.path() / "backends/cpu/math/ramp.cc"), HasSubstr(signature + " {"));
  EXPECT_THAT(opgen::EmitAll(*catalog).at("args/math.h"), HasSubstr(signature + ";"));
  EXPECT_THAT(opgen::WriteMissingStarters(*catalog, core.path()).value(), ElementsAre());
}

TEST(Opgen, GivesEachVariantItsFunctionsAndRows) {
  const auto catalog = Load(Replaced(kSchema, R"(elementwise { expr: "x * slope" })", R"(kernel {
    packs: "x"
    cpu { dtypes: FLOAT32 }
    variant { name: "half" packs: true cpu { dtypes: FLOAT16 } cuda { dtypes: BFLOAT16 } }
  })"));
  const opgen::Files files = opgen::EmitAll(catalog.value());
  EXPECT_THAT(files.at("args/math.h"),
              AllOf(HasSubstr(" RampHalfCpu("), HasSubstr(" RampHalfPackCpu(")));
  EXPECT_THAT(files.at("kernels/cpu_kernels.cc"),
              AllOf(HasSubstr(R"({&kRampOp, "", {kFloat32}, Run<RampArgs, RampCpu>)"),
                    HasSubstr(R"({&kRampOp, "half", {kFloat16}, Run<RampArgs, RampHalfCpu>)")));
  EXPECT_THAT(files.at("kernels/cuda_kernels.cc"),
              HasSubstr(R"({&kRampOp, "half", {kBfloat16}, RunOnCuda<RampArgs, RampHalfCuda>)"));
}

TEST(Opgen, RefusesNamesThatWouldNotStayNames) {
  EXPECT_TRUE(opgen::Library{"my_ops"}.Check().ok());
  for (const opgen::Library& library : {opgen::Library{"My-Ops"},
                                        {"class"},
                                        {"a", "org.example; class X"},
                                        {"a", "b", "A.namespace"}}) {
    EXPECT_THAT(library.Check().message(), HasSubstr("cannot be"));
  }
}

// The guide shows each file under a comment that names it.
TEST(Opgen, GuideShowsItsFilesAsTheyAre) {
  const std::string guide = ReadAll(SourcePath("docs/adding-an-op.md"));
  const std::vector<std::string> parts = absl::StrSplit(guide, "<!-- ");
  ASSERT_GT(parts.size(), 4);
  for (const std::string& part : absl::MakeConstSpan(parts).subspan(1)) {
    const std::string file = part.substr(0, part.find(' '));
    const size_t begin = part.find('\n', part.find("```")) + 1;
    EXPECT_THAT(ReadAll(SourcePath(file)),
                HasSubstr(part.substr(begin, part.find("```", begin) - begin)))
        << file;
  }
}

TEST(Opgen, CheckedInCopyIsCurrent) {
  opgen::Files files = opgen::EmitAll(Catalog::Load(SourcePath("schema")).value());
  EmitAll(opgen::api::Api::Load({SourcePath("schema/api")}).value(), files);
  EXPECT_THAT(opgen::StalePaths(SourcePath("generated"), files), ElementsAre());
}

TEST(Opgen, FindsAndMendsStaleFilesButSparesOthers) {
  const opgen::Files files = opgen::EmitAll(Load(kSchema).value());
  const TempDir folder;
  ASSERT_TRUE(opgen::UpdateFolder(folder.path(), files).ok());
  folder.Write("registry.cc", files.at("registry.cc") + "edited");
  folder.Write("specs/gone.cc", files.at("specs/math.cc"));
  const auto notes = folder.Write("notes.txt", "mine");
  EXPECT_THAT(opgen::StalePaths(folder.path(), files), ElementsAre("registry.cc", "specs/gone.cc"));
  ASSERT_TRUE(opgen::UpdateFolder(folder.path(), files).ok());
  EXPECT_THAT(opgen::StalePaths(folder.path(), files), ElementsAre());
  EXPECT_EQ(ReadAll(notes), "mine");
}

TEST(Opgen, ReplacesNoFileThatItDidNotWrite) {
  const opgen::Files files = {{"a.cc", opgen::Code().text()}, {"starters/b.cc", "fill me in"}};
  const TempDir folder;
  const auto in_the_way = folder.Write("a.cc", "mine");
  const auto starter = folder.Write("starters/b.cc", "filled in");
  EXPECT_THAT(opgen::UpdateFolder(folder.path(), files).message(), HasSubstr(in_the_way.string()));
  EXPECT_EQ(ReadAll(in_the_way), "mine");
  std::filesystem::remove(in_the_way);
  ASSERT_TRUE(opgen::UpdateFolder(folder.path(), files).ok());
  EXPECT_EQ(ReadAll(in_the_way), files.at("a.cc"));
  EXPECT_EQ(ReadAll(starter), "filled in");
}

}  // namespace
}  // namespace skiff::testing
