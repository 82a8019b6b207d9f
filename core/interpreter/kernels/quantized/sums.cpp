#include "core/interpreter/kernels/quantized/sums.h"

#include "core/base/words.h"
#include "core/interpreter/kernels/dense.h"
#include "core/interpreter/kernels/sweep.h"
#include "core/interpreter/weights.h"

namespace gs::kernels::quantized {
namespace {

/// A float holds the sum of this many products exactly.
Dim exactTermsOf(const Centred& input, const Centred& weights) {
    return static_cast<Dim>(0x1p24 / std::max(double{input.bound} * weights.bound, 1.0));
}

GS_VECTORIZED void centreBytes(const std::uint8_t* bytes, Dim count, std::uint8_t signBit, float offset,
                               float* centred) {
    for (Dim index = 0; index < count; ++index)
        centred[index] = static_cast<float>(bytes[index] ^ signBit) - offset;
}

GS_VECTORIZED void addWholeFloats(const float* parts, Dim count, bool isFirst, std::int32_t* sums) {
    const std::uint32_t kept = isFirst ? 0 : ~0U;
    for (Dim index = 0; index < count; ++index)
        sums[index] = static_cast<std::int32_t>((static_cast<std::uint32_t>(sums[index]) & kept) +
                                                static_cast<std::uint32_t>(static_cast<std::int32_t>(parts[index])));
}

/// A Summer works out a layer's sums in tiles of rows, and hands them to the sink.
template <class Sum>
class Summer {
public:
    using Sink = std::function<void(Dim, std::span<Sum>)>;

    Summer(Call& call, const Centred& input, const Centred& weights, const Sink& sink)
        : _call(call), _input(input.numbers), _weights(weights.numbers), _sink(sink),
          _channels(call.resultShape().back()), _exactTerms(exactTermsOf(input, weights)) {}

    void run() {
        if (sizeOf(_call.resultShape()) == 0)
            return;
        switch (info(_call.node().op).twin) {
        case Op::Conv2D: return convolve();
        case Op::DepthwiseConv2D: return convolveDepthwise();
        case Op::TransposeConv: return spreadPixels();
        case Op::BatchMatMul: return multiplyMatrices();
        default:
            return multiplyRows(0, {_input.data(), _weights.data(), nullptr, sizeOf(_call.resultShape()) / _channels,
                                    _channels, std::ssize(_weights) / _channels, _channels});
        }
    }

    /// This puts the product's sums where its result would go, if that were `sums`.
    static void sumProduct(const Call& call, const Product& product, Dim exactTerms, Sum* sums) {
        if constexpr (std::is_same_v<Sum, std::int32_t>) {
            if (exactTerms >= leastUsefulTerms && product.depth > 0)
                return sumInFloats(call, product, exactTerms, sums);
        }
        for (Dim row = 0; row < product.rows; ++row) {
            for (Dim column = 0; column < product.columns; ++column) {
                std::int64_t sum = 0;
                const float* right = product.right + column * product.columnStride;
                for (Dim index = 0; index < product.depth; ++index)
                    sum += static_cast<std::int64_t>(product.left[row * product.leftStride + index]) *
                           static_cast<std::int64_t>(right[index * product.depthStride]);
                sums[row * product.resultStride + column] = static_cast<Sum>(sum);
            }
        }
    }

private:
    static constexpr Dim leastUsefulTerms = 16;

    static void sumInFloats(const Call& call, const Product& product, Dim exactTerms, std::int32_t* sums) {
        const Buffer<float> parts(product.rows * product.columns);
        for (Dim first = 0; first < product.depth; first += exactTerms) {
            Product part = product;
            part.left += first;
            part.right += first * product.depthStride;
            part.depth = std::min(exactTerms, product.depth - first);
            part.result = parts.data();
            part.resultStride = product.columns;
            multiplyInTiles(call, part);
            const Dim rowsAtOnce = product.resultStride == product.columns ? product.rows : 1;
            for (Dim row = 0; row < product.rows; row += rowsAtOnce)
                addWholeFloats(parts.data() + row * product.columns, rowsAtOnce * product.columns, first == 0,
                               sums + row * product.resultStride);
        }
    }

