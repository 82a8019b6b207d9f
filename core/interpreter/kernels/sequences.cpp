// These operators count, accumulate or look up along an axis.
#include "core/interpreter/kernels/copying.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"
#include "core/interpreter/weights.h"
#include "core/ops/infer/geometry.h"

namespace gs::kernels {
namespace {

void countThroughRange(Call& call) {
    withArithmeticType(call, [&]<class T>(T) {
        const T delta = call.in<T>(range::delta)[0];
        T next = call.in<T>(range::start)[0];
        for (T& element : call.out<T>()) {
            element = next;
            next = applyWrapping(next, delta, std::plus());
        }
    });
}

void giveRank(Call& call) {
    call.out<std::int32_t>()[0] = static_cast<std::int32_t>(call.shape(unary::input).size());
}

void broadcastArguments(Call& call) {
    const Shape shape = broadcastShape(call.integers(binary::lhs), call.integers(binary::rhs));
    if (call.resultType().element == ElementType::Int64)
        std::ranges::copy(shape, call.out<std::int64_t>().begin());
    else
        std::ranges::copy(shape, call.out<std::int32_t>().begin());
}

void sumCumulatively(Call& call) {
    const Shape& shape = call.shape(unary::input);
    const AroundAxis around(shape, axisIn(axisOf(call), shape.size()));
    const bool isReversed = call[attr::reverse];
    const bool isExclusive = call[attr::exclusive];
    withArithmeticType(call, [&]<class T>(T) {
        const auto input = call.in<T>(unary::input);
        const auto result = call.out<T>();
        for (Dim line = 0; line < around.outer * around.inner && !result.empty(); ++line) {
            T sum = 0;
            for (Dim turn = 0; turn < around.size; ++turn) {
                const Dim place = around.placeOf(line, isReversed ? around.size - 1 - turn : turn);
                const T next = applyWrapping(sum, input[place], std::plus());
                result[place] = isExclusive ? sum : next;
                sum = next;
            }
        }
    });
}

void markOneHot(Call& call) {
    const Ints indices = call.integers(oneHot::indices);
    const AroundAxis around(call.resultShape(), axisIn(call[attr::axis], call.resultShape().size()));
    const auto on = call.tensor(oneHot::on).as<std::uint8_t>();
    const auto result = call.rawOut();
    fillWithElement(result, call.tensor(oneHot::off).as<std::uint8_t>());
    for (Dim line = 0; line < std::ssize(indices); ++line)
        if (indices[line] >= 0 && indices[line] < around.size)
            std::ranges::copy(on, &result[around.placeOf(line, indices[line]) * on.size()]);
}

void sortIntoBuckets(Call& call) {
    const Floats boundaries = call[attr::boundaries];
    if (!std::ranges::is_sorted(boundaries))
        fail("its boundaries are not sorted");
    withArithmeticType(call, [&]<class T>(T) {
        const auto input = call.in<T>(unary::input);
        std::ranges::transform(input, call.out<std::int32_t>().begin(), [&](T value) {
            return static_cast<std::int32_t>(std::ranges::upper_bound(boundaries, static_cast<float>(value)) -
                                             boundaries.begin());
        });
    });
}

void listNonZeros(Call& call) {
    const Tensor& input = call.tensor(unary::input);
    const Ints strides = stridesOf(input.shape());
    auto next = call.out<std::int64_t>().begin();
    for (std::size_t index = 0, count = input.count(); index < count; ++index)
        if (toDouble(numberAt(input.type.element, input.data, index)) != 0)
            for (std::size_t axis = 0; axis < strides.size(); ++axis)
                *next++ = static_cast<Dim>(index) / strides[axis] % input.shape()[axis];
}

void reverseEachSequence(Call& call) {
    const Shape& shape = call.shape(reverseSequence::input);
    const Ints strides = stridesOf(shape);
    const Ints lengths = call.integers(reverseSequence::lengths);
    const std::size_t along = axisIn(call[attr::sequenceAxis], shape.size());
    const std::size_t batch = axisIn(call[attr::batchAxis], shape.size());
    for (const Dim length : lengths)
        indexWithin(length, shape[along] + 1);
    const auto width = static_cast<Dim>(widthOf(call.element(reverseSequence::input)));
    const std::uint8_t* source = call.tensor(reverseSequence::input).data.data();
    const auto result = call.rawOut();
    for (Dim index = 0; index * width < std::ssize(result); ++index) {
        const Dim step = index / strides[along] % shape[along];
        const Dim length = lengths[index / strides[batch] % shape[batch]];
        const Dim from = step < length ? index + (length - 1 - 2 * step) * strides[along] : index;
        std::copy_n(source + from * width, width, &result[index * width]);
    }
}

void lookUpEmbeddings(Call& call) {
    const Tensor& table = call.tensor(embedding::table);
    const Dim rowSize = sizeOf(std::span(table.shape()).subspan(1));
    const Ints rows = call.integers(embedding::indices);
    if (call.resultType().element == table.type.element) {
        const Dim rowBytes = rowSize * static_cast<Dim>(widthOf(table.type.element));
        std::uint8_t* next = call.rawOut().data();
        for (const Dim row : rows)
            next = std::copy_n(table.data.data() + indexWithin(row, table.shape()[0]) * rowBytes, rowBytes, next);
        return;
    }
    // The table is hybrid, and has a scale for all rows or for each.
    const Floats& scales = table.quantization().scale;
    if (info(table.type.element).bits > 8 || (scales.size() != 1 && std::ssize(scales) != table.shape()[0]))
        call.reject(table.type.element);
    const Tensor bytes = inWholeBytes(table);
    auto next = call.out<float>().begin();
    for (const Dim row : rows)
        for (const std::int8_t stored :
             bytes.as<std::int8_t>().subspan(indexWithin(row, table.shape()[0]) * rowSize, rowSize))
            *next++ = static_cast<float>(stored) * scales[row % scales.size()];
}

} // namespace

void addSequences(KernelTable& table) {
    table.add(arithmeticTypes, {
                                   {Op::Range, countThroughRange},
                                   {Op::Cumsum, sumCumulatively},
                                   {Op::Bucketize, sortIntoBuckets},
                               });
    table.addForAnyElement({
        {Op::Rank, giveRank},
        {Op::BroadcastArgs, broadcastArguments},
        {Op::OneHot, markOneHot},
        {Op::Where, listNonZeros},
        {Op::ReverseSequence, reverseEachSequence},
        {Op::EmbeddingLookup, lookUpEmbeddings},
    });
}

} // namespace gs::kernels
