#include "core/interpreter/kernels/cells.h"

#include "core/interpreter/kernels/dense.h"
#include "core/interpreter/kernels/formulas.h"
#include "core/interpreter/kernels/loops.h"
#include "core/interpreter/kernels/quantized/hybrid.h"

#include <algorithm>
#include <numeric>

namespace gs::kernels {
namespace {

using formulas::logistic;

void activateGate(std::span<float> values, GruActivation activation) {
    if (activation == GruActivation::Sigmoid)
        std::ranges::transform(values, values.begin(), logistic);
    else if (activation == GruActivation::HardSigmoid)
        std::ranges::transform(values, values.begin(), [](float x) { return std::clamp(0.2F * x + 0.5F, 0.0F, 1.0F); });
    else
        activateCell(values, static_cast<Activation>(activation));
}

void clip(std::span<float> values, float bound) {
    for (float& value : values)
        value = bound > 0 ? std::clamp(value, -bound, bound) : value;
}

void normalize(std::span<float> values, Vector scale, Vector bias) {
    const auto count = static_cast<float>(values.size());
    const float mean = std::accumulate(values.begin(), values.end(), 0.0F) / count;
    for (float& value : values)
        value -= mean;
    const float variance = std::inner_product(values.begin(), values.end(), values.begin(), 0.0F) / count;
    for (std::size_t index = 0; index < values.size(); ++index)
        values[index] = values[index] * (1 / std::sqrt(variance + 1e-8F)) * scale[index] + bias[index];
}

} // namespace

void activateCell(std::span<float> values, Activation activation) {
    if (activation == Activation::Tanh)
        std::ranges::transform(values, values.begin(), [](float value) { return std::tanh(value); });
    else
        activate(values, activation);
}

Vector realWeightsOf(Call& call, Slot weights) {
    if (call.element(weights) == ElementType::Float32)
        return call.in<float>(weights);
    const float scale = quantized::scalesOfWeights(call, weights, 1)[0];
    const auto real = call.scratch(call.shape(weights));
    std::ranges::transform(quantized::hybridWeights(call, weights).numbers, real.begin(),
                           [&](float number) { return number * scale; });
    return real;
}

Affine Affine::of(Call& call, Slot weights, Vector bias) {
    const bool isDiagonal = call.shape(weights).size() == 1;
    if (isDiagonal || call.element(weights) == ElementType::Float32)
        return {realWeightsOf(call, weights), bias, isDiagonal};
    return {quantized::hybridWeights(call, weights).numbers, bias, false,
            quantized::scalesOfWeights(call, weights, 1)[0]};
}

void Affine::addTo(Call& call, std::span<float> sum, Vector x) const {
    if (weights.empty() && bias.empty())
        return;
    call.interpreter().spend(4 * workPerElement * static_cast<double>(sum.size() + 32));
    Floats term(sum.size());
    if (isDiagonal) {
        std::ranges::transform(weights, x, term.begin(), std::multiplies());
    } else if (hybridScale) {
        Floats centred(x.size());
        const float scale = *hybridScale * quantized::quantizeAtRunTime(x, call[attr::asymmetricInputs], centred);
        dense(call, centred, weights, {}, std::ssize(term), term);
        for (std::size_t unit = 0; unit < term.size(); ++unit)
            term[unit] = term[unit] * scale + (bias.empty() ? 0 : bias[unit]);
    } else {
        dense(call, x, weights, {bias}, std::ssize(term), term);
    }
    std::ranges::transform(sum, term, sum.begin(), std::plus());
}

void LstmCell::advance(Call& call, Vector x, Vector auxiliary, std::span<float> h, std::span<float> c) const {
    const auto sumOfGate = [&](const Gate& gate) {
        Floats sum(c.size());
        gate.input.addTo(call, sum, x);
        gate.auxiliary.addTo(call, sum, auxiliary);
        gate.recurrent.addTo(call, sum, h);
        Affine{gate.peephole, {}, true}.addTo(call, sum, c);
        if (!gate.norm.empty())
            normalize(sum, gate.norm, gate.normBias);
        return sum;
    };
    const Floats input = isCoupled ? Floats() : sumOfGate(gates[0]);
    const Floats forget = sumOfGate(gates[1]);
    Floats candidate = sumOfGate(gates[2]);
    activateCell(candidate, activation);
    for (std::size_t unit = 0; unit < c.size(); ++unit) {
        const float kept = logistic(forget[unit]);
        c[unit] = kept * c[unit] + (isCoupled ? 1 - kept : logistic(input[unit])) * candidate[unit];
    }
    clip(c, cellClip);

    const Floats output = sumOfGate(gates[3]);
    Floats exposed(c.begin(), c.end());
    activateCell(exposed, activation);
    for (std::size_t unit = 0; unit < c.size(); ++unit)
        exposed[unit] *= logistic(output[unit]);
    if (!projection) {
        std::ranges::copy(exposed, h.begin());
        return;
    }
    std::ranges::fill(h, 0);
    projection->addTo(call, h, exposed);
    clip(h, projectionClip);
}

void GruCell::advance(Call& call, Vector x, std::span<float> h) const {
    const auto gate = [&](std::size_t index) {
        Floats sum(h.size());
        input[index].addTo(call, sum, x);
        recurrent[index].addTo(call, sum, h);
        activateGate(sum, gateActivation);
        return sum;
    };
    const Floats update = gate(0);
    Floats reset = gate(1);
    Floats candidate(h.size());
    if (resetsAfter) {
        recurrent[2].addTo(call, candidate, h);
        std::ranges::transform(candidate, reset, candidate.begin(), std::multiplies());
    } else {
        std::ranges::transform(reset, h, reset.begin(), std::multiplies());
        recurrent[2].addTo(call, candidate, reset);
    }
    input[2].addTo(call, candidate, x);
    activateGate(candidate, activation);
    for (std::size_t unit = 0; unit < h.size(); ++unit)
        h[unit] = update[unit] * h[unit] + (1 - update[unit]) * candidate[unit];
}

void RnnCell::advance(Call& call, Vector x, Vector auxiliaryInput, std::span<float> h) const {
    Floats sum(h.size());
    input.addTo(call, sum, x);
    auxiliary.addTo(call, sum, auxiliaryInput);
    recurrent.addTo(call, sum, h);
    activateCell(sum, activation);
    std::ranges::copy(sum, h.begin());
}

} // namespace gs::kernels