    /// `fill` gets the rows of a tile, and the room for their sums.
    template <class Fill>
    void forEachTile(Dim firstRow, Dim rows, Dim tileRows, Fill fill) const {
        _call.inParallel(rows, tileRows, [&](Dim first, Dim end) {
            const Buffer<Sum> sums((end - first) * _channels);
            fill(first, end, sums.data());
            _sink(firstRow + first, sums.all());
        });
    }

    void charge(Dim rows, Dim depth) const {
        // Wide sums are added up one by one.
        constexpr Dim slowdown = 32;
        chargeProduct(_call, rows, _channels, _exactTerms < leastUsefulTerms ? slowdown * depth : depth);
    }

    void multiplyRows(Dim firstRow, const Product& product) const {
        charge(product.rows, product.depth);
        forEachTile(firstRow, product.rows, rowsPerPatchTile(std::max(product.depth, _channels)),
                    [&](Dim first, Dim end, Sum* sums) {
                        Product tile = product;
                        tile.left += first * product.leftStride;
                        tile.rows = end - first;
                        sumProduct(_call, tile, _exactTerms, sums);
                    });
    }

    void multiplyMatrices() const {
        Dim row = 0;
        forEachMatrixProduct(_call, _input, _weights, [&](const Product& product) {
            multiplyRows(row, product);
            row += product.rows;
        });
    }

    void convolve() const {
        const Shape& filter = _call.shape(conv2d::filter);
        const Sweep sweep = Sweep::ofConvolution(_call);
        const Dim depth = sweep.taps() * filter[3];
        const Dim groups = sweep.image[3] / filter[3];
        const Product product{_input.data(),      _weights.data(), nullptr,  sweep.pixels(),
                              _channels / groups, depth,           _channels};
        if (sweep.isPointwise() && groups == 1)
            return multiplyRows(0, product);

        charge(sweep.pixels(), depth + static_cast<Dim>(workPerElement) * groups * sweep.taps() / _channels);
        forEachTile(
            0, sweep.pixels(), rowsPerPatchTile(std::max(depth, _channels)), [&](Dim first, Dim end, Sum* sums) {
                const Buffer<float> patches((end - first) * depth);
                for (Dim group = 0; group < groups; ++group) {
                    sweep.layOutPatches(_input.data() + group * filter[3], filter[3], first, end, patches.data());
                    Product tile = product;
                    tile.left = patches.data();
                    tile.right += group * product.columns * depth;
                    tile.rows = end - first;
                    sumProduct(_call, tile, _exactTerms, sums + group * product.columns);
                }
            });
    }

    void convolveDepthwise() const {
        const Sweep sweep = Sweep::ofConvolution(_call);
        const auto input = withEachRepeated(_call, _input, _channels / sweep.image[3]);
        charge(sweep.pixels(), static_cast<Dim>(workPerElement / 4) * sweep.taps());
        forEachTile(0, sweep.pixels(), rowsPerChunk(_channels) / 4 + 1, [&](Dim first, Dim end, Sum* sums) {
            const Dim count = (end - first) * _channels;
            if constexpr (std::is_same_v<Sum, std::int32_t>) {
                if (sweep.taps() <= _exactTerms) {
                    const Buffer<float> parts(count);
                    sweep.sumDepthwise(input, _weights, first, end, parts.data());
                    return addWholeFloats(parts.data(), count, true, sums);
                }
            }
            std::fill_n(sums, count, 0);
            for (Dim pixel = first; pixel < end; ++pixel, sums += _channels)
                sweep.forEachTap(sweep.placeOf(pixel), [&](Dim tap, Dim source) {
                    if (source >= 0)
                        addProducts(&input[source * _channels], &_weights[tap * _channels], sums);
                });
        });
    }

    void addProducts(const float* values, const float* weights, Sum* sums) const {
        for (Dim channel = 0; channel < _channels; ++channel)
            sums[channel] = static_cast<Sum>(sums[channel] + static_cast<std::int64_t>(values[channel]) *
                                                                 static_cast<std::int64_t>(weights[channel]));
    }

