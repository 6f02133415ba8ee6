#ifndef SKIFF_CORE_VISION_CARD_MODEL_H_
#define SKIFF_CORE_VISION_CARD_MODEL_H_

#include <condition_variable>
#include <mutex>
#include <span>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "budget.h"
#include "resample.h"
#include "sheet.h"

namespace skiff::vision {

// A model on a GPU, with the steps before and after it. Its input is sampled from a sheet there,
// and only what the last steps make of its result comes back. Thread-safe.
class CardModel {
 public:
  // One image for the model. A box may be narrower than that, and is then padded with zeros.
  struct Part {
    std::variant<BoxSampling, AreaSampling> sampling;
    int width;
    int height;
  };
  enum class Parts { kBoxes, kAreas };

  // From the model's input and its first result, both symbolic, to all that is wanted of them.
  using LastSteps =
      absl::FunctionRef<std::vector<Tensor>(const Tensor& input, const Tensor& result)>;

  // The model was loaded with `options`. A run takes about `bytes_per_pixel` of the card's memory.
  CardModel(const Model& model, const LoadOptions& options, Parts parts,
            const Normalization& normalization, LastSteps last_steps, int64_t bytes_per_pixel,
            Budget& budget);

  // A batch's results, and the place of one part in it.
  struct Answer {
    // The part's share of one result. Throws unless that has a row for each part.
    Tensor operator[](size_t result) const;

    std::shared_ptr<Outputs> batch;
    int64_t row;
    int64_t rows;
  };

  // Runs parts of one size as batches, and waits for the card once.
  std::vector<Answer> Run(const Sheet& sheet, std::span<const Part> parts,
                          const CallLimits& limits) const;

 private:
  std::vector<Outputs> RunInTurn(std::span<const Inputs> batches, int64_t most_pixels,
                                 const CallLimits& limits) const;

  Model model_;
  Budget& budget_;
  Budget::Account& account_;
  // Zero if the caller has set no limit: the usual budget is for the host's memory.
  int64_t charge_per_pixel_;
  int64_t pixels_in_batch_;

  mutable std::mutex mutex_;
  mutable std::condition_variable has_ended_;
  mutable int running_ = 0;
};

// For last steps: from symbolic differences between a model's inputs, [batch, 3, count], to the
// greatest of the three in the picture's own levels, uint8[batch, count].
Tensor InLevels(const Tensor& differences, const Normalization& normalization);

}  // namespace skiff::vision

#endif  // SKIFF_CORE_VISION_CARD_MODEL_H_
