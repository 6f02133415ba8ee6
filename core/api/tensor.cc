#include <ostream>

#include "core/api/access.h"
#include "core/api/errors.h"
#include "core/api/footprints.h"
#include "core/backends/backends.h"
#include "core/base/holding.h"
#include "core/base/text.h"
#include "core/formats/npy/npy.h"
#include "core/tensor/lod.h"
#include "skiff/tensor.h"

namespace skiff {
namespace {

TensorView CheckedView(DataType dtype, std::span<const std::byte> bytes,
                       const std::vector<int64_t>& shape) {
  CheckDataType(dtype);
  ThrowIfError(CheckShape(shape));
  TensorView view(dtype, Shape(shape.begin(), shape.end()), bytes.data());
  if (view.byte_size() != std::ssize(bytes)) {
    Throw(InvalidArgument(view.Describe(), " takes ", Counted(view.size(), "element"), " (",
                          view.byte_size(), " bytes), but ", bytes.size(), " bytes were given"));
  }
  return view;
}

DenseTensor Borrowed(DataType dtype, std::span<const std::byte> bytes,
                     const std::vector<int64_t>& shape, std::shared_ptr<void> owner) {
  const TensorView view = CheckedView(dtype, bytes, shape);
  if (reinterpret_cast<uintptr_t>(bytes.data()) % view.element_size() != 0) {
    Throw(InvalidArgument("memory for ", dtype, " must start at a multiple of ",
                          view.element_size(), " bytes"));
  }
  // The memory is not Skiff's, but it cannot be freed while a tensor is over it.
  struct Loan {
    std::shared_ptr<void> owner;
    Holding holding;
  };
  return {dtype, view.shape(), const_cast<std::byte*>(bytes.data()),
          std::make_shared<Loan>(std::move(owner), Holding({.bytes = view.byte_size()}))};
}

std::span<std::byte> BytesOf(const DenseTensor& dense) {
  return {dense.bytes(), static_cast<size_t>(dense.byte_size())};
}

}  // namespace

void CheckDataType(DataType dtype) {
  if (static_cast<int>(dtype) >= kDataTypeCount) {
    Throw(InvalidArgument(static_cast<int>(dtype), " is not a DataType"));
  }
}

struct Tensor::Impl {
  std::variant<DenseTensor, TensorAccess::Symbol> contents;
  bool is_read_only = false;
  Lod lod = {};
  Place device = {};
  Holding holding{FootprintOf(lod)};
};

Tensor TensorAccess::Wrap(DenseTensor dense, Place device) {
  return Tensor(std::make_shared<const Tensor::Impl>(std::move(dense), /*is_read_only=*/false,
                                                     Lod(), device));
}

Tensor TensorAccess::Wrap(Symbol symbol) {
  return Tensor(std::make_shared<const Tensor::Impl>(std::move(symbol)));
}

// A tensor without an Impl is empty, so one that was moved from is still safe to use.
const DenseTensor& TensorAccess::Anywhere(const Tensor& tensor) {
  static const auto* const empty = new DenseTensor(DataType::kFloat32, {0}, nullptr, nullptr);
  if (tensor.impl_ == nullptr) return *empty;
  if (const auto* dense = std::get_if<DenseTensor>(&tensor.impl_->contents)) return *dense;
  Throw(
      InvalidArgument("a symbolic tensor has no shape or elements; build its graph and run that"));
}

const DenseTensor& TensorAccess::Dense(const Tensor& tensor) {
  if (tensor.device() == Place()) return Anywhere(tensor);
  Throw(InvalidArgument("the tensor is on ", tensor.device().ToString(),
                        "; copy it to the CPU to reach its elements"));
}

Tensor TensorAccess::OnHost(const Tensor& tensor) {
  return tensor.device() == Place() ? tensor : tensor.CopyTo({});
}

const TensorAccess::Symbol* TensorAccess::SymbolOf(const Tensor& tensor) {
  return tensor.impl_ != nullptr ? std::get_if<Symbol>(&tensor.impl_->contents) : nullptr;
}

Tensor::Tensor() = default;
Tensor::Tensor(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

Tensor Tensor::Allocate(DataType dtype, const std::vector<int64_t>& shape, Place device) {
  CheckDataType(dtype);
  const Tensor zeros = TensorAccess::Wrap(ValueOrThrow(DenseTensor::Zeros(dtype, shape)));
  return device.kind == DeviceKind::kCpu ? zeros : zeros.CopyTo(device);
}

Tensor Tensor::FromBytes(DataType dtype, std::span<const std::byte> bytes,
                         const std::vector<int64_t>& shape) {
  DenseTensor copy = ValueOrThrow(DenseTensor::CopyOf(CheckedView(dtype, bytes, shape)));
  NormalizeBools(copy);
  return TensorAccess::Wrap(std::move(copy));
}

Tensor Tensor::WrapBytes(DataType dtype, std::span<std::byte> bytes,
                         const std::vector<int64_t>& shape, std::shared_ptr<void> owner) {
  return TensorAccess::Wrap(Borrowed(dtype, bytes, shape, std::move(owner)));
}

Tensor Tensor::WrapBytes(DataType dtype, std::span<const std::byte> bytes,
                         const std::vector<int64_t>& shape, std::shared_ptr<void> owner) {
  return Tensor(std::make_shared<const Impl>(Borrowed(dtype, bytes, shape, std::move(owner)),
                                             /*is_read_only=*/true));
}

Tensor Tensor::Load(const std::filesystem::path& path) {
  return Guarded([&] {
    const std::string name = Quoted(path);
    ByteReader file = ValueOrThrow(WithContext(ByteReader::Open(path), name));
    return TensorAccess::Wrap(ValueOrThrow(WithContext(ReadNpy(file), name)));
  });
}

void Tensor::Save(const std::filesystem::path& path) const {
  const Tensor on_host = TensorAccess::OnHost(*this);
  ThrowIfError(WithContext(WriteNpy(path, TensorAccess::Dense(on_host)), Quoted(path)));
}

bool Tensor::is_symbolic() const { return TensorAccess::SymbolOf(*this) != nullptr; }

bool Tensor::is_read_only() const { return impl_ != nullptr && impl_->is_read_only; }

DataType Tensor::dtype() const {
  return is_symbolic() ? TensorAccess::SymbolOf(*this)->dtype
                       : TensorAccess::Anywhere(*this).dtype();
}

std::span<const int64_t> Tensor::shape() const { return TensorAccess::Anywhere(*this).shape(); }
int Tensor::rank() const { return TensorAccess::Anywhere(*this).rank(); }
int64_t Tensor::size() const { return TensorAccess::Anywhere(*this).size(); }

Place Tensor::device() const { return impl_ != nullptr ? impl_->device : Place(); }

std::span<const std::byte> Tensor::bytes() const& { return BytesOf(TensorAccess::Dense(*this)); }

std::span<std::byte> Tensor::mutable_bytes() & {
  if (is_read_only()) Throw(InvalidArgument("the tensor is read-only; write to a clone of it"));
  return BytesOf(TensorAccess::Dense(*this));
}

void* Tensor::Data(DataType wanted) const {
  if (wanted != dtype()) Throw(InvalidArgument("the tensor holds ", dtype(), ", not ", wanted));
  return TensorAccess::Dense(*this).bytes();
}

Tensor Tensor::Clone() const { return CopyTo(device()); }

Tensor Tensor::CopyTo(Place device) const {
  const Backend& from = *ValueOrThrow(BackendAt(this->device()));
  const Backend& to = *ValueOrThrow(BackendAt(device));
  const bool is_from_host = &from == &HostBackend();
  DenseTensor dense = TensorAccess::Anywhere(*this);
  if (!is_from_host) dense = ValueOrThrow(from.Download(dense));
  if (is_from_host || &to != &HostBackend()) dense = ValueOrThrow(to.Upload(dense));
  return Tensor(
      std::make_shared<const Impl>(std::move(dense), /*is_read_only=*/false, lod(), to.device()));
}

Tensor Tensor::WithLod(Lod lod) const {
  const DenseTensor& dense = TensorAccess::Anywhere(*this);
  ThrowIfError(CheckLod(lod, dense));
  return Tensor(std::make_shared<const Impl>(dense, is_read_only(), std::move(lod), device()));
}

const Lod& Tensor::lod() const {
  static const auto* const none = new Lod();
  return impl_ != nullptr ? impl_->lod : *none;
}

std::string Tensor::ToString() const {
  if (is_symbolic()) return absl::StrCat("symbolic ", dtype());
  const DenseTensor& dense = TensorAccess::Anywhere(*this);
  if (device() == Place()) return FormatElements(dense);
  return absl::StrCat(dense.Describe(), " on ", device().ToString());
}

std::ostream& operator<<(std::ostream& stream, const Tensor& tensor) {
  return stream << tensor.ToString();
}

}  // namespace skiff
