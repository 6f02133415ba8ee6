#include "core/ops/shapes/sequence.h"

#include "core/ops/shapes/expect.h"

namespace skiff {
namespace {

// The offsets themselves are checked by the kernel, which sees them.
absl::StatusOr<int64_t> SequenceCount(TensorList lod) {
  if (lod.back().empty())
    return InvalidArgument("it takes ragged sequences; give the model's input its LoD");
  return lod.back().size() - 1;
}

absl::Status ExpectTags(int64_t tags) {
  return tags > 0 ? absl::OkStatus() : InvalidArgument("there are no tags to choose from");
}

}  // namespace

absl::StatusOr<int64_t> StateSize(const TensorView& weight, int64_t gates) {
  if (weight.rank() == 2 && !weight.empty() && weight.dim(1) == gates * weight.dim(0)) {
    return weight.dim(0);
  }
  return InvalidArgument("weight has shape ", ToString(weight.shape()), ", not [size, ", gates,
                         " * size]");
}

absl::Status LstmShape(const LstmArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const int64_t size, StateSize(args.weight, 4));
  SKIFF_ASSIGN_OR_RETURN(const int64_t sequences, SequenceCount(args.lod));
  const int64_t rows = args.input.dim(0);
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.input, {rows, 4 * size}, "input"));
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.bias, {1, (args.use_peepholes ? 7 : 4) * size}, "bias"));
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.h0, {sequences, size}, "h0"));
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.c0, {sequences, size}, "c0"));
  SKIFF_RETURN_IF_ERROR(SetShape(args.hidden, Shape{rows, size}));
  return SetShape(args.cell, Shape{rows, size});
}

absl::Status GruShape(const GruArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const int64_t size, StateSize(args.weight, 3));
  SKIFF_ASSIGN_OR_RETURN(const int64_t sequences, SequenceCount(args.lod));
  const int64_t rows = args.input.dim(0);
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.input, {rows, 3 * size}, "input"));
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.bias, {1, 3 * size}, "bias"));
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.h0, {sequences, size}, "h0"));
  return SetShape(args.hidden, Shape{rows, size});
}

absl::Status SequencePoolShape(const SequencePoolArgs& args) {
  Shape shape = args.x.shape();
  if (shape.empty()) return InvalidArgument("x has no rows");
  SKIFF_ASSIGN_OR_RETURN(shape[0], SequenceCount(args.lod));
  return SetShape(args.out, shape);
}

absl::Status SequenceSoftmaxShape(const SequenceSoftmaxArgs& args) {
  if (args.x.rank() == 0 || args.x.size() != args.x.dim(0)) {
    return InvalidArgument("x has shape ", ToString(args.x.shape()),
                           ", not one number in each row");
  }
  return SetShape(args.out, args.x.shape());
}

absl::Status CrfDecodingShape(const CrfDecodingArgs& args) {
  const TensorView& emission = args.emission;
  const bool padded = args.length != nullptr;
  if (const int rank = padded ? 3 : 2; emission.rank() != rank) {
    return InvalidArgument("emission has rank ", emission.rank(), ", not ", rank);
  }
  const int64_t tags = emission.dim(-1);
  SKIFF_RETURN_IF_ERROR(ExpectTags(tags));
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.transition, {2 + tags, tags}, "transition"));
  if (padded && args.length->size() != emission.dim(0)) {
    return InvalidArgument("length has ", args.length->size(), " elements, not ", emission.dim(0));
  }
  const int64_t steps = emission.size() / tags;
  if (args.label != nullptr && args.label->size() != steps) {
    return InvalidArgument("label has ", args.label->size(), " elements, not ", steps);
  }
  return SetShape(args.viterbi_path, Shape{emission.dim(0), padded ? emission.dim(1) : 1});
}

absl::Status ViterbiDecodeShape(const ViterbiDecodeArgs& args) {
  const int64_t tags = args.potentials.dim(2);
  SKIFF_RETURN_IF_ERROR(ExpectTags(tags));
  if (args.include_bos_eos_tag && tags < 2) {
    return InvalidArgument("include_bos_eos_tag needs two tags or more, not ", tags);
  }
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.transition_params, {tags, tags}, "transition_params"));
  return ExpectShape(args.lengths, {args.potentials.dim(0)}, "lengths");
}

absl::Status GatherTreeShape(const GatherTreeArgs& args) {
  SKIFF_RETURN_IF_ERROR(ExpectShape(args.parents, args.ids.shape(), "parents"));
  return SetShape(args.out, args.ids.shape());
}

}  // namespace skiff
