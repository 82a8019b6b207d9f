#pragma once

#include "core/ir/model.h"

#include <array>

namespace gs {

/// Costs are what a model asks of a device. They are doubles, since a damaged shape can make them any size.
struct Costs {
    double operators = 0;
    /// This counts convolutions, matrix products and recurrent layers, in one invocation of the main graph.
    double multiplyAdds = 0;
    /// A constant that is shared counts once.
    double weightBytes = 0;
    /// This is the most that tensors other than constants take at one time, with the operators run in order.
    double peakActivationBytes = 0;
    /// This is set if a dynamic dimension counted as 1, a loop as one trip, or a custom operator as no work.
    bool isLowerBound = false;
    /// If this is set, the peak is that of the file's own memory plan.
    bool isPlanned = false;
};

Costs costsOf(const Model& model);

/// OperatorCosts are one operator's part in the costs.
struct OperatorCosts {
    NodeId node;
    double multiplyAdds = 0;
    double weightBytes = 0;
    /// This is what all tensors other than constants take while the operator runs.
    double liveBytes = 0;
};

/// The operators are in running order.
std::vector<OperatorCosts> operatorCostsOf(const Model& model, GraphId graph);

struct CostKind {
    std::string_view title;
    /// Reports name the cost by this key.
    std::string_view key;
    double Costs::*amount;
    bool isBytes;
};
inline constexpr std::array costKinds{
    CostKind{"Operators", "operators", &Costs::operators, false},
    CostKind{"Multiply-adds", "multiply_adds", &Costs::multiplyAdds, false},
    CostKind{"Weights", "weight_bytes", &Costs::weightBytes, true},
    CostKind{"Peak activations", "peak_activation_bytes", &Costs::peakActivationBytes, true}};

// These two read like "12.5 KiB" and "3.2 M".
std::string formatBytes(double bytes);
std::string formatAmount(double amount);
/// The result reads like "12.5 KiB", "3.2 M" or "≥ 40".
std::string toString(const Costs& costs, const CostKind& kind);

} // namespace gs
