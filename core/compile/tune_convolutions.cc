#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/compile/optimise.h"
#include "core/graph/rewriter.h"
#include "generated/args/convolution.h"
#include "generated/args/pooling.h"

namespace skiff {
namespace {

bool Has(const Node& node, std::string_view argument) { return IsTruthy(node.argument(argument)); }

bool AllAre(const Node& node, std::string_view attr, int64_t value) {
  const auto* list = std::get_if<Ints>(&node.argument(attr));
  return list != nullptr && std::ranges::count(*list, value) == std::ssize(*list);
}

bool AveragesWholeImages(const Node& node) {
  return node.op == &kPool2dOp && AsText(node.argument("pooling_type")) == "avg" &&
         AsText(node.argument("data_format")) == "NHWC" && Has(node, "adaptive") &&
         AllAre(node, "kernel_size", 1);
}

// Whether the node is an affine map of each pixel to more channels.
bool WidensPixels(const Graph& graph, const Node& node) {
  if (node.op != &kConv2dNhwcOp) return false;
  const DenseTensor* filter = graph.constant(node.input(1)[0]);
  return filter != nullptr && filter->dim(2) == 1 && filter->dim(3) == 1 &&
         filter->dim(0) > 2 * filter->dim(1) && AllAre(node, "strides", 1) &&
         AllAre(node, "paddings", 0) && !Has(node, "residual") && !Has(node, "ramp") &&
         !Has(node, "tail");
}

}  // namespace

absl::Status AverageBeforeWidening(Graph& graph) {
  if (std::ranges::none_of(graph.nodes, AveragesWholeImages)) return absl::OkStatus();
  return Rewriter::Apply(
      graph, [](Rewriter& rewriter, const Node& node) -> absl::StatusOr<Results> {
        const Node* producer =
            AveragesWholeImages(node) ? rewriter.Producer(node.input(0)[0]) : nullptr;
        if (producer == nullptr || !WidensPixels(rewriter.graph(), *producer)) {
          return rewriter.Keep(node);
        }
        Arguments pooling = node.arguments;
        Node widening = *producer;
        pooling[0] = widening.arguments[0];
        SKIFF_ASSIGN_OR_RETURN(const Results means, rewriter.EmitLike(node, std::move(pooling)));
        widening.arguments[0] = means[0];
        rewriter.StandFor(widening.origin);
        return rewriter.Emit(kConv2dNhwcOp, std::move(widening.arguments));
      });
}

void AllowWinograd(Graph& graph) {
  for (Node& node : graph.nodes) {
    if (node.op == &kConv2dNhwcOp && graph.constant(node.input(1)[0]) != nullptr) {
      node.argument("allow_winograd") = true;
    }
  }
}

}  // namespace skiff
