// Ops that compute each result from one box or a pair.

#include <algorithm>
#include <cmath>

#include "core/backends/cpu/detection/box.h"
#include "core/backends/cpu/detection/image_rows.h"
#include "generated/args/detection.h"

namespace skiff {
namespace {

// The unit of one part of the codes for a prior.
template <class T>
T CodeUnit(const BoxCoderArgs& args, int64_t prior, int part) {
  if (args.prior_box_var != nullptr) return args.prior_box_var->data<T>()[4 * prior + part];
  return args.variance.empty() ? 1 : static_cast<T>(args.variance[part]);
}

template <class T>
void EncodeRow(const BoxCoderArgs& args, int64_t row) {
  const auto pixel = static_cast<T>(!args.box_normalized);
  const auto box = Box<T>::At(args.target_box.data<T>(), row);
  const int64_t priors = args.prior_box.dim(0);
  T* out = args.output_box.data<T>() + row * priors * 4;
  for (int64_t prior = 0; prior < priors; ++prior) {
    const BoxCode<T> code = Encode(box, Box<T>::At(args.prior_box.data<T>(), prior), pixel);
    for (int part = 0; part < 4; ++part) *out++ = code[part] / CodeUnit<T>(args, prior, part);
  }
}

template <class T>
void DecodeRow(const BoxCoderArgs& args, int64_t row) {
  const auto pixel = static_cast<T>(!args.box_normalized);
  const int64_t columns = args.target_box.dim(1);
  for (int64_t column = 0; column < columns; ++column) {
    const int64_t index = row * columns + column;
    const int64_t prior = args.axis == 0 ? column : row;
    BoxCode<T> code;
    for (int part = 0; part < 4; ++part) {
      code[part] = CodeUnit<T>(args, prior, part) * args.target_box.data<T>()[4 * index + part];
    }
    Decode(code, Box<T>::At(args.prior_box.data<T>(), prior), pixel)
        .Store(args.output_box.data<T>(), index);
  }
}

template <class T>
void ClipImage(const BoxClipArgs& args, const ImageRows& rows, int64_t image) {
  const T* info = args.im_info.data<T>() + 3 * image;
  const T height = std::round(info[0] / info[2]);
  const T width = std::round(info[1] / info[2]);
  const int64_t per_row = args.input.size() / args.input.dim(0) / 4;
  for (int64_t i = rows.begin(image) * per_row; i < rows.end(image) * per_row; ++i) {
    Box<T>::At(args.input.data<T>(), i)
        .Clipped(width - 1, height - 1)
        .Store(args.output.data<T>(), i);
  }
}

// Unlike in Iou, boxes less than a pixel apart overlap, and empty boxes give zero.
template <class T>
T Similarity(const Box<T>& a, const Box<T>& b, T pixel) {
  const Box<T> both = a.Intersection(b);
  const T shared = std::max(both.width(pixel), T{0}) * std::max(both.height(pixel), T{0});
  const T sum = a.width(pixel) * a.height(pixel) + b.width(pixel) * b.height(pixel);
  return shared / (sum - shared + static_cast<T>(1e-10));
}

}  // namespace

absl::Status BoxCoderCpu(CpuContext& context, const BoxCoderArgs& args) {
  VisitAmong<float, double>(args.target_box.dtype(), [&]<class T>() {
    const auto convert =
        args.code_type == BoxCoding::kEncodeCenterSize ? EncodeRow<T> : DecodeRow<T>;
    context.ParallelFor(args.output_box.dim(0), 64 * args.output_box.dim(1),
                        [&](int64_t row) { convert(args, row); });
  });
  return absl::OkStatus();
}

absl::Status BoxClipCpu(CpuContext& context, const BoxClipArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const ImageRows rows,
                         ImageRows::From(context, args.boxes_num, args.input.dim(0)));
  VisitAmong<float, double>(args.input.dtype(), [&]<class T>() {
    for (int64_t image = 0; image < rows.images(); ++image) ClipImage<T>(args, rows, image);
  });
  return absl::OkStatus();
}

absl::Status IouSimilarityCpu(CpuContext& context, const IouSimilarityArgs& args) {
  const int64_t columns = args.y.dim(0);
  VisitAmong<float, double>(args.x.dtype(), [&]<class T>() {
    const auto pixel = static_cast<T>(!args.box_normalized);
    context.ParallelFor(args.x.dim(0), 16 * columns, [&](int64_t row) {
      const auto box = Box<T>::At(args.x.data<T>(), row);
      T* out = args.out.data<T>() + row * columns;
      for (int64_t i = 0; i < columns; ++i) {
        out[i] = Similarity(box, Box<T>::At(args.y.data<T>(), i), pixel);
      }
    });
  });
  return absl::OkStatus();
}

}  // namespace skiff
