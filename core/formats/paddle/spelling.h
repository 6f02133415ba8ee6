// Matches stored ops to schemas.
#ifndef SKIFF_CORE_FORMATS_PADDLE_SPELLING_H_
#define SKIFF_CORE_FORMATS_PADDLE_SPELLING_H_

#include <map>
#include <string>

#include "core/formats/paddle/stored_program.h"
#include "core/ops/evaluate.h"
#include "core/ops/registry.h"

namespace skiff {

// A stored op seen through one spelling, which gives names to PIR's operands.
class SpelledView {
 public:
  SpelledView(const StoredProgram& program, const StoredOp& stored, const SpellingSpec& spelling)
      : program_(program), stored_(stored), spelling_(spelling) {}

  // The variables of a slot; null if it is absent or empty.
  const Strings* Input(std::string_view name) const;
  const Strings* Output(std::string_view name) const;
  // A stored attribute, or else its declared default, or else none.
  absl::StatusOr<Argument> Attribute(std::string_view name) const;
  // Whether `function` is a built-in that asks only about the file. Call gives the value of one.
  static bool Answers(std::string_view function);
  absl::StatusOr<Argument> Call(std::string_view function,
                                absl::Span<const CallOperand> operands) const;

  // Fails on an input or attribute that the spelling does not account for, and on a value that it
  // rules out. Nothing that could change a result is ever ignored.
  absl::Status CheckAllIsKnown() const;

 private:
  const StoredProgram& program_;
  const StoredOp& stored_;
  const SpellingSpec& spelling_;
};

struct SpellingMatch {
  SpelledOp spelled;
  // The op is PIR's in-place form: its first operand also takes the first result's value.
  bool in_place = false;
};

// The op that `stored` is a spelling of, if there is one.
std::optional<SpellingMatch> MatchOp(const StoredProgram& program, const StoredOp& stored);

struct OpTally {
  int64_t count = 0;
  // The first failure of CheckAllIsKnown.
  absl::Status refusal;
};

// The uses of each stored type, at any depth, with the name of the op that it matches, or "".
using OpCensus = std::map<std::pair<std::string, std::string_view>, OpTally>;
OpCensus CountOps(const StoredProgram& program);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_SPELLING_H_
