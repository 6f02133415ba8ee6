#ifndef SKIFF_CORE_DOCUMENT_LAYOUT_RULES_H_
#define SKIFF_CORE_DOCUMENT_LAYOUT_RULES_H_

#include <vector>

#include "core/document/layout/frame.h"

namespace skiff::document {

// A straight line on a page, or the edge of a shaded band.
struct Rule {
  // Where it is, and from where to where it runs.
  double at;
  Extent extent;
};

struct Rules {
  // Whether a level rule passes through most of the area's width.
  bool Cross(const Area& area) const;

  std::vector<Rule> level;
  std::vector<Rule> upright;
};

// How much of `along` the rules within `across` cover, from 0 to 1.
double ShareRuled(const std::vector<Rule>& rules, Extent across, Extent along);

// All but the strokes of the lines' letters.
Rules FindRules(const Frame& frame, const Lines& lines);

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_LAYOUT_RULES_H_
