// These of ONNX's operators read or write where indices say. A negative index counts from the end.
#include "core/interpreter/kernels/copying.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"
#include "core/ir/elements.h"
#include "core/ops/onnx/attributes.h"

namespace gs::kernels::onnx {

using namespace gs::onnx;

namespace {

Dim fromFront(Dim index, Dim size) {
    return indexWithin(index < 0 && index >= -size ? index + size : index, size);
}

/// `sourceOf` says which block of the input each block of the result is.
template <class SourceOf>
void copyBlocks(Call& call, Dim blockSize, SourceOf sourceOf) {
    const Dim bytes = blockSize * static_cast<Dim>(widthOf(call.element(gather::input)));
    const std::uint8_t* input = call.tensor(gather::input).data.data();
    const auto result = call.rawOut();
    for (Dim block = 0; block * bytes < std::ssize(result); ++block)
        std::copy_n(input + sourceOf(block) * bytes, bytes, &result[block * bytes]);
}

void gatherSlices(Call& call) {
    const Shape& shape = call.shape(gather::input);
    const AroundAxis around(shape, axisIn(call[attr::axis], shape.size()));
    const Ints indices = call.integers(gather::indices);
    copyBlocks(call, around.inner, [&](Dim block) {
        return block / std::ssize(indices) * around.size + fromFront(indices[block % indices.size()], around.size);
    });
}

void gatherSingleElements(Call& call) {
    const Shape& shape = call.shape(gather::input);
    const std::size_t axis = axisIn(call[attr::axis], shape.size());
    Ints sources = call.integers(gather::indices);
    Ints strides = stridesOf(shape);
    const Dim stride = std::exchange(strides[axis], 0);
    walk<1>(call.resultShape(), {strides}, [&, next = sources.data()](const auto& at) mutable {
        *next = at[0] + fromFront(*next, shape[axis]) * stride;
        ++next;
    });
    copyBlocks(call, 1, [&](Dim element) { return sources[element]; });
}

/// Rows are the positions that a GatherND or a ScatterND names, each of which stands for a block of its input.
class IndexRows {
public:
    IndexRows(const Call& call, Dim batchAxes)
        : _indices(call.integers(gather::indices)), _depth(call.shape(gather::indices).back()),
          _shape(std::span(call.shape(gather::input)).subspan(batchAxes)) {
        const std::span rows(call.shape(gather::indices));
        _rowsPerBatch = sizeOf(rows.first(rows.size() - 1).subspan(batchAxes));
    }

    Dim blockSize() const { return sizeOf(_shape.subspan(_depth)); }

    Dim blockOf(Dim row) const {
        Dim block = row / _rowsPerBatch;
        for (Dim axis = 0; axis < _depth; ++axis)
            block = block * _shape[axis] + fromFront(_indices[row * _depth + axis], _shape[axis]);
        return block;
    }

private:
    Ints _indices;
    Dim _depth;
    std::span<const Dim> _shape;
    Dim _rowsPerBatch = 0;
};

void gatherBlocks(Call& call) {
    const IndexRows rows(call, call[attr::batchDims]);
    copyBlocks(call, rows.blockSize(), [&](Dim row) { return rows.blockOf(row); });
}

template <class T, class Combine>
void scatterWith(Call& call, std::span<T> result, Dim blockSize, Combine combine) {
    const IndexRows rows(call, 0);
    const auto updates = call.tensor(slot::updates).as<T>();
    std::ranges::copy(call.tensor(gather::input).as<T>(), result.begin());
    blockSize *= rows.blockSize();
    for (Dim row = 0; row * blockSize < std::ssize(updates); ++row) {
        const auto block = result.subspan(rows.blockOf(row) * blockSize, blockSize);
        std::ranges::transform(block, updates.subspan(row * blockSize), block.begin(), combine);
    }
}

void scatterBlocks(Call& call) {
    if (call[key::reduction] == Reduction::None)
        return scatterWith(call, call.rawOut(), static_cast<Dim>(widthOf(call.element(gather::input))),
                           [](std::uint8_t /*old*/, std::uint8_t update) { return update; });
    withArithmeticType(call, [&]<class T>(T) {
        scatterWith(call, call.out<T>(), 1, [](T old, T update) { return applyWrapping(old, update, std::plus()); });
    });
}

/// An index outside the depth marks nothing.
void markIndices(Call& call) {
    const Tensor& indices = call.tensor(unary::input);
    if (!holdsNumbers(indices.type.element))
        call.reject(indices.type.element);
    const Shape& shape = call.resultShape();
    const AroundAxis around(shape, axisIn(call[attr::axis], shape.size()));
    const std::size_t width = widthOf(call.element(slot::offAndOn));
    const std::uint8_t* offAndOn = call.tensor(slot::offAndOn).data.data();
    const auto result = call.rawOut();
    const auto depth = static_cast<double>(around.size);
    for (Dim line = 0; line < around.outer * around.inner; ++line) {
        const double index = std::trunc(toDouble(numberAt(indices.type.element, indices.data, line)));
        for (Dim place = 0; place < around.size; ++place) {
            const bool isOn = (index < 0 ? index + depth : index) == static_cast<double>(place);
            std::copy_n(offAndOn + (isOn ? width : 0), width, &result[around.placeOf(line, place) * width]);
        }
    }
}

} // namespace

void addLookups(KernelTable& table) {
    table.addForAnyElement({
        {Op::OnnxGather, gatherSlices},
        {Op::OnnxGatherElements, gatherSingleElements},
        {Op::OnnxGatherND, gatherBlocks},
        {Op::OnnxScatterND, scatterBlocks},
        {Op::OnnxOneHot, markIndices},
    });
}

} // namespace gs::kernels::onnx
