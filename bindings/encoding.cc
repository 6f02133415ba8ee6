#include "bindings/encoding.h"

#include <bit>
#include <new>
#include <tuple>

namespace skiff::bindings {
namespace {

// Made ahead of time, since making an Error takes memory and copying one does not.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
const Error& out_of_memory = *new Error(ErrorCode::kResourceExhausted, "out of memory");

}  // namespace

Tensors DecodeTensors(std::span<const int64_t> addresses) {
  Tensors tensors;
  tensors.reserve(addresses.size());
  for (const int64_t address : addresses) tensors.push_back(*ObjectAt<Tensor>(address));
  return tensors;
}

Scalars DecodeScalars(std::span<const int64_t> words) {
  Scalars scalars;
  for (size_t i = 0; i + 1 < words.size(); i += 2) {
    const int64_t bits = words[i + 1];
    scalars.push_back(words[i] != 0 ? Scalar(bits) : Scalar(std::bit_cast<double>(bits)));
  }
  return scalars;
}

Path DecodePath(std::string_view utf8) {
  if (utf8.find('\0') != std::string_view::npos) {
    throw Error(ErrorCode::kInvalidArgument, "a path cannot hold the character NUL");
  }
  return std::u8string(utf8.begin(), utf8.end());
}

Handover::Handover(const Tensors& tensors) { AddAll(tensors); }

Handover::Handover(const TensorGroups& groups) {
  for (const Tensors& group : groups) {
    AddAll(group);
    addresses_.push_back(0);
  }
}

int64_t Handover::Add(const Tensor& tensor) {
  owned_.push_back(std::make_unique<Tensor>(tensor));
  return addresses_.emplace_back(AddressOf(owned_.back().get()));
}

void Handover::AddAll(const Tensors& tensors) {
  for (const Tensor& tensor : tensors) Add(tensor);
}

void Handover::Complete() noexcept {
  for (std::unique_ptr<Tensor>& tensor : owned_) std::ignore = tensor.release();
}

Error CurrentError() noexcept try {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return out_of_memory;
  } catch (const std::exception& error) {
    return {ErrorCode::kInternal, error.what()};
  } catch (...) {
    return {ErrorCode::kInternal, "an exception of unknown type"};
  }
} catch (...) {
  return out_of_memory;
}

}  // namespace skiff::bindings
