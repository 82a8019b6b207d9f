// These of ONNX's operators reduce, normalize or search along some axes.
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"
#include "core/ops/onnx/geometry.h"

#include <numeric>

namespace gs::kernels::onnx {

using namespace gs::onnx;

namespace {

/// Lanes are the sets of elements that differ only along the working axes. Each is reduced to one number.
class Lanes {
public:
    Lanes(Call& call, Shape shape, Shape kept) : _call(call), _shape(std::move(shape)), _kept(std::move(kept)) {}
    explicit Lanes(Call& call) : Lanes(call, call.shape(unary::input), keptShapeOf(call)) {}

    double length() const { return static_cast<double>(sizeOf(_shape)) / static_cast<double>(sizeOf(_kept)); }

    /// `visit` gets the place of each element, and the number of its lane.
    template <class Visit>
    void forEach(Visit visit) const {
        _call.interpreter().spend(workPerElement * static_cast<double>(sizeOf(_shape)));
        walk<1>(_shape, {broadcastStrides(_kept, _shape)},
                [&, place = Dim{0}](const auto& at) mutable { visit(place++, at[0]); });
    }

    /// `term` gets the same, and the result has the sum of each lane.
    template <class Term>
    std::vector<double> sums(Term term) const {
        std::vector<double> all = filledWith(0.0);
        forEach([&](Dim place, Dim lane) { all[lane] += term(place, lane); });
        return all;
    }

    std::vector<double> largestOf(std::span<const float> input) const {
        std::vector<double> all = filledWith(-HUGE_VAL);
        forEach([&](Dim place, Dim lane) { all[lane] = std::max<double>(all[lane], input[place]); });
        return all;
    }

private:
    std::vector<double> filledWith(double start) const {
        // An empty tensor may have any number of lanes.
        _call.uncleared<std::int64_t>(_kept);
        return std::vector(static_cast<std::size_t>(sizeOf(_kept)), start);
    }

