#include "core/interpreter/kernels/copying.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"
#include "core/ops/infer/geometry.h"

#include <numeric>

namespace gs::kernels {
namespace {

template <Selection (*select)(const Operation&)>
void slice(Call& call) {
    giveStrided(call, select(call).strides);
}

void gather(Call& call) {
    const std::span shape(call.shape(gather::input));
    const AroundAxis around(shape, axisIn(axisOf(call), shape.size()));
    const Ints indices = call.integers(gather::indices);
    const Dim batchDims =
        call[attr::batchDims] + (call[attr::batchDims] < 0 ? std::ssize(call.shape(gather::indices)) : 0);
    const Dim batches = sizeOf(shape.first(batchDims));
    const Dim run = around.inner * static_cast<Dim>(widthOf(call.element(gather::input)));
    const std::uint8_t* source = call.tensor(gather::input).data.data();
    const auto result = call.rawOut();
    std::uint8_t* next = result.data();
    for (Dim row = 0; row < around.outer && !result.empty(); ++row) {
        const Dim perBatch = std::ssize(indices) / batches;
        for (const Dim index : std::span(indices).subspan(row / (around.outer / batches) * perBatch, perBatch))
            next = std::copy_n(source + (row * around.size + indexWithin(index, around.size)) * run, run, next);
    }
}

void gatherNd(Call& call) {
    const Shape& shape = call.shape(gather::input);
    const Ints indices = call.integers(gather::indices);
    const Dim depth = call.shape(gather::indices).back();
    const Dim run = sizeOf(std::span(shape).subspan(depth)) * static_cast<Dim>(widthOf(call.element(gather::input)));
    const auto result = call.rawOut();
    for (Dim entry = 0; entry * run < std::ssize(result); ++entry) {
        Dim offset = 0;
        for (Dim axis = 0; axis < depth; ++axis)
            offset = offset * shape[axis] + indexWithin(indices[entry * depth + axis], shape[axis]);
        std::copy_n(call.tensor(gather::input).data.data() + offset * run, run, &result[entry * run]);
    }
}

Ints allIndices(Dim size) {
    Ints indices(static_cast<std::size_t>(size));
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

/// For SPACE_TO_BATCH_ND and its inverse, a rank of 3 is a rank of 4 with one column.
struct Blocks {
    Shape input, result;
    Ints size, margins;

    explicit Blocks(const Call& call)
        : input(call.shape(blocks::input)), result(call.resultShape()), size(call.integers(blocks::shape)),
          margins(call.integers(blocks::margins)) {
        size.resize(2, 1);
        margins.resize(4, 0);
        for (Shape* shape : {&input, &result})
            shape->insert(shape->end() - 1, 4 - shape->size(), 1);
    }
};

void spaceToBatch(Call& call) {
    const Blocks blocks(call);
    const auto result = call.rawOut();
    std::uint8_t* next = result.data();
    for (Dim phase = 0; !result.empty() && phase < blocks.size[0] * blocks.size[1]; ++phase) {
        IndexMaps maps{allIndices(blocks.input[0]), {}, {}, allIndices(blocks.input[3])};
        const std::array shift{phase / blocks.size[1], phase % blocks.size[1]};
        for (const std::size_t axis : {0, 1}) {
            for (Dim step = 0; step < blocks.result[axis + 1]; ++step) {
                const Dim index = step * blocks.size[axis] + shift[axis] - blocks.margins[2 * axis];
                maps[axis + 1].push_back(index >= 0 && index < blocks.input[axis + 1] ? index : -1);
            }
        }
        next = copyMapped(call.tensor(blocks::input).data.data(), blocks.input, maps, zeroOf(call), next);
    }
}

void batchToSpace(Call& call) {
    const auto [from, to, size, crops] = Blocks(call);
    const Dim run = to[3] * static_cast<Dim>(widthOf(call.element(blocks::input)));
    const auto result = call.rawOut();
    for (Dim pixel = 0; pixel * run < std::ssize(result); ++pixel) {
        const Dim y = pixel / to[2] % to[1] + crops[0];
        const Dim x = pixel % to[2] + crops[2];
        const Dim batch = (y % size[0] * size[1] + x % size[1]) * to[0] + pixel / to[2] / to[1];
        const Dim source = (batch * from[1] + y / size[0]) * from[2] + x / size[1];
        std::copy_n(call.tensor(blocks::input).data.data() + source * run, run, &result[pixel * run]);
    }
}

/// Both directions swap the middle two of six axes.
void exchangeDepthAndSpace(Call& call) {
    const Shape& input = call.shape(unary::input);
    const Shape& result = call.resultShape();
    const Dim block = call[attr::blockSize];
    if (sizeOf(result) == 0) {
        call.rawOut();
        return;
    }
    View view{call.actsAs(Op::DepthToSpace) ? Shape{input[0], input[1], input[2], block, block, result[3]}
                                            : Shape{input[0], result[1], block, result[2], block, input[3]},
              {}};
    view.strides = stridesOf(view.shape);
    std::swap(view.shape[2], view.shape[3]);
    std::swap(view.strides[2], view.strides[3]);
    giveView(call, 0, call.tensor(unary::input), std::move(view));
}

} // namespace

void addIndexing(KernelTable& table) {
    table.addForAnyElement({
        {Op::Slice, slice<sliceSelection>},
        {Op::StridedSlice, slice<stridedSliceSelection>},
        {Op::Gather, gather},
        {Op::GatherND, gatherNd},
        {Op::SpaceToBatchND, spaceToBatch},
        {Op::BatchToSpaceND, batchToSpace},
        {Op::DepthToSpace, exchangeDepthAndSpace},
        {Op::SpaceToDepth, exchangeDepthAndSpace},
    });
}

} // namespace gs::kernels
