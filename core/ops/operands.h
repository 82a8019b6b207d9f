#pragma once

#include <concepts>
#include <cstddef>
#include <optional>

// These are the names by which code asks for operands. Operators with the same operands share a namespace.
namespace gs {

/// A Slot is the position of an operand.
class Slot {
public:
    constexpr Slot() = default;
    constexpr explicit Slot(std::size_t index) : _index(index) {}

    constexpr operator std::size_t() const { return _index; }
    constexpr Slot operator+(std::integral auto offset) const {
        return Slot(_index + static_cast<std::size_t>(offset));
    }

private:
    std::size_t _index = 0;
};

namespace unary {
constexpr Slot input{0};
}
namespace binary {
constexpr Slot lhs{0}, rhs{1};

constexpr Slot otherThan(Slot side) {
    return side == lhs ? rhs : lhs;
}
} // namespace binary
namespace variadic {
constexpr Slot first{0};
}
namespace choice {
constexpr Slot condition{0}, whenTrue{1}, whenFalse{2};
}

namespace conv2d {
constexpr Slot input{0}, filter{1}, bias{2};
}
namespace transposeConv {
constexpr Slot outputShape{0}, filter{1}, input{2}, bias{3};
}
namespace fullyConnected {
constexpr Slot input{0}, weights{1}, bias{2};
}
namespace resize {
constexpr Slot input{0}, size{1};
}
namespace reduce {
constexpr Slot input{0}, axes{1};
}
namespace topK {
constexpr Slot input{0}, count{1};
}

namespace fakeQuant {
constexpr Slot input{0}, min{1}, max{2};
}

namespace reshape {
constexpr Slot input{0}, shape{1};
}
namespace broadcastTo {
constexpr Slot input{0}, shape{1};
}
namespace expandDims {
constexpr Slot input{0}, axis{1};
}
namespace transpose {
constexpr Slot input{0}, permutation{1};
}
namespace reverse {
constexpr Slot input{0}, axes{1};
}
namespace pad {
constexpr Slot input{0}, paddings{1}, value{2};
}
namespace tile {
constexpr Slot input{0}, multiples{1};
}
namespace fill {
constexpr Slot shape{0}, value{1};
}
namespace slice {
constexpr Slot input{0}, begin{1}, size{2};
}
namespace stridedSlice {
constexpr Slot input{0}, begin{1}, end{2}, strides{3};
}
namespace gather {
constexpr Slot input{0}, indices{1};
}
namespace embedding {
constexpr Slot indices{0}, table{1};
}
namespace oneHot {
constexpr Slot indices{0}, depth{1}, on{2}, off{3};
}
namespace range {
constexpr Slot start{0}, limit{1}, delta{2};
}
namespace scatter {
constexpr Slot indices{0}, updates{1}, shape{2};
}
namespace sparseToDense {
constexpr Slot indices{0}, shape{1}, values{2}, fill{3};
}
namespace segments {
constexpr Slot input{0}, ids{1}, count{2};
}
namespace updateSlice {
constexpr Slot input{0}, update{1}, start{2};
}
namespace reverseSequence {
constexpr Slot input{0}, lengths{1};
}
namespace fourier {
constexpr Slot input{0}, lengths{1};
}
namespace norm {
constexpr Slot input{0}, gamma{1}, beta{2};
}
namespace splitV {
constexpr Slot input{0}, sizes{1};
}
/// The margins are the paddings of SPACE_TO_BATCH_ND, and the crops of BATCH_TO_SPACE_ND.
namespace blocks {
constexpr Slot input{0}, shape{1}, margins{2};
}

namespace branch {
constexpr Slot condition{0}, arguments{1};
}
namespace resource {
constexpr Slot handle{0}, value{1};
}

/// Every recurrent layer and cell takes its input first, and a cell takes its states right after that.
namespace recurrent {
constexpr Slot input{0}, cellStates{1};
}

/// These are the operands of one direction of an LSTM. Weights, biases and layer norms come in fours, one for each
/// gate. There are three peepholes, since the cell gate has none.
struct LstmSlots {
    Slot weights, recurrentWeights, peepholes, biases, projection, projectionBias, h, c;
    std::optional<Slot> layerNorms, auxiliaryWeights;
};

namespace lstm {
/// A coupled LSTM lacks the input gate, so the forget gate tells which optional operands a layer has.
constexpr std::size_t inputGate = 0, forgetGate = 1, cellGate = 2, outputGate = 3;
constexpr std::size_t gateCount = 4;
constexpr std::size_t peepholeCount = 3;
constexpr Slot input{0};
constexpr LstmSlots slots{.weights = Slot{1},
                          .recurrentWeights = Slot{5},
                          .peepholes = Slot{9},
                          .biases = Slot{12},
                          .projection = Slot{16},
                          .projectionBias = Slot{17},
                          .h = Slot{18},
                          .c = Slot{19},
                          .layerNorms = Slot{20}};
} // namespace lstm

namespace bidirectionalLstm {
constexpr Slot auxiliary{39};
constexpr LstmSlots forward{.weights = Slot{1},
                            .recurrentWeights = Slot{5},
                            .peepholes = Slot{9},
                            .biases = Slot{12},
                            .projection = Slot{16},
                            .projectionBias = Slot{17},
                            .h = Slot{35},
                            .c = Slot{36},
                            .auxiliaryWeights = Slot{40}};
constexpr LstmSlots backward{.weights = Slot{18},
                             .recurrentWeights = Slot{22},
                             .peepholes = Slot{26},
                             .biases = Slot{29},
                             .projection = Slot{33},
                             .projectionBias = Slot{34},
                             .h = Slot{37},
                             .c = Slot{38},
                             .auxiliaryWeights = Slot{44}};
} // namespace bidirectionalLstm

/// These are the operands of one direction of a plain RNN.
struct RnnSlots {
    Slot weights, recurrentWeights, bias, h;
    std::optional<Slot> auxiliaryWeights;
};

namespace rnn {
constexpr RnnSlots slots{.weights = Slot{1}, .recurrentWeights = Slot{2}, .bias = Slot{3}, .h = Slot{4}};
}

namespace bidirectionalRnn {
constexpr Slot auxiliary{9};
constexpr RnnSlots forward{
    .weights = Slot{1}, .recurrentWeights = Slot{2}, .bias = Slot{3}, .h = Slot{4}, .auxiliaryWeights = Slot{10}};
constexpr RnnSlots backward{
    .weights = Slot{5}, .recurrentWeights = Slot{6}, .bias = Slot{7}, .h = Slot{8}, .auxiliaryWeights = Slot{11}};
} // namespace bidirectionalRnn

/// The weights of all gates stand in one matrix. With layer norms, each gate has its own bias instead of `bias`.
namespace lstmCell {
constexpr Slot input{0}, h{1}, c{2}, weights{3}, recurrentWeights{4}, bias{5}, peepholes{6}, projection{9},
    projectionBias{10}, layerNorms{11}, normBiases{15};
}

/// The gates are z, r and n. With candidate weights, the reset comes before them, and the recurrent weights lack n.
namespace gruCell {
constexpr Slot input{0}, h{1}, weights{2}, recurrentWeights{3}, bias{4}, recurrentBias{5}, candidateWeights{6},
    candidateBias{7};
}

namespace rnnCell {
constexpr Slot input{0}, h{1}, weights{2}, recurrentWeights{3}, bias{4};
}

/// All operands but the first two come in threes, for the gates z, r and n.
namespace sequenceGru {
constexpr std::size_t candidateGate = 2;
constexpr std::size_t gateCount = 3;
constexpr Slot input{0}, h{1}, weights{2}, recurrentWeights{5}, biases{8}, recurrentBiases{11};
} // namespace sequenceGru

namespace svdf {
constexpr Slot input{0}, featureWeights{1}, timeWeights{2}, bias{3}, state{4};
}

namespace circleGru {
constexpr Slot input{0}, weights{1}, bias{2}, recurrentWeights{3}, recurrentBias{4}, h{5};
}

} // namespace gs
