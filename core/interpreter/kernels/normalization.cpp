#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"
#include "core/ops/dialect.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gs::kernels {
namespace {

void localResponse(Call& call) {
    const Dim channels = call.shape(unary::input, 4)[3];
    const Dim radius = atLeast(0, call.dialect().normalizationRadius(call.node()), "the radius");
    const auto input = call.in<float>(unary::input);
    const auto result = call.out<float>();
    call.interpreter().spend(workPerElement * static_cast<double>(result.size()) *
                             static_cast<double>(std::min(2 * radius + 1, channels)));
    const float bias = call[attr::bias];
    const float alpha = call[attr::alpha];
    const float beta = call[attr::beta];
    for (Dim place = 0; place < std::ssize(result); ++place) {
        const Dim before = std::min(radius, place % channels);
        const Dim after = std::min(radius, channels - 1 - place % channels);
        const auto near = input.subspan(place - before, before + 1 + after);
        result[place] =
            input[place] *
            std::pow(bias + alpha * std::inner_product(near.begin(), near.end(), near.begin(), 0.0F), -beta);
    }
}

/// Circle's norms take one number for all channels, or one for each.
std::span<const float> perChannel(const Call& call, Slot operand, Dim channels) {
    const auto numbers = call.in<float>(operand);
    if (numbers.size() != 1 && std::ssize(numbers) != channels)
        fail("its {} does not have one number for each channel", call.name(operand));
    return numbers;
}

void normalizeInstances(Call& call) {
    const Shape& shape = call.shape(norm::input, 4);
    const AroundAxis around(Shape{shape[0], shape[1] * shape[2], shape[3]}, 1);
    const auto input = call.in<float>(norm::input);
    const auto gamma = perChannel(call, norm::gamma, shape[3]);
    const auto beta = perChannel(call, norm::beta, shape[3]);
    const auto result = call.out<float>();
    for (Dim line = 0; line < around.outer * around.inner && !result.empty(); ++line) {
        double sum = 0;
        for (Dim pixel = 0; pixel < around.size; ++pixel)
            sum += input[around.placeOf(line, pixel)];
        const double mean = sum / static_cast<double>(around.size);
        double squares = 0;
        for (Dim pixel = 0; pixel < around.size; ++pixel)
            squares += std::pow(input[around.placeOf(line, pixel)] - mean, 2);
        const double factor =
            gamma[line % gamma.size()] / std::sqrt(squares / static_cast<double>(around.size) + call[attr::epsilon]);
        for (Dim pixel = 0; pixel < around.size; ++pixel)
            result[around.placeOf(line, pixel)] =
                static_cast<float>((input[around.placeOf(line, pixel)] - mean) * factor + beta[line % beta.size()]);
    }
    activate(result, fusedActivationOf(call.node()));
}

void normalizeByRms(Call& call) {
    const Shape& shape = call.shape(norm::input);
    const Dim width = shape[axisIn(-1, shape.size())];
    const auto input = call.in<float>(norm::input);
    const auto gamma = perChannel(call, norm::gamma, width);
    const auto result = call.out<float>();
    for (Dim start = 0; start < std::ssize(result); start += width) {
        const auto row = input.subspan(start, width);
        const double meanSquare =
            std::inner_product(row.begin(), row.end(), row.begin(), 0.0) / static_cast<double>(width);
        const double rms = std::sqrt(meanSquare + call[attr::epsilon]);
        for (Dim column = 0; column < width; ++column)
            result[start + column] = static_cast<float>(gamma[column % gamma.size()] * row[column] / rms);
    }
}

} // namespace

void addNormalization(KernelTable& table) {
    table.add(ElementType::Float32, {
                                        {Op::LocalResponseNormalization, localResponse},
                                        {Op::InstanceNorm, normalizeInstances},
                                        {Op::RmsNorm, normalizeByRms},
                                    });
}

} // namespace gs::kernels