    void spreadPixels() const {
        const Sweep sweep = Sweep::ofTransposedConvolution(_call);
        const Dim depth = _call.shape(transposeConv::input)[3];
        const Dim sharesPerPixel = _channels * sweep.taps();
        const auto sums = _call.scratch<Sum>(_call.resultShape());
        const auto shares = _call.scratch<Sum>({sweep.pixels(), sharesPerPixel});
        charge(sweep.pixels() * sweep.taps(), depth);
        sumProduct(_call,
                   {_input.data(), _weights.data(), nullptr, sweep.pixels(), sharesPerPixel, depth, sharesPerPixel},
                   _exactTerms, shares.data());
        sweep.spread<Sum>(shares, sweep.taps(), 1, sums);
        _sink(0, sums);
    }

    Call& _call;
    std::span<const float> _input;
    std::span<const float> _weights;
    const Sink& _sink;
    Dim _channels;
    Dim _exactTerms;
};

} // namespace

Centred centre(Call& call, Slot operand) {
    const Tensor& given = call.tensor(operand);
    const Ints& zeroPoints = given.quantization().zeroPoint;
    const bool isNarrow = given.type.element == ElementType::Int4 || given.type.element == ElementType::Int2;
    const Tensor stored = isNarrow ? inWholeBytes(given) : given;
    const std::int64_t zeroPoint = zeroPoints.empty() ? 0 : zeroPoints[0];
    if (std::ranges::count(zeroPoints, zeroPoint) != std::ssize(zeroPoints))
        failUnsupported("Graphstep cannot run {} on weights with several zero points", operatorNameOf(call.node()));

    Centred centred;
    const auto numbers = call.uncleared<float>(stored.shape());
    withStoredType(call, stored.type.element, [&]<class T>(T) {
        using Limits = std::numeric_limits<T>;
        if (!std::in_range<T>(zeroPoint))
            call.reject(stored.type.element);
        centred = {numbers, static_cast<float>(std::max(Limits::max() - zeroPoint, zeroPoint - Limits::min()))};
        if (sizeof(T) > 1)
            return mapElements(call, stored.as<T>(), numbers,
                               [&](T number) { return static_cast<float>(number - zeroPoint); });
        call.inParallel(std::ssize(numbers), 4 * elementsPerChunk, [&](Dim first, Dim end) {
            centreBytes(stored.data.data() + first, end - first, static_cast<std::uint8_t>(Limits::min()),
                        static_cast<float>(zeroPoint - Limits::min()), numbers.data() + first);
        });
    });
    return centred;
}

Floats scalesOfWeights(const Call& call, Slot weights, Dim channels) {
    const Quantization& quantization = call.tensor(weights).quantization();
    Floats scales = quantization.scale;
    if (quantization.more.has("details") || (scales.size() != 1 && std::ssize(scales) != channels) || scales.empty())
        failUnsupported("Graphstep cannot run {} without a scale for {} or for each of its channels",
                        operatorNameOf(call.node()), inQuotes(call.operandValue(weights).name));
    scales.resize(static_cast<std::size_t>(channels), Floats::value_type{scales.front()});
    return scales;
}

void sumLayer(Call& call, const Centred& input, const Centred& weights, const SumSink& sink) {
    if (find(call.node(), attr::weightsFormat).value_or(0) != 0)
        failUnsupported("Graphstep cannot run FULLY_CONNECTED with shuffled weights");
    if (call.actsAs(Op::TransposeConv) && call.element(transposeConv::filter) == ElementType::Int4)
        call.reject(ElementType::Int4);
    if (sink.takeWide)
        Summer<std::int64_t>(call, input, weights, sink.takeWide).run();
    else
        Summer<std::int32_t>(call, input, weights, sink.takeNarrow).run();
}

std::vector<std::int32_t> sumRow(Call& call, const Centred& input, const Centred& weights, Dim columns) {
    std::vector<std::int32_t> sums(static_cast<std::size_t>(columns));
    const Product product{
        input.numbers.data(), weights.numbers.data(), nullptr, 1, columns, std::ssize(input.numbers), columns};
    chargeProduct(call, 1, columns, product.depth);
    Summer<std::int32_t>::sumProduct(call, product, exactTermsOf(input, weights), sums.data());
    return sums;
}

} // namespace gs::kernels::quantized
