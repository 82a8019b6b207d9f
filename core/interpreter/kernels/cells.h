#pragma once

#include "core/interpreter/call.h"

#include <array>

// This file computes one timestep of each kind of recurrent layer, for one row of a batch.

namespace gs::kernels {

using Vector = std::span<const float>;

/// These are the real values of weights that may be quantized.
Vector realWeightsOf(Call& call, Slot weights);

/// Recurrent layers take TANH too.
void activateCell(std::span<float> values, Activation activation);

/// An Affine computes x · weightsᵀ + bias. The weights may be a diagonal, or absent.
struct Affine {
    Vector weights;
    Vector bias;
    bool isDiagonal = false;
    /// Hybrid weights are whole numbers with this scale, and x is quantized for them.
    std::optional<float> hybridScale;

    static Affine of(Call& call, Slot weights, Vector bias = {});
    void addTo(Call& call, std::span<float> sum, Vector x) const;
};

struct LstmCell {
    struct Gate {
        Affine input, auxiliary, recurrent;
        Vector peephole, norm, normBias;
    };
    /// The gates are i, f, g and o.
    std::array<Gate, lstm::gateCount> gates;
    bool isCoupled = false;
    std::optional<Affine> projection;
    Activation activation = Activation::Tanh;
    float cellClip = 0;
    float projectionClip = 0;

    void advance(Call& call, Vector x, Vector auxiliary, std::span<float> h, std::span<float> c) const;
};

struct GruCell {
    /// The gates are z, r and n.
    std::array<Affine, sequenceGru::gateCount> input, recurrent;
    bool resetsAfter = true;
    GruActivation activation = GruActivation::Tanh;
    GruActivation gateActivation = GruActivation::Sigmoid;

    void advance(Call& call, Vector x, std::span<float> h) const;
};

struct RnnCell {
    Affine input, auxiliary, recurrent;
    Activation activation = Activation::Tanh;

    void advance(Call& call, Vector x, Vector auxiliaryInput, std::span<float> h) const;
};

} // namespace gs::kernels