    Call& _call;
    Shape _shape;
    Shape _kept;
};

template <class T, class Fold>
void foldLanes(Call& call, T start, Fold fold) {
    const auto input = call.in<T>(unary::input);
    const auto result = call.out<T>();
    std::ranges::fill(result, start);
    Lanes(call).forEach([&](Dim place, Dim lane) { result[lane] = fold(result[lane], input[place]); });
}

template <class Operator, int start>
void accumulateLanes(Call& call) {
    withArithmeticType(
        call, [&]<class T>(T) { foldLanes<T>(call, start, [](T a, T b) { return applyWrapping(a, b, Operator()); }); });
}

void pickLargest(Call& call) {
    if (call.element(unary::input) == ElementType::Bool)
        return foldLanes<Flag>(call, 0, std::logical_or());
    withOrderedType(call, [&]<class T>(T) { foldLanes<T>(call, Range<T>().least, std::ranges::max); });
}

void pickSmallest(Call& call) {
    if (call.element(unary::input) == ElementType::Bool)
        return foldLanes<Flag>(call, 1, std::logical_and());
    withOrderedType(call, [&]<class T>(T) { foldLanes<T>(call, Range<T>().most, std::ranges::min); });
}

/// `finish` gets the sum of a lane's terms, and their number.
template <auto term, auto finish>
void sumTerms(Call& call) {
    const auto input = call.in<float>(unary::input);
    const Lanes lanes(call);
    std::ranges::transform(lanes.sums([&](Dim place, Dim /*lane*/) { return term(input[place]); }),
                           call.out<float>().begin(),
                           [&](double sum) { return static_cast<float>(finish(sum, lanes.length())); });
}

constexpr auto itself = [](double x) { return x; };
constexpr auto magnitude = [](double x) { return std::abs(x); };
constexpr auto squared = [](double x) { return x * x; };
constexpr auto asSum = [](double sum, double /*count*/) { return sum; };
constexpr auto asMean = [](double sum, double count) { return sum / count; };
constexpr auto asRoot = [](double sum, double /*count*/) { return std::sqrt(sum); };
constexpr auto asLogarithm = [](double sum, double /*count*/) { return std::log(sum); };

std::vector<double> logSumsOfExponentials(const Lanes& lanes, std::span<const float> input) {
    std::vector<double> shifts = lanes.largestOf(input);
    std::ranges::replace_if(
        shifts, [](double shift) { return std::isinf(shift); }, 0);
    std::vector<double> sums = lanes.sums([&](Dim place, Dim lane) { return std::exp(input[place] - shifts[lane]); });
    std::ranges::transform(sums, shifts, sums.begin(), [](double sum, double shift) { return std::log(sum) + shift; });
    return sums;
}

void reduceSmoothly(Call& call) {
    std::ranges::copy(logSumsOfExponentials(Lanes(call), call.in<float>(unary::input)), call.out<float>().begin());
}

void normalizeExponentials(Call& call) {
    const auto input = call.in<float>(unary::input);
    const auto result = call.out<float>();
    const Lanes lanes(call);
    const std::vector<double> largest = lanes.largestOf(input);
    const std::vector<double> sums =
        lanes.sums([&](Dim place, Dim lane) { return std::exp(input[place] - largest[lane]); });
    lanes.forEach([&, isLog = call.node().op == Op::OnnxLogSoftmax](Dim place, Dim lane) {
        const double shifted = input[place] - largest[lane];
        result[place] = static_cast<float>(isLog ? shifted - std::log(sums[lane]) : std::exp(shifted) / sums[lane]);
    });
}

void normalizeLengths(Call& call) {
    const Dim order = call[key::normOrder];
    if (order != 1 && order != 2)
        fail("its p must be 1 or 2");
    const auto input = call.in<float>(unary::input);
    const auto result = call.out<float>();
    const Lanes lanes(call);
    const auto sums = lanes.sums(
        [&](Dim place, Dim /*lane*/) { return order == 1 ? magnitude(input[place]) : squared(input[place]); });
    lanes.forEach([&](Dim place, Dim lane) {
        const double length = order == 1 ? sums[lane] : std::sqrt(sums[lane]);
        result[place] = length == 0 ? 0 : static_cast<float>(input[place] / length);
    });
}

/// The input is seen in `shape`. The scale and the bias broadcast to that, and are seen in `parameters` if it is given.
void standardize(Call& call, const Shape& shape, const Lanes& lanes, const std::optional<Shape>& parameters) {
    const auto input = call.in<float>(norm::input);
    const bool isCentred = call.node().op != Op::OnnxRMSNormalization;
    const auto means =
        lanes.sums([&](Dim place, Dim /*lane*/) { return isCentred ? input[place] / lanes.length() : 0; });
    auto factors =
        lanes.sums([&](Dim place, Dim lane) { return squared(input[place] - means[lane]) / lanes.length(); });
    for (double& factor : factors)
        factor = 1 / std::sqrt(factor + call[attr::epsilon]);

    const auto result = call.out<float>();
    lanes.forEach(
        [&](Dim place, Dim lane) { result[place] = static_cast<float>((input[place] - means[lane]) * factors[lane]); });
    const auto applyOperand = [&](Slot operand, auto combine) {
        walk<1>(shape, {broadcastStrides(parameters.value_or(call.shape(operand)), shape)},
                [&, numbers = call.in<float>(operand), next = result.data()](const auto& at) mutable {
                    *next = combine(*next, numbers[at[0]]);
                    ++next;
                });
    };
    applyOperand(norm::gamma, std::multiplies());
    if (call.has(norm::beta))
        applyOperand(norm::beta, std::plus());
    for (std::size_t index = 1; index < call.resultCount(); ++index)
        std::ranges::copy(index == 1 ? means : factors, call.out<float>(index).begin());
}

void normalizeLayer(Call& call) {
    standardize(call, call.shape(norm::input), Lanes(call), std::nullopt);
}

/// An instance norm has a group for each channel.
void normalizeGroups(Call& call) {
    const AroundAxis around(call.shape(norm::input), channelAxis);
    const Dim groups = find(call.node(), key::groupCount).value_or(std::max<Dim>(around.size, 1));
    const Shape shape{around.outer, groups, around.size / groups, around.inner};
    standardize(call, shape, Lanes(call, shape, {around.outer, groups, 1, 1}),
                Shape{groups, call.shape(norm::gamma)[0] / groups, 1});
}

void normalizeBatch(Call& call) {
    const AroundAxis around(call.shape(norm::input), channelAxis);
    const auto input = call.in<float>(norm::input);
    const auto result = call.out<float>();
    for (Dim start = 0; start < std::ssize(result); start += around.inner) {
        const auto own = [&](Slot operand) { return call.in<float>(operand)[start / around.inner % around.size]; };
        const float factor = own(norm::gamma) / std::sqrt(own(slot::variance) + call[attr::epsilon]);
        std::ranges::transform(
            input.subspan(start, around.inner), &result[start],
            [factor, mean = own(slot::mean), bias = own(norm::beta)](float x) { return (x - mean) * factor + bias; });
    }
}

void normalizeLocally(Call& call) {
    const AroundAxis around(call.shape(unary::input), axisIn(channelAxis, call.shape(unary::input).size()));
    const Dim size = atLeast(1, call[key::size], "its size");
    const auto input = call.in<float>(unary::input);
    const auto result = call.out<float>();
    call.interpreter().spend(workPerElement * static_cast<double>(result.size()) *
                             static_cast<double>(std::min(size, around.size)));
    const double bias = call[attr::bias];
    const double alpha = call[attr::alpha] / static_cast<double>(size);
    const double beta = call[attr::beta];
    for (Dim index = 0; index < std::ssize(result); ++index) {
        const Dim line = index / around.size;
        const Dim channel = index % around.size;
        double squares = 0;
        for (Dim near = std::max<Dim>(channel - (size - 1) / 2, 0);
             near <= std::min(channel + size / 2, around.size - 1); ++near)
            squares += squared(input[around.placeOf(line, near)]);
        const Dim place = around.placeOf(line, channel);
        result[place] = static_cast<float>(input[place] / std::pow(bias + alpha * squares, beta));
    }
}

/// This gives the best so many of each line. Of equal elements, the first counts as better, unless `prefersLast`.
template <class T>
void rankLines(Call& call, bool picksLargest, bool prefersLast, std::size_t indicesResult) {
    const auto axis = static_cast<std::size_t>(workingAxesOf(call)[0]);
    const AroundAxis from(call.shape(unary::input), axis);
    const auto input = call.in<T>(unary::input);
    const auto indices = call.out<std::int64_t>(indicesResult);
    const auto values = indicesResult > 0 ? call.out<T>() : std::span<T>();
    if (indices.empty())
        return;
    AroundAxis to = from;
    to.size = std::ssize(indices) / (from.outer * from.inner);
    atLeast(to.size, from.size, "the searched dimension");
    call.interpreter().spend(4 * workPerElement * static_cast<double>(input.size()));
    if (std::ranges::any_of(input, [](T element) { return std::isnan(element); }))
        failUnsupported("the order of NaNs depends on the device");

    Ints order(static_cast<std::size_t>(from.size));
    for (Dim line = 0; line < from.outer * from.inner; ++line) {
        std::iota(order.begin(), order.end(), 0);
        std::ranges::partial_sort(order, order.begin() + to.size, [&](Dim one, Dim other) {
            const T a = input[from.placeOf(line, one)];
            const T b = input[from.placeOf(line, other)];
            return a == b ? one != other && (one < other) != prefersLast : (a > b) == picksLargest;
        });
        for (Dim place = 0; place < to.size; ++place) {
            indices[to.placeOf(line, place)] = order[place];
            if (!values.empty())
                values[to.placeOf(line, place)] = input[from.placeOf(line, order[place])];
        }
    }
}

void findBest(Call& call) {
    withOrderedType(call,
                    [&]<class T>(T) { rankLines<T>(call, call.node().op == Op::OnnxArgMax, call[key::picksLast], 0); });
}

void findTop(Call& call) {
    withOrderedType(call, [&]<class T>(T) { rankLines<T>(call, call[key::picksLargest], false, 1); });
}

} // namespace

void addStatistics(KernelTable& table) {
    table.add(ElementType::Float32, {
                                        {Op::OnnxReduceSum, sumTerms<itself, asSum>},
                                        {Op::OnnxReduceMean, sumTerms<itself, asMean>},
                                        {Op::OnnxGlobalAveragePool, sumTerms<itself, asMean>},
                                        {Op::OnnxReduceL1, sumTerms<magnitude, asSum>},
                                        {Op::OnnxReduceL2, sumTerms<squared, asRoot>},
                                        {Op::OnnxReduceSumSquare, sumTerms<squared, asSum>},
                                        {Op::OnnxReduceLogSum, sumTerms<itself, asLogarithm>},
                                        {Op::OnnxReduceLogSumExp, reduceSmoothly},
                                        {Op::OnnxSoftmax, normalizeExponentials},
                                        {Op::OnnxLogSoftmax, normalizeExponentials},
                                        {Op::OnnxLpNormalization, normalizeLengths},
                                        {Op::OnnxLayerNormalization, normalizeLayer},
                                        {Op::OnnxRMSNormalization, normalizeLayer},
                                        {Op::OnnxInstanceNormalization, normalizeGroups},
                                        {Op::OnnxGroupNormalization, normalizeGroups},
                                        {Op::OnnxBatchNormalization, normalizeBatch},
                                        {Op::OnnxLRN, normalizeLocally},
                                    });
    table.add(std::array{ElementType::Int32, ElementType::Int64},
              {{Op::OnnxReduceSum, accumulateLanes<std::plus<>, 0>}});
    table.addForAnyElement({
        {Op::OnnxReduceProd, accumulateLanes<std::multiplies<>, 1>},
        {Op::OnnxReduceMax, pickLargest},
        {Op::OnnxGlobalMaxPool, pickLargest},
        {Op::OnnxReduceMin, pickSmallest},
        {Op::OnnxArgMax, findBest},
        {Op::OnnxArgMin, findBest},
        {Op::OnnxTopK, findTop},
    });
}

} // namespace gs::kernels::onnx
