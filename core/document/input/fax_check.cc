#include "core/document/input/fax_check.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace skiff::document {
namespace {

// The code words for runs of 0 to 63 pixels, and then for the multiples of 64, by tables 2 and 3
// of T.4. The colours share those from 1,792 on.
constexpr std::string_view kWhiteRuns =
    "00110101 000111 0111 1000 1011 1100 1110 1111 10011 10100 00111 01000 001000 000011 110100 "
    "110101 101010 101011 0100111 0001100 0001000 0010111 0000011 0000100 0101000 0101011 0010011 "
    "0100100 0011000 00000010 00000011 00011010 00011011 00010010 00010011 00010100 00010101 "
    "00010110 00010111 00101000 00101001 00101010 00101011 00101100 00101101 00000100 00000101 "
    "00001010 00001011 01010010 01010011 01010100 01010101 00100100 00100101 01011000 01011001 "
    "01011010 01011011 01001010 01001011 00110010 00110011 00110100 11011 10010 010111 0110111 "
    "00110110 00110111 01100100 01100101 01101000 01100111 011001100 011001101 011010010 "
    "011010011 011010100 011010101 011010110 011010111 011011000 011011001 011011010 011011011 "
    "010011000 010011001 010011010 011000 010011011 ";
constexpr std::string_view kBlackRuns =
    "0000110111 010 11 10 011 0011 0010 00011 000101 000100 0000100 0000101 0000111 00000100 "
    "00000111 000011000 0000010111 0000011000 0000001000 00001100111 00001101000 00001101100 "
    "00000110111 00000101000 00000010111 00000011000 000011001010 000011001011 000011001100 "
    "000011001101 000001101000 000001101001 000001101010 000001101011 000011010010 000011010011 "
    "000011010100 000011010101 000011010110 000011010111 000001101100 000001101101 000011011010 "
    "000011011011 000001010100 000001010101 000001010110 000001010111 000001100100 000001100101 "
    "000001010010 000001010011 000000100100 000000110111 000000111000 000000100111 000000101000 "
    "000001011000 000001011001 000000101011 000000101100 000001011010 000001100110 000001100111 "
    "0000001111 000011001000 000011001001 000001011011 000000110011 000000110100 000000110101 "
    "0000001101100 0000001101101 0000001001010 0000001001011 0000001001100 0000001001101 "
    "0000001110010 0000001110011 0000001110100 0000001110101 0000001110110 0000001110111 "
    "0000001010010 0000001010011 0000001010100 0000001010101 0000001011010 0000001011011 "
    "0000001100100 0000001100101 ";
constexpr std::string_view kLongRuns =
    "00000001000 00000001100 00000001101 000000010010 000000010011 000000010100 000000010101 "
    "000000010110 000000010111 000000011100 000000011101 000000011110 000000011111 ";
// By table 4. The first seven put an edge from three pixels left of the one above to three right.
constexpr std::string_view kRowModes = "0000010 000010 010 1 011 000011 0000011 0001 001";
constexpr int kUnderEdge = 3;
constexpr int kPassMode = 7;
constexpr int kTwoRunsMode = 8;

class FaxBits {
 public:
  explicit FaxBits(std::string_view data) : data_(data) {}

  int64_t left() const { return 8 * std::ssize(data_) - next_; }
  // Past the end, all are zeros.
  int Take() { return At(next_++); }

  // Takes a mark of a row's end, if one is next: eleven zeros or more, and a one. Zeros that end
  // the data count as one.
  bool TakeMark() {
    const int64_t zeros = CountZeros(left());
    if (zeros < 11 && zeros < left()) return false;
    next_ += zeros + 1;
    return true;
  }
  void SkipToMark() {
    while (left() > 0 && CountZeros(11) < 11) ++next_;
  }
  // Returns false, and takes nothing, unless the rest of the byte is padding.
  bool Align() {
    const int64_t padding = -next_ & 7;
    if (CountZeros(padding) < padding) return false;
    next_ += padding;
    return true;
  }

 private:
  int At(int64_t bit) const {
    return bit / 8 < std::ssize(data_) ? data_[bit / 8] >> (7 - bit % 8) & 1 : 0;
  }
  int64_t CountZeros(int64_t most) const {
    int64_t zeros = 0;
    while (zeros < most && At(next_ + zeros) == 0) ++zeros;
    return zeros;
  }

  std::string_view data_;
  int64_t next_ = 0;
};

class PrefixCode {
 public:
  explicit PrefixCode(std::string_view words) {
    for (int8_t position = 0;
         const std::string_view word : absl::StrSplit(words, ' ', absl::SkipEmpty())) {
      size_t key = 1;
      for (const char digit : word) key = 2 * key + (digit - '0');
      positions_.resize(std::max(positions_.size(), key + 1), -1);
      positions_[key] = position++;
    }
  }

