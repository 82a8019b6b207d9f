// These operators write their operands to places that indices give.
#include "core/interpreter/kernels/copying.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"

namespace gs::kernels {
namespace {

/// The position has an index for each of the shape's first axes. The result counts blocks of the other axes.
Dim blockAt(std::span<const Dim> position, const Shape& shape) {
    Dim block = 0;
    for (std::size_t axis = 0; axis < position.size(); ++axis)
        block = block * shape[axis] + indexWithin(position[axis], shape[axis]);
    return block;
}

void scatterAndAdd(Call& call) {
    const Ints indices = call.integers(scatter::indices);
    const Dim depth = call.shape(scatter::indices).back();
    const Dim run = sizeOf(std::span(call.resultShape()).subspan(depth));
    withArithmeticType(call, [&]<class T>(T) {
        const auto updates = call.in<T>(scatter::updates);
        const auto result = call.out<T>();
        std::ranges::fill(result, 0);
        for (Dim entry = 0; entry * run < std::ssize(updates); ++entry) {
            const Dim start = blockAt(std::span(indices).subspan(entry * depth, depth), call.resultShape()) * run;
            for (Dim index = 0; index < run; ++index)
                result[start + index] = applyWrapping(result[start + index], updates[entry * run + index], std::plus());
        }
    });
}

void fillSparsely(Call& call) {
    const Ints indices = call.integers(sparseToDense::indices);
    const std::size_t rank = call.resultShape().size();
    const std::size_t width = widthOf(call.element(sparseToDense::values));
    const auto values = call.tensor(sparseToDense::values).as<std::uint8_t>();
    const auto result = call.rawOut();
    fillWithElement(result, call.tensor(sparseToDense::fill).as<std::uint8_t>());
    for (std::size_t entry = 0; entry * rank < indices.size(); ++entry) {
        const auto place =
            static_cast<std::size_t>(blockAt(std::span(indices).subspan(entry * rank, rank), call.resultShape()));
        std::copy_n(&values[entry * width % values.size()], width, &result[place * width]);
    }
}

/// A row with a negative id belongs to no segment.
template <class T, class Fold>
void foldSegments(Call& call, T start, Fold fold) {
    const Ints ids = call.integers(segments::ids);
    const auto input = call.in<T>(segments::input);
    const auto result = call.out<T>();
    const Dim run = sizeOf(std::span(call.resultShape()).subspan(1));
    std::ranges::fill(result, start);
    for (Dim row = 0; row < std::ssize(ids); ++row) {
        if (ids[row] < 0)
            continue;
        const auto segment = result.subspan(indexWithin(ids[row], call.resultShape()[0]) * run, run);
        std::ranges::transform(segment, input.subspan(row * run, run), segment.begin(), fold);
    }
}

void reduceSegments(Call& call) {
    withArithmeticType(call, [&]<class T>(T) {
        switch (call.node().op) {
        case Op::UnsortedSegmentMax: return foldSegments(call, std::numeric_limits<T>::lowest(), std::ranges::max);
        case Op::UnsortedSegmentMin: return foldSegments(call, std::numeric_limits<T>::max(), std::ranges::min);
        case Op::UnsortedSegmentProd:
            return foldSegments(call, T{1}, [](T a, T b) { return applyWrapping(a, b, std::multiplies()); });
        default: return foldSegments(call, T{0}, [](T a, T b) { return applyWrapping(a, b, std::plus()); });
        }
    });
}

/// A start that would let the update stick out is moved back.
void writeSlice(Call& call) {
    const Shape& shape = call.resultShape();
    const Shape& update = call.shape(updateSlice::update);
    const Ints starts = call.integers(updateSlice::start);
    const Ints strides = stridesOf(shape);
    Dim first = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        first += std::clamp<Dim>(starts[axis], 0, shape[axis] - update[axis]) * strides[axis];
    const auto width = static_cast<Dim>(widthOf(call.element(updateSlice::input)));
    const auto result = call.rawOut();
    std::ranges::copy(call.tensor(updateSlice::input).as<std::uint8_t>(), result.begin());
    const std::uint8_t* next = call.tensor(updateSlice::update).data.data();
    walk<1>(update, {strides}, [&](const auto& at) {
        std::copy_n(next, width, &result[(first + at[0]) * width]);
        next += width;
    });
}

} // namespace

void addScattering(KernelTable& table) {
    table.add(arithmeticTypes, {
                                   {Op::ScatterND, scatterAndAdd},
                                   {Op::SegmentSum, reduceSegments},
                                   {Op::UnsortedSegmentSum, reduceSegments},
                                   {Op::UnsortedSegmentProd, reduceSegments},
                                   {Op::UnsortedSegmentMax, reduceSegments},
                                   {Op::UnsortedSegmentMin, reduceSegments},
                               });
    table.addForAnyElement({
        {Op::SparseToDense, fillSparsely},
        {Op::DynamicUpdateSlice, writeSlice},
    });
}

} // namespace gs::kernels
