// These operators of TensorFlow's have no twin that could lend its kernel.
#include "core/interpreter/kernels/formulas.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/mapping.h"
#include "core/ops/nudged_range.h"
#include "core/ops/tensorflow/attributes.h"

namespace gs::kernels {
namespace {

void fusedBatchNorm(Call& call) {
    if (call[tf::isTraining] || call.resultCount() > 1)
        failUnsupported("Graphstep cannot run the part of {} that is for training", operatorNameOf(call.node()));
    call.expectChannelsLast();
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

void fakeQuantizeByOperands(Call& call) {
    const auto input = call.in<float>(fakeQuant::input);
    const auto least = call.in<float>(fakeQuant::min);
    const auto most = call.in<float>(fakeQuant::max);
    if (least.empty() || least.size() != most.size() || input.size() % least.size() != 0)
        fail("its ranges do not fit its channels");
    std::vector<NudgedRange> ranges;
    ranges.reserve(least.size());
    for (std::size_t channel = 0; channel < least.size(); ++channel)
        ranges.emplace_back(least[channel], most[channel], call[attr::numBits], call[attr::narrowRange]);
    const auto output = call.out<float>();
    for (std::size_t index = 0; index < input.size(); ++index)
        output[index] = ranges[index % ranges.size()].rounded(input[index]);
}

void giveOnes(Call& call) {
    withArithmeticType(call, [&]<class T>(T) { std::ranges::fill(call.out<T>(), T{1}); });
}

void divideUnlessByZero(Call& call) {
    const auto dividend = call.in<float>(binary::lhs);
    const auto divisor = call.in<float>(binary::rhs);
    mapPairs(call, dividend, divisor, call.out<float>(), [](float a, float b) { return b == 0 ? 0 : a / b; });
}

} // namespace

void addTensorFlow(KernelTable& table) {
    table.add(arithmeticTypes, {{Op::TfOnesLike, giveOnes}});
    table.add(
        ElementType::Float32,
        {
            {Op::TfFusedBatchNorm, fusedBatchNorm},
            {Op::TfFakeQuantWithMinMaxVars, fakeQuantizeByOperands},
            {Op::TfFakeQuantWithMinMaxVarsPerChannel, fakeQuantizeByOperands},
            {Op::TfSelu, unary<[](float x) { return tf::seluScale * (x < 0 ? tf::seluAlpha * std::expm1(x) : x); }>},
            {Op::TfSoftplus, unary<formulas::softplus>},
            {Op::TfSoftsign, unary<formulas::softsign>},
            {Op::TfReciprocal, unary<[](float x) { return 1 / x; }>},
            {Op::TfDivNoNan, divideUnlessByZero},
        });
}

} // namespace gs::kernels