  // The next word's position in the list. Takes nothing if there is none.
  std::optional<int> Take(FaxBits& bits) const {
    FaxBits rest = bits;
    for (size_t key = 1; key < positions_.size(); key = 2 * key + rest.Take()) {
      if (positions_[key] < 0) continue;
      bits = rest;
      return positions_[key];
    }
    return std::nullopt;
  }

 private:
  // By a word's bits, with a one before them.
  std::vector<int8_t> positions_;
};

// A row is the columns at which its colour changes, first from white to black.
class FaxRows {
 public:
  FaxRows(FaxBits& bits, int64_t columns) : bits_(bits), columns_(columns) {}

  bool Take(bool is_relative) {
    above_.swap(edges_);
    edges_.clear();
    column_ = -1;
    is_black_ = false;
    next_above_ = 0;
    // Runs may be empty, but not without end.
    for (int64_t codes = 0; column_ < columns_; ++codes) {
      if (codes > 2 * columns_ || !(is_relative ? TakeMode() : TakeRun())) return false;
    }
    return column_ == columns_ && bits_.left() >= 0;
  }

 private:
  void ChangeAt(int64_t column) {
    if (!edges_.empty() && edges_.back() == column) {
      edges_.pop_back();
    } else if (column < columns_) {
      edges_.push_back(column);
    }
    column_ = column;
    is_black_ = !is_black_;
  }

  bool TakeRun() {
    static const PrefixCode white(absl::StrCat(kWhiteRuns, kLongRuns));
    static const PrefixCode black(absl::StrCat(kBlackRuns, kLongRuns));
    int64_t end = std::max<int64_t>(column_, 0);
    while (const std::optional<int> word = (is_black_ ? black : white).Take(bits_)) {
      end += *word < 64 ? *word : 64 * (*word - 63);
      if (*word >= 64) continue;
      ChangeAt(end);
      return true;
    }
    return false;
  }

  bool TakeMode() {
    static const PrefixCode modes(kRowModes);
    const std::optional<int> mode = modes.Take(bits_);
    if (!mode) return false;
    if (mode == kTwoRunsMode) return TakeRun() && TakeRun();
    while (next_above_ < above_.size() && above_[next_above_] <= column_) ++next_above_;
    // Those at even positions lead to black.
    size_t at = next_above_;
    if ((at % 2 == 0) == is_black_) ++at;
    if (mode == kPassMode) ++at;
    const int64_t edge = at < above_.size() ? above_[at] : columns_;
    if (mode == kPassMode) {
      column_ = edge;
      return true;
    }
    if (edge + *mode - kUnderEdge <= column_) return false;
    ChangeAt(edge + *mode - kUnderEdge);
    return true;
  }

  FaxBits& bits_;
  int64_t columns_;
  std::vector<int64_t> above_;
  std::vector<int64_t> edges_;
  int64_t column_ = -1;
  bool is_black_ = false;
  size_t next_above_ = 0;
};

// How many at the end may be no part of the fax: a few, and any number of one byte.
int64_t CountStrayBytes(std::string_view data) {
  constexpr int kFew = 8;
  return data.empty()
             ? 0
             : static_cast<int64_t>(data.size() - (data.find_last_not_of(data.back()) + 1)) + kFew;
}

}  // namespace

bool IsSoundFax(std::string_view data, const FaxForm& form, const CallLimits& limits) {
  // A telephone line spoils a few rows, and the next marked ones are right again.
  constexpr int kRowsToEachBadOne = 20;
  int64_t spare_rows = form.k < 0 ? 0 : form.fewest_rows / kRowsToEachBadOne;
  const int64_t stray_bits = 8 * CountStrayBytes(data);
  FaxBits bits(data);
  FaxRows rows(bits, form.columns);
  // Settings are often wrong about these, so they hold only as long as the data agrees.
  bool are_marked = true;
  bool are_aligned = form.aligns_rows;
  // Damage may pass for many short rows, so any that are left over are checked too.
  for (int64_t row = 0;; ++row) {
    if (row % 64 == 0) {
      limits.CheckTime();
      vision::CheckImageSize(form.columns, row + 1);
    }
    if (!are_marked && are_aligned) are_aligned = bits.Align();
    const bool has_mark = bits.TakeMark();
    if (row < 2 && !has_mark) are_marked = false;
    const bool is_relative = form.k < 0 || (form.k > 0 && bits.Take() == 0);
    // Two marks together end the data.
    if (bits.left() <= 0 || bits.TakeMark()) return row >= form.fewest_rows;
    if (row >= form.fewest_rows && bits.left() <= stray_bits) return true;
    if ((has_mark || !are_marked) && rows.Take(is_relative)) continue;
    if (!are_marked || --spare_rows < 0) return false;
    bits.SkipToMark();
  }
}

}  // namespace skiff::document
