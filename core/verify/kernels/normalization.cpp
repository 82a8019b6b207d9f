#include "core/ops/tensorflow.h"
#include "core/verify/call.h"
#include "core/verify/kernels/kernels.h"

#include <cmath>

namespace gs::kernels {
namespace {

void fusedBatchNorm(Call& call) {
    if (call[tf::isTraining] || call.resultCount() > 1)
        unsupported("Graphstep cannot run the part of {} that is for training", operatorNameOf(call.node()));
    const auto input = call.in<float>(tf::batchNorm::input);
    const auto scale = call.in<float>(tf::batchNorm::scale);
    const auto offset = call.in<float>(tf::batchNorm::offset);
    const auto mean = call.in<float>(tf::batchNorm::mean);
    const auto deviation = call.scratch({std::ssize(scale)});
    std::ranges::transform(call.in<float>(tf::batchNorm::variance), deviation.begin(),
                           [epsilon = call[tf::epsilon]](float variance) { return std::sqrt(variance + epsilon); });
    const auto result = call.out<float>();
    for (std::size_t pixel = 0; pixel < result.size(); pixel += scale.size())
        for (std::size_t channel = 0; channel < scale.size(); ++channel)
            result[pixel + channel] =
                (input[pixel + channel] - mean[channel]) / deviation[channel] * scale[channel] + offset[channel];
}

} // namespace

std::vector<Row> normalization() {
    return {{Op::TfFusedBatchNorm, fusedBatchNorm},
            {Op::TfFusedBatchNormV2, fusedBatchNorm},
            {Op::TfFusedBatchNormV3, fusedBatchNorm}};
}

} // namespace gs::kernels
