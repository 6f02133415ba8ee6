// How each language writes a schema's names, and its fields' types and values.
#ifndef SKIFF_TOOLS_OPGEN_API_SPELLING_H_
#define SKIFF_TOOLS_OPGEN_API_SPELLING_H_

#include <string>
#include <string_view>
#include <vector>

#include "tools/opgen/api/api.h"

namespace skiff::opgen::api {

// For "min_side": min_side in C++, and otherwise minSide.
std::string VariableName(Language language, std::string_view name);
// For "read_all": readAll in Java, and otherwise ReadAll.
std::string MethodName(Language language, std::string_view name);
// For "tf32": kTf32, TF32 and Tf32. Enumerator puts the enum's name before that.
std::string ValueName(Language language, std::string_view name);
std::string Enumerator(Language language, const Type& type, std::string_view name);

const def::Field::Spelling& SpellingOf(Language language, const def::Field& field);
// Those of `fields` that exist in the language.
std::vector<const def::Field*> FieldsIn(Language language, const Repeated<def::Field>& fields);
// For "min_side": min_side, minSide and MinSide, unless the language has its own name.
std::string FieldName(Language language, const def::Field& field);
// Without the two dashes.
std::string FlagName(const def::Field& field, const def::Flag& flag);

// `type`, or a list of it.
std::string TypeName(Language language, const Type& type, bool is_list);
std::string FieldType(const Api& api, Language language, const def::Field& field);
// The value that the field starts with; empty if Java or C# should leave it to the runtime.
std::string InitialValue(const Api& api, Language language, const def::Field& field);

// A Java or C# expression that takes the field of a result from the Unpacker called `packet`.
std::string Unpacked(const Api& api, Language language, const def::Field& field);

}  // namespace skiff::opgen::api

#endif  // SKIFF_TOOLS_OPGEN_API_SPELLING_H_
