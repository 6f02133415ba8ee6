#include "core/backends/backends.h"

#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "core/backends/cpu/cpu_backend.h"
#include "core/backends/cuda/cuda_backend.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/ops/registry.h"

namespace skiff {
namespace {

// A back end's position is its DeviceKind, so a new one goes at the end.
std::vector<BackendEntry>& List() {
  static auto* const list = new std::vector{
      kCpuBackend,
      kCudaBackend,
  };
  return *list;
}

// Null for a number that is no DeviceKind.
const BackendEntry* EntryOf(DeviceKind kind) {
  const auto position = static_cast<size_t>(kind);
  return position < List().size() ? &List()[position] : nullptr;
}

}  // namespace

const Backend& HostBackend() {
  static const Backend* const host = *kCpuBackend.open({});
  return *host;
}

absl::StatusOr<const Backend*> BackendAt(Place device) {
  if (device.kind == DeviceKind::kCpu) return &HostBackend();
  const BackendEntry* entry = EntryOf(device.kind);
  if (entry == nullptr)
    return InvalidArgument(static_cast<int>(device.kind), " is not a DeviceKind");
  return WithContext(entry->open(device), "cannot use " + device.ToString());
}

absl::StatusOr<Place> ParseDevice(std::string_view text) {
  if (text == kCpuBackend.name) return Place();
  Strings forms = {Quoted(kCpuBackend.name)};
  for (size_t kind = 1; kind < List().size(); ++kind) {
    const std::string name(List()[kind].name);
    Place device{static_cast<DeviceKind>(kind)};
    std::string_view index = text;
    if (text == name || (absl::ConsumePrefix(&index, name + ":") &&
                         absl::SimpleAtoi(index, &device.index) && device.index >= 0)) {
      return device;
    }
    forms.insert(forms.end(), {Quoted(name), Quoted(name + ":INDEX")});
  }
  return InvalidArgument("device ", Quoted(text), " is not ",
                         absl::StrJoin(forms.begin(), forms.end() - 1, ", "), " or ", forms.back());
}

std::string Place::ToString() const {
  if (kind == DeviceKind::kCpu) return std::string(kCpuBackend.name);
  const BackendEntry* entry = EntryOf(kind);
  return absl::StrCat(entry != nullptr ? entry->name : "unknown", ":", index);
}

Strings DevicesOf(std::string_view op) {
  const OpSpec* spec = FindOp(op);
  Strings names;
  for (const BackendEntry& entry : List()) {
    if (spec == nullptr || entry.runs(*spec)) names.emplace_back(entry.name);
  }
  return names;
}

TrialBackend::TrialBackend(const BackendEntry& entry) { List().push_back(entry); }

TrialBackend::~TrialBackend() { List().pop_back(); }

}  // namespace skiff
