// What the Java and C# emitters share. Text from a schema goes through these, and so stays text.
#ifndef SKIFF_TOOLS_OPGEN_MANAGED_CODE_H_
#define SKIFF_TOOLS_OPGEN_MANAGED_CODE_H_

#include <string>
#include <string_view>

#include "core/ops/op_spec.h"
#include "tools/opgen/api_signature.h"

namespace skiff::opgen {

enum class Language { kJava, kCsharp };

// A literal that serves both languages.
std::string StringLiteral(std::string_view text);

// `text` for Javadoc's HTML or C#'s XML. It cannot open a tag, or end a comment or a line.
std::string Escaped(std::string_view text);
// The same, set as code.
std::string CodeMarkup(Language language, std::string_view code);

// The name of a variable, or of a Java method: "data_format" gives "dataFormat". A keyword gets an
// underscore after it in Java, and an @ before it in C#.
std::string VariableName(Language language, std::string_view name);

// A member of DataType or of an op's enum: "NCHW" and "Nchw", "UINT8" and "UInt8".
std::string ConstantName(Language language, std::string_view name);

// The class of an attribute that is an enum or a dtype.
std::string_view EnumClass(const AttrSpec& attr);

bool IsList(const AttrSpec& attr);

// `value` as an expression of `attr`'s type. A list is {1, 2} in Java and [1, 2] in C#.
std::string Literal(Language language, const AttrSpec& attr, const Argument& value);

// Some value of `attr`'s kind, to pass to a wrapper along with word that there is none.
Argument Placeholder(const AttrSpec& attr);

// Prose as Javadoc's HTML or C#'s XML. What is in backquotes is set as code, and the names of
// `op`'s own parameters are spelled as the language spells them.
std::string Markup(Language language, const OpSpec& op, std::string_view prose);

// A parameter's prose, followed by its default if that is worth stating.
std::string Markup(Language language, const OpSpec& op, const Parameter& parameter);

}  // namespace skiff::opgen

#endif  // SKIFF_TOOLS_OPGEN_MANAGED_CODE_H_
