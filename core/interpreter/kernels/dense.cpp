#include "core/interpreter/kernels/dense.h"

#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"

namespace gs::kernels {
namespace {

/// Each sum is taken in order and in double, which every processor does alike.
void multiplyInOrder(const Product& product) {
    for (Dim row = 0; row < product.rows; ++row) {
        for (Dim column = 0; column < product.columns; ++column) {
            const float* left = product.left + row * product.leftStride;
            const float* right = product.right + column * product.columnStride;
            double sum = 0;
            for (Dim index = 0; index < product.depth; ++index)
                sum += double{left[index]} * right[index * product.depthStride];
            product.result[row * product.resultStride + column] = static_cast<float>(sum);
        }
    }
}

auto chooseProduct(const Call& call) {
    if (call.interpreter().products() == Interpreter::Products::Portable)
        return multiplyInOrder;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return multiplyWithAvx2;
#endif
    return multiplyOnAnyProcessor;
}

GS_VECTORIZED void addAndClamp(float* sums, Dim rows, Dim columns, Dim stride, const float* bias, Range<float> range) {
    for (float* row = sums; rows > 0; --rows, row += stride) {
        if (bias) {
            for (Dim column = 0; column < columns; ++column)
                row[column] = range.clamp(row[column] + bias[column]);
        } else {
            for (Dim column = 0; column < columns; ++column)
                row[column] = range.clamp(row[column]);
        }
    }
}

void fullyConnected(Call& call) {
    if (call[attr::weightsFormat] != 0)
        failUnsupported("Graphstep cannot run FULLY_CONNECTED with shuffled weights");
    const auto input = call.in<float>(fullyConnected::input);
    const auto weights = call.in<float>(fullyConnected::weights);
    dense(call, input, weights, Finish::of(call, fullyConnected::bias), call.shape(fullyConnected::weights)[0],
          call.out<float>());
}

std::span<const float> withMatricesTransposed(Call& call, std::span<const float> elements, Shape shape) {
    Ints strides = stridesOf(shape);
    std::swap(shape.end()[-1], shape.end()[-2]);
    std::swap(strides.end()[-1], strides.end()[-2]);
    const auto transposed = call.uncleared<float>(shape);
    walk<1>(shape, {strides}, [&, next = transposed.data()](const auto& at) mutable { *next++ = elements[at[0]]; });
    return transposed;
}

void batchMatMul(Call& call) {
    float* next = call.out<float>().data();
    forEachMatrixProduct(call, call.in<float>(binary::lhs), call.in<float>(binary::rhs), [&](Product product) {
        product.result = next;
        multiply(call, product);
        next += product.rows * product.columns;
    });
}

} // namespace

Finish Finish::of(const Call& call, Slot bias) {
    return {call.optionalFloats(bias), rangeOf<float>(fusedActivationOf(call.node()))};
}

void Finish::apply(float* sums, Dim rows, Dim columns, Dim stride, Dim firstColumn) const {
    if (!bias.empty() || range != Range<float>())
        addAndClamp(sums, rows, columns, stride, bias.empty() ? nullptr : bias.data() + firstColumn, range);
}

void chargeProduct(Call& call, Dim rows, Dim columns, Dim depth) {
    // With few rows, the time goes into fetching the weights.
    constexpr Dim leastRows = 8;
    call.interpreter().spend(static_cast<double>(std::max(rows, leastRows)) * static_cast<double>(columns) *
                             static_cast<double>(depth + 1));
}

void multiplyInTiles(const Call& call, const Product& product, const Finish& finish) {
    const auto multiplyTile = chooseProduct(call);
    const Dim tileColumns = product.rows <= rowsPerTile && product.rows * product.depth > elementsPerChunk ? 128 : 2048;
    call.inParallel(product.rows, rowsPerTile, [&](Dim top, Dim bottom) {
        call.inParallel(product.columns, tileColumns, [&](Dim first, Dim end) {
            Product tile = product;
            tile.left += top * product.leftStride;
            tile.right += first * product.columnStride;
            tile.result += top * product.resultStride + first;
            tile.rows = bottom - top;
            tile.columns = end - first;
            multiplyTile(tile);
            finish.apply(tile.result, tile.rows, tile.columns, tile.resultStride, first);
        });
    });
}

void forEachMatrixProduct(Call& call, std::span<const float> left, std::span<const float> right,
                          const std::function<void(const Product&)>& visit) {
    const Shape& shape = call.resultShape();
    if (sizeOf(shape) == 0)
        return;
    const MatrixProduct transposes = call.dialect().matrixProduct(call.node());
    if (transposes.transposesLeft)
        left = withMatricesTransposed(call, left, call.shape(binary::lhs));
    const Dim depth = call.shape(binary::lhs).end()[transposes.transposesLeft ? -2 : -1];
    Product product{nullptr, nullptr, nullptr, shape.end()[-2], shape.back(), depth, shape.back()};
    if (!transposes.transposesRight) {
        product.columnStride = 1;
        product.depthStride = product.columns;
    }
    const auto batchOf = [](const Shape& whole) { return Shape(whole.begin(), whole.end() - 2); };
    const Shape batch = batchOf(shape);
    const std::array strides{broadcastStrides(batchOf(call.shape(binary::lhs)), batch),
                             broadcastStrides(batchOf(call.shape(binary::rhs)), batch)};
    walk<2>(batch, strides, [&](const auto& at) {
        product.left = left.data() + at[0] * product.rows * depth;
        product.right = right.data() + at[1] * product.columns * depth;
        visit(product);
    });
}

void multiply(Call& call, const Product& product, const Finish& finish) {
    chargeProduct(call, product.rows, product.columns, product.depth);
    multiplyInTiles(call, product, finish);
}

void dense(Call& call, std::span<const float> input, std::span<const float> weights, const Finish& finish, Dim columns,
           std::span<float> result) {
    if (result.empty())
        return;
    const Dim rows = std::ssize(result) / columns;
    multiply(call, {input.data(), weights.data(), result.data(), rows, columns, std::ssize(weights) / columns, columns},
             finish);
}

void addDense(KernelTable& table) {
    table.add(ElementType::Float32, {
                                        {Op::FullyConnected, fullyConnected},
                                        {Op::BatchMatMul, batchMatMul},
                                    });
}

} // namespace gs::kernels
