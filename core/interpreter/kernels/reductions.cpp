#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"
#include "core/ops/infer/geometry.h"

#include <algorithm>
#include <numeric>

namespace gs::kernels {
namespace {

void spendOnInput(Call& call, double perElement = 1) {
    call.interpreter().spend(workPerElement * perElement * static_cast<double>(call.tensor(unary::input).count()));
}

template <class T, class Fold>
std::span<T> reduceWith(Call& call, T start, Fold fold) {
    const auto input = call.in<T>(reduce::input);
    const Shape& shape = call.shape(reduce::input);
    Shape kept = shape;
    if (!shape.empty())
        for (const std::int64_t axis : call.integers(reduce::axes))
            kept[axisIn(axis, shape.size())] = 1;
    const auto result = call.out<T>();
    std::ranges::fill(result, start);
    spendOnInput(call);
    const T* next = input.data();
    walk<1>(shape, {broadcastStrides(kept, shape)},
            [&](const auto& at) { result[at[0]] = fold(result[at[0]], *next++); });
    return result;
}

template <class Operator, int start>
void accumulate(Call& call) {
    withArithmeticType(call, [&]<class T>(T) {
        reduceWith<T>(call, start, [](T a, T b) { return applyWrapping(a, b, Operator()); });
    });
}

void mean(Call& call) {
    const auto sums = reduceWith<float>(call, 0, std::plus());
    const std::size_t terms = sums.empty() ? 0 : call.tensor(reduce::input).count() / sums.size();
    for (float& sum : sums)
        sum /= static_cast<float>(std::max<std::size_t>(terms, 1));
}

void reduceMax(Call& call) {
    withArithmeticType(call,
                       [&]<class T>(T) { reduceWith<T>(call, std::numeric_limits<T>::lowest(), std::ranges::max); });
}

void reduceMin(Call& call) {
    withArithmeticType(call, [&]<class T>(T) { reduceWith<T>(call, std::numeric_limits<T>::max(), std::ranges::min); });
}

template <class Better>
void argBest(Call& call) {
    const AroundAxis around(call.shape(reduce::input), axisIn(axisOf(call), call.shape(reduce::input).size()));
    atLeast(1, around.size, "the searched dimension");
    spendOnInput(call);
    const auto input = call.in<float>(reduce::input);
    const auto write = [&]<class Index>(std::span<Index> result) {
        for (Dim place = 0; place < std::ssize(result); ++place) {
            const float* line = &input[place / around.inner * around.size * around.inner + place % around.inner];
            Dim best = 0;
            for (Dim index = 1; index < around.size; ++index)
                best = Better()(line[index * around.inner], line[best * around.inner]) ? index : best;
            result[place] = static_cast<Index>(best);
        }
    };
    if (call.resultType().element == ElementType::Int64)
        write(call.out<std::int64_t>());
    else
        write(call.out<std::int32_t>());
}

void topK(Call& call) {
    withArithmeticType(call, [&]<class T>(T) {
        const auto input = call.in<T>(topK::input);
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

void poolPixel(std::span<float> target, const float* source, bool isAverage) {
    for (std::size_t channel = 0; channel < target.size(); ++channel)
        target[channel] = isAverage ? target[channel] + source[channel] : std::max(target[channel], source[channel]);
}

void pool(Call& call) {
    const bool isAverage = call.actsAs(Op::AveragePool2D);
    const Shape& shape = call.shape(unary::input);
    const Dim channels = shape[3];
    const auto [rows, columns] = poolWindowOf(call, shape);
    const auto input = call.in<float>(unary::input);
    const auto result = call.out<float>();
    call.interpreter().spend(workPerElement / 4 * static_cast<double>(result.size()) *
                             static_cast<double>(std::min(rows.size, shape[1]) * std::min(columns.size, shape[2])));
    std::ranges::fill(result, isAverage ? 0 : std::numeric_limits<float>::lowest());
    for (Dim pixel = 0; pixel * channels < std::ssize(result); ++pixel) {
        const auto target = result.subspan(pixel * channels, channels);
        const Dim batch = pixel / columns.steps / rows.steps;
        const Dim top = rows.position(pixel / columns.steps % rows.steps, 0);
        const Dim left = columns.position(pixel % columns.steps, 0);
        float taps = 0;
        for (Dim y = std::max<Dim>(top, 0); y < std::min(top + rows.size, shape[1]); ++y) {
            for (Dim x = std::max<Dim>(left, 0); x < std::min(left + columns.size, shape[2]); ++x, ++taps) {
                const float* source = &input[((batch * shape[1] + y) * shape[2] + x) * channels];
                poolPixel(target, source, isAverage);
            }
        }
        if (isAverage)
            for (float& sum : target)
                sum /= taps;
    }
    activate(result, fusedActivationOf(call.node()));
}

} // namespace

void addReductions(KernelTable& table) {
    table.add(arithmeticTypes, {
                                   {Op::Sum, accumulate<std::plus<>, 0>},
                                   {Op::ReduceProd, accumulate<std::multiplies<>, 1>},
                                   {Op::ReduceMax, reduceMax},
                                   {Op::ReduceMin, reduceMin},
                                   {Op::TopKV2, topK},
                               });
    table.add(ElementType::Float32, {
                                        {Op::Mean, mean},
                                        {Op::ArgMax, argBest<std::greater<>>},
                                        {Op::ArgMin, argBest<std::less<>>},
                                        {Op::Softmax, softmax},
                                        {Op::LogSoftmax, softmax},
                                        {Op::L2Normalization, l2Normalization},
                                        {Op::AveragePool2D, pool},
                                        {Op::MaxPool2D, pool},
                                    });
    table.add(ElementType::Bool, {
                                     {Op::ReduceAny, [](Call& call) { reduceWith<Flag>(call, 0, std::logical_or()); }},
                                     {Op::ReduceAll, [](Call& call) { reduceWith<Flag>(call, 1, std::logical_and()); }},
                                 });
}

} // namespace gs::kernels
