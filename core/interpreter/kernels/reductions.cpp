#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"
#include "core/interpreter/kernels/sweep.h"
#include "core/ops/infer/geometry.h"

#include <algorithm>
#include <numeric>

namespace gs::kernels {
namespace {

void spendOnInput(Call& call, double perElement = 1) {
    call.interpreter().spend(workPerElement * perElement * static_cast<double>(call.tensor(unary::input).count()));
}

template <class T, class Fold>
std::span<T> reduceWith(Call& call, std::span<const T> input, T start, Fold fold) {
    const auto result = call.out<T>();
    std::ranges::fill(result, start);
    foldAlongAxes(call, input, result, fold);
    return result;
}

template <class Operator, int start>
void accumulate(Call& call) {
    withArithmeticType(call, [&]<class T>(T) {
        reduceWith<T>(call, call.in<T>(reduce::input), start, [](T a, T b) { return applyWrapping(a, b, Operator()); });
    });
}

void mean(Call& call) {
    const auto sums = reduceWith<float>(call, call.in<float>(reduce::input), 0, std::plus());
    const std::size_t terms = sums.empty() ? 0 : call.tensor(reduce::input).count() / sums.size();
    for (float& sum : sums)
        sum /= static_cast<float>(std::max<std::size_t>(terms, 1));
}

void reduceMax(Call& call) {
    withOrderedType(call, [&]<class T>(T) {
        reduceWith<T>(call, call.stored<T>(reduce::input), std::numeric_limits<T>::lowest(), std::ranges::max);
    });
}

void reduceMin(Call& call) {
    withOrderedType(call, [&]<class T>(T) {
        reduceWith<T>(call, call.stored<T>(reduce::input), std::numeric_limits<T>::max(), std::ranges::min);
    });
}

template <class Better>
void argBest(Call& call) {
    const AroundAxis around(call.shape(reduce::input), axisIn(axisOf(call), call.shape(reduce::input).size()));
    atLeast(1, around.size, "the searched dimension");
    spendOnInput(call);
    Ints bests(static_cast<std::size_t>(around.outer * around.inner));
    withOrderedType(call, [&]<class T>(T) {
        const auto input = call.stored<T>(reduce::input);
        for (Dim place = 0; Dim & best : bests) {
            const T* line = &input[around.placeOf(place, 0)];
            for (Dim index = 1; index < around.size; ++index)
                best = Better()(line[index * around.inner], line[best * around.inner]) ? index : best;
            ++place;
        }
    });
    if (call.resultType().element == ElementType::Int64)
        std::ranges::copy(bests, call.out<std::int64_t>().begin());
    else
        std::ranges::copy(bests, call.out<std::int32_t>().begin());
}

void topK(Call& call) {
    withOrderedType(call, [&]<class T>(T) {
        const auto input = call.stored<T>(topK::input);
        const Dim width = call.shape(topK::input).back();
        const Dim count = call.resultShape().back();
        auto value = call.out<T>(0).begin();
        auto index = call.out<std::int32_t>(1).begin();
        spendOnInput(call, 16);
        if (std::ranges::any_of(input, [](T element) { return std::isnan(element); }))
            failUnsupported("the order of NaNs in TOPK_V2 depends on the device");
        std::vector<std::int32_t> order(input.empty() ? 0 : width);
        for (Dim start = 0; start < std::ssize(input); start += width) {
            std::iota(order.begin(), order.end(), 0);
            std::ranges::stable_sort(order, std::greater(), [&](std::int32_t column) { return input[start + column]; });
            for (const std::int32_t column : std::span(order).first(count)) {
                *value++ = input[start + column];
                *index++ = column;
            }
        }
    });
}

/// Gives `normalize` each row along the last axis, already copied to the result.
template <class Normalize>
void normalizeRows(Call& call, Normalize normalize) {
    const auto input = call.in<float>(unary::input);
    const auto result = call.out<float>();
    std::ranges::copy(input, result.begin());
    const Dim width = call.shape(unary::input)[axisIn(-1, call.shape(unary::input).size())];
    for (Dim start = 0; start < std::ssize(result); start += width)
        normalize(result.subspan(start, width));
}

void softmax(Call& call) {
    const bool isLog = call.actsAs(Op::LogSoftmax);
    normalizeRows(call, [isLog, beta = find(call.node(), attr::beta).value_or(1)](std::span<float> row) {
        const float largest = std::ranges::max(row);
        float sum = 0;
        for (float& value : row) {
            const float exponential = std::exp((value - largest) * beta);
            sum += exponential;
            value = isLog ? value - largest : exponential;
        }
        for (float& value : row)
            value = isLog ? value - std::log(sum) : value / sum;
    });
}

void l2Normalization(Call& call) {
    normalizeRows(call, [](std::span<float> row) {
        const float norm = std::max(std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0F)), 1e-6F);
        for (float& value : row)
            value /= norm;
    });
}

void poolFloats(Call& call) {
    const auto input = call.in<float>(unary::input);
    const auto result = call.out<float>();
    const bool isL2 = call.actsAs(Op::L2Pool2D);
    const auto average = [&](std::span<float> pixel, std::int32_t taps) {
        for (float& sum : pixel)
            sum = isL2 ? std::sqrt(sum / static_cast<float>(taps)) : sum / static_cast<float>(taps);
    };
    if (call.actsAs(Op::MaxPool2D))
        foldWindows(call, input, result, std::numeric_limits<float>::lowest(), std::ranges::max,
                    [](std::span<float>, std::int32_t) {});
    else
        foldWindows(
            call, input, result, 0.0F, [&](float sum, float value) { return sum + (isL2 ? value * value : value); },
            average);
    activate(result, fusedActivationOf(call.node()));
}

} // namespace

void addReductions(KernelTable& table) {
    table.add(arithmeticTypes, {
                                   {Op::Sum, accumulate<std::plus<>, 0>},
                                   {Op::ReduceProd, accumulate<std::multiplies<>, 1>},
                               });
    table.addForAnyElement({
        {Op::ReduceMax, reduceMax},
        {Op::ReduceMin, reduceMin},
        {Op::TopKV2, topK},
        {Op::ArgMax, argBest<std::greater<>>},
        {Op::ArgMin, argBest<std::less<>>},
    });
    table.add(ElementType::Float32, {
                                        {Op::Mean, mean},
                                        {Op::Softmax, softmax},
                                        {Op::LogSoftmax, softmax},
                                        {Op::L2Normalization, l2Normalization},
                                        {Op::AveragePool2D, poolFloats},
                                        {Op::L2Pool2D, poolFloats},
                                        {Op::MaxPool2D, poolFloats},
                                    });
    table.add(ElementType::Bool,
              {
                  {Op::ReduceAny,
                   [](Call& call) { reduceWith<Flag>(call, call.in<Flag>(reduce::input), 0, std::logical_or()); }},
                  {Op::ReduceAll,
                   [](Call& call) { reduceWith<Flag>(call, call.in<Flag>(reduce::input), 1, std::logical_and()); }},
              });
}

} // namespace gs::kernels
