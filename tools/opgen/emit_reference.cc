#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "core/ops/derivative.h"
#include "tools/opgen/emitters.h"

namespace skiff::opgen {
namespace {

// Prose on one line of Markdown, in which code spans work but HTML and table syntax do not.
std::string Prose(std::string_view text) {
  std::string prose;
  bool in_code = false;
  for (const char c : text) {
    if (c == '`') in_code = !in_code;
    if (c == '|' || (c == '<' && !in_code)) prose += '\\';
    prose += c == '\n' || c == '\r' ? ' ' : c;
  }
  return prose;
}

std::string Names(const Strings& names) {
  return names.empty() ? "none" : absl::StrCat("`", absl::StrJoin(names, "`, `"), "`");
}

void AppendOp(const OpSpec& op, const Catalog& catalog, std::string& page) {
  absl::StrAppend(&page, "\n## ", op.name, "\n\n", Prose(op.summary), "\n");
  if (!op.description.empty()) absl::StrAppend(&page, "\n", Prose(op.description), "\n");
  if (op.body == Body::kElementwise) {
    absl::StrAppend(&page, "\n    ", op.outputs[0].name, " = ",
                    absl::StrReplaceAll(op.formula, {{"\n", " "}}), "\n");
  }
  page += "\n| | Name | Type | Default | Meaning |\n|---|---|---|---|---|\n";
  const auto row = [&](std::string_view role, const auto& spec, std::string_view note,
                       std::string_view fallback) {
    absl::StrAppend(&page, "| ", role, " | `", spec.name, "` | ", TypeText(spec), note, " | ",
                    fallback.empty() ? "" : Prose(absl::StrCat("`", fallback, "`")), " | ",
                    Prose(spec.doc), " |\n");
  };
  for (const OperandSpec& input : op.inputs) row("Input", input, "", "");
  for (const AttrSpec& attr : op.attrs) {
    row("Attribute", attr, attr.tensor ? "; may be a tensor" : "", attr.default_value);
  }
  for (const OperandSpec& output : op.outputs) row("Output", output, "", "");
  absl::StrAppend(&page, "\nIn `.pdmodel`: ", Names(SpellingNames(op, Format::kPdmodel)),
                  ". In PIR: ", Names(SpellingNames(op, Format::kPir)),
                  ". In ONNX: ", Names(OnnxNames(op)), ". Devices: CPU",
                  RunsOnCuda(op, catalog) ? ", CUDA" : "", ". Gradient: ", GradientNote(op), ".\n");
}

std::string LinkTo(const OpSpec& op) {
  return absl::StrCat("[", op.name, "](", op.family, ".md#", op.name, ")");
}

std::string OnnxPage(const Catalog& catalog) {
  std::map<std::string, std::string> rows;
  std::set<std::string_view> types;
  for (const OpSpec& op : catalog.ops) {
    for (const OnnxSpellingSpec& spelling : op.onnx) types.insert(spelling.type);
    for (const std::string& name : OnnxNames(op)) {
      rows[name] = op.internal ? absl::StrCat("`", op.name, "`") : LinkTo(op);
    }
  }
  std::string page =
      absl::StrCat("<!-- ", kNotice, " -->\n# ONNX ops\n\n", types.size(),
                   " ops, beside `If`, `Loop` and `Scan`. An op without a link is internal.\n\n",
                   "| In ONNX (opsets) | Its spelling stands in |\n|---|---|\n");
  for (const auto& [name, home] : rows) absl::StrAppend(&page, "| `", name, "` | ", home, " |\n");
  return page;
}

}  // namespace

std::string ReferencePage(std::string_view family, const std::vector<const OpSpec*>& ops,
                          const Catalog& catalog) {
  std::string page = absl::StrCat("<!-- ", kNotice, " -->\n# Ops: ", family, "\n");
  for (const OpSpec* op : ops) {
    if (!op->internal) AppendOp(*op, catalog, page);
  }
  return page;
}

void EmitReference(const Catalog& catalog, Files& files) {
  std::string index = absl::StrCat(
      "<!-- ", kNotice, " -->\n# Op reference\n\n", catalog.PublicOps().size(),
      " ops. `skiff ops NAME` prints any one of them, and [ONNX ops](onnx.md) lists them by their "
      "names there.\n\n",
      "| Family | Ops |\n|---|---|\n");
  for (const auto& [family, ops] : catalog.Families()) {
    Strings links;
    for (const OpSpec* op : ops) {
      if (!op->internal) links.push_back(LinkTo(*op));
    }
    if (links.empty()) continue;
    files[absl::StrCat("reference/", family, ".md")] = ReferencePage(family, ops, catalog);
    absl::StrAppend(&index, "| ", family, " | ", absl::StrJoin(links, ", "), " |\n");
  }
  files["reference/README.md"] = index;
  files["reference/onnx.md"] = OnnxPage(catalog);
}

}  // namespace skiff::opgen
