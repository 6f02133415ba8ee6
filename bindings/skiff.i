// The one SWIG module, for both languages. It wraps functions only, so there are no proxy classes:
// the typemaps convert straight to and from the hand-written Tensor and Model.
%module Native

%{
#include "bindings/native.h"
#include "skiff/ops.h"

using namespace skiff;
using namespace skiff::bindings;
%}

// Without SWIG's fallbacks, a type that has no typemap of ours is an error.
%clear SWIGTYPE, SWIGTYPE *, SWIGTYPE &;

#if defined(SWIGJAVA)
%include "bindings/java/typemaps.i"
#elif defined(SWIGCSHARP)
%include "bindings/csharp/typemaps.i"
#endif

%include "bindings/native.h"
%include "swig/ops.i"
