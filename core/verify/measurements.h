#pragma once

#include "core/ir/ids.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace gs {

/// Results that are exactly equal have this signal-to-noise ratio, which no two different floats reach.
constexpr double exactDecibels = 200;

/// Energies add up the squares of a signal and of the noise on it.
struct Energies {
    double signal = 0;
    double noise = 0;

    /// Where only one of two numbers is finite, the noise has no bound.
    void add(std::span<const float> expected, std::span<const float> actual);
    /// This is 10 · log10(signal / noise), between -200 and 200.
    double decibels() const;
};

/// The result reads "23.4 dB", or "exact".
std::string formatDecibels(double decibels);

/// The LossPlace is where an operator loses most, and so says what would need a wider type.
enum class LossPlace : std::uint8_t {
    Inside,
    /// The operator's readers would round its result again.
    InResult,
    /// The operators before it have stored too little of its input.
    InInput,
    /// The operator only amplifies noise that is made elsewhere.
    Earlier,
};

/// A TensorLoss says how far one tensor of the second model is from its counterpart in the first.
struct TensorLoss {
    /// The name is not safe to print as it is.
    std::string name;
    std::string operatorName;
    /// This node of the second model gives the tensor. It is empty for an input.
    NodeId node;
    /// This is the signal-to-noise ratio along the run.
    double snr = 0;
    /// This is the ratio of the operator's noisiest input.
    double given = exactDecibels;
    /// The operator loses this much of what it is given.
    double drop = 0;
    /// This is the ratio where the operator alone is given the first model's values.
    std::optional<double> alone;
    /// The cause is a guess, in words that are safe to print. It is empty where little is lost.
    std::string cause;
    LossPlace place = LossPlace::Inside;
};

/// TopOne counts the rows of a classifier's scores by their highest.
struct TopOne {
    std::size_t rows = 0;
    /// In this many rows, both models choose the same class.
    std::size_t same = 0;
    bool hasLabels = false;
    std::size_t rightBefore = 0;
    std::size_t rightAfter = 0;
};

/// Measurements are what running two models side by side has shown, beyond a verdict.
struct Measurements {
    /// These are the paths of the user's data. There are none if the inputs were made up.
    std::vector<std::string> files;
    std::string labels;
    std::size_t samples = 0;
    std::optional<TopOne> topOne;
    /// The tensors are in running order.
    std::vector<TensorLoss> tensors;

    /// These tensors lose the most, the worst first. None of them loses next to nothing.
    std::vector<const TensorLoss*> worstTensors(std::size_t most) const;
    /// The sentences are on the data and on top-1, and are safe to print.
    std::vector<std::string> describe() const;
};

} // namespace gs
