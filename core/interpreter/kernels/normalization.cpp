#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"
#include "core/ops/dialect.h"
#include "core/ops/tensorflow/attributes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gs::kernels {
namespace {

void fusedBatchNorm(Call& call) {
    if (call[tf::isTraining] || call.resultCount() > 1)
        failUnsupported("Graphstep cannot run the part of {} that is for training", operatorNameOf(call.node()));
    const auto input = call.in<float>(tf::batchNorm::input);
    const auto scale = call.in<float>(tf::batchNorm::scale);
    const auto offset = call.in<float>(tf::batchNorm::offset);
    const auto mean = call.in<float>(tf::batchNorm::mean);
    const auto factors = call.scratch({std::ssize(scale)});
    std::ranges::transform(
        call.in<float>(tf::batchNorm::variance), scale, factors.begin(),
        [epsilon = call[tf::epsilon]](float variance, float gamma) { return gamma / std::sqrt(variance + epsilon); });
    const auto result = call.out<float>();
    const Dim channels = std::ssize(scale);
    call.inParallel(result.empty() ? 0 : std::ssize(result) / channels, rowsPerChunk(channels),
                    [&](Dim first, Dim end) {
                        for (Dim start = first * channels; start < end * channels; start += channels)
                            for (Dim channel = 0; channel < channels; ++channel)
                                result[start + channel] =
                                    (input[start + channel] - mean[channel]) * factors[channel] + offset[channel];
                    });
}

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

} // namespace

void addNormalization(KernelTable& table) {
    table.add(ElementType::Float32, {
                                        {Op::TfFusedBatchNorm, fusedBatchNorm},
                                        {Op::LocalResponseNormalization, localResponse},
                                    });
}

} // namespace gs::kernels
