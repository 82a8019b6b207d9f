#pragma once

#include "core/interpreter/kernels/loops.h"

// These apply a function to each element, or to each pair of elements, on all cores.
namespace gs::kernels {

template <class In, class Out, class Function>
void mapElements(const Call& call, std::span<const In> input, std::span<Out> result, Function function) {
    call.inParallel(std::ssize(result), elementsPerChunk, [&](Dim begin, Dim end) {
        std::transform(input.data() + begin, input.data() + end, result.data() + begin, function);
    });
}

template <class Function>
void mapFloats(Call& call, Function function) {
    const auto input = call.in<float>(unary::input);
    mapElements(call, input, call.out<float>(), function);
}

/// This is the kernel of a function of one float.
template <auto function>
void unary(Call& call) {
    mapFloats(call, function);
}

/// A Broadcast sees a result as rows, along each of which an operand either goes along or stays at one element.
class Broadcast {
public:
    Broadcast(const Shape& left, const Shape& right, Shape result);

    Dim rowSize() const { return _rowSize; }
    bool leftMoves() const { return _moves[0]; }
    bool rightMoves() const { return _moves[1]; }
    /// The result has the place in each operand at which that row starts.
    std::array<Dim, 2> startsOf(Dim row) const;

private:
    Shape _rows;
    std::array<Ints, 2> _strides;
    std::array<bool, 2> _moves{};
    Dim _rowSize = 1;
};

/// The operands are those of a binary operator, and are broadcast to its result.
template <class In, class Out, class Function>
void mapPairs(const Call& call, std::span<const In> left, std::span<const In> right, std::span<Out> result,
              Function function) {
    const Broadcast broadcast(call.shape(binary::lhs), call.shape(binary::rhs), call.resultShape());
    call.inParallel(std::ssize(result), elementsPerChunk, [&](Dim begin, Dim end) {
        Dim column = begin % broadcast.rowSize();
        for (Dim row = begin / broadcast.rowSize(); begin < end; ++row, column = 0) {
            const Dim count = std::min(end - begin, broadcast.rowSize() - column);
            const std::array<Dim, 2> starts = broadcast.startsOf(row);
            const In* a = left.data() + starts[0] + (broadcast.leftMoves() ? column : 0);
            const In* b = right.data() + starts[1] + (broadcast.rightMoves() ? column : 0);
            Out* next = result.data() + begin;
            if (broadcast.leftMoves() && broadcast.rightMoves())
                std::transform(a, a + count, b, next, function);
            else if (broadcast.leftMoves())
                std::transform(a, a + count, next, [&, y = *b](In x) { return function(x, y); });
            else
                std::transform(b, b + count, next, [&, x = *a](In y) { return function(x, y); });
            begin += count;
        }
    });
}

} // namespace gs::kernels
