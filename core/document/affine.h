#ifndef SKIFF_CORE_DOCUMENT_AFFINE_H_
#define SKIFF_CORE_DOCUMENT_AFFINE_H_

#include "core/document/names.h"

namespace skiff::document {

// A map of the plane, by where it takes a step along each axis, and the origin. That is the order
// of a matrix in a PDF.
struct Affine {
  Vec Step(Vec step) const { return x * step.x + y * step.y; }
  Vec operator()(Vec point) const { return Step(point) + origin; }

  Affine Inverse() const {
    const double scale = 1 / (x.x * y.y - x.y * y.x);
    Affine inverse{Vec{y.y, -x.y} * scale, Vec{-y.x, x.x} * scale, {}};
    inverse.origin = inverse.Step(origin) * -1;
    return inverse;
  }

  Vec x;
  Vec y;
  Vec origin;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_AFFINE_H_
