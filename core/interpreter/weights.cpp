#include "core/interpreter/weights.h"

#include "core/interpreter/interpreter.h"
#include "core/ir/assembly.h"
#include "core/ops/op.h"

#include <algorithm>
#include <cmath>

namespace gs {
namespace {

Tensor densifyConstant(Value sparse) {
    const GraphId graph = sparse.graph = GraphId(0);
    sparse.quantization = {};
    const Value dense{.graph = graph, .type = sparse.type};
    const Node densify{.graph = graph, .op = Op::Densify, .operands = {ValueId(0)}, .results = {ValueId(1)}};
    return evaluate(orFail(assemble({{Graph{.outputs = {ValueId(1)}}}, {densify}, {sparse, dense}})), NodeId(0))[0];
}

bool appliesTo(const Quantization& quantization, const Tensor& tensor) {
    const auto axis = static_cast<std::size_t>(quantization.axis);
    return !isFloat(tensor.type.element) &&
           (quantization.scale.size() == 1 ||
            (axis < tensor.shape().size() && tensor.shape()[axis] == std::ssize(quantization.scale)));
}

} // namespace

std::size_t Weights::channelOf(std::size_t index) const {
    const std::size_t channels = quantization.scale.size();
    for (auto axis = static_cast<std::size_t>(quantization.axis) + 1; channels > 1 && axis < stored.shape().size();
         ++axis)
        index /= static_cast<std::size_t>(stored.shape()[axis]);
    return index % channels;
}

double Weights::realAt(std::size_t index) const {
    const double number = toDouble(storedAt(index));
    if (quantization.scale.empty())
        return number;
    const std::size_t channel = channelOf(index);
    const Ints& zeroPoints = quantization.zeroPoint;
    return quantization.scale[channel] *
           (number - static_cast<double>(zeroPoints.empty() ? 0 : zeroPoints[channel % zeroPoints.size()]));
}

Floats Weights::reals() const {
    Floats all(stored.count());
    for (std::size_t index = 0; index < all.size(); ++index)
        all[index] = static_cast<float>(realAt(index));
    return all;
}

Tensor inWholeBytes(const Tensor& narrow) {
    if (holdsNumbers(narrow.type.element))
        return narrow;
    const bool isSigned = narrow.type.element != ElementType::UInt4;
    const int signBit = isSigned ? 1 << (info(narrow.type.element).bits - 1) : 0;
    std::vector<std::int8_t> elements = narrow.data.elements<std::int8_t>(narrow.count());
    for (std::int8_t& element : elements)
        element = static_cast<std::int8_t>((element ^ signBit) - signBit);
    return {{isSigned ? ElementType::Int8 : ElementType::UInt8, narrow.shape()}, Bytes::from(std::move(elements))};
}

Result<Weights> weightsOf(const Value& constant) {
    return capture([&] {
        const ElementType element = constant.type.element;
        const bool isNarrow =
            element == ElementType::Int2 || element == ElementType::Int4 || element == ElementType::UInt4;
        if (!holdsNumbers(element) && !isNarrow)
            failUnsupported("its elements are not plain numbers");
        if (!constant.type.byteSize())
            failUnsupported("its shape is not fixed");
        if (constant.isEncoded() && !constant.details.has("sparsity"))
            failUnsupported("it is compressed, or in another file");
        Weights weights{constant.isEncoded() ? densifyConstant(constant) : tensorOf(constant)};
        if (isNarrow)
            weights.stored = inWholeBytes(weights.stored);
        if (appliesTo(constant.quantization, weights.stored))
            weights.quantization = constant.quantization;
        return weights;
    });
}

bool convertsPrecision(const Node& node) {
    return (node.op == Op::Quantize || node.op == Op::Dequantize) && !node.operands.empty() && node.operands[0] &&
           node.results.size() == 1;
}

ValueId constantBehind(const Model& model, ValueId value) {
    if (const NodeId maker = value ? model.producer(value) : NodeId(); maker && convertsPrecision(model[maker]))
        value = model[maker].operands[0];
    return value && model[value].data ? value : ValueId();
}

std::optional<Weights> realWeightsBehind(const Model& model, ValueId value) {
    const ValueId constant = constantBehind(model, value);
    if (!constant || (!isFloat(model[constant].type.element) && model[constant].quantization.scale.empty()))
        return std::nullopt;
    Result<Weights> weights = weightsOf(model[constant]);
    return weights ? std::optional(std::move(*weights)) : std::nullopt;
}

Statistics statisticsOf(const Weights& weights) {
    Statistics all;
    const auto forEachFinite = [&, count = weights.stored.count()](auto visit) {
        for (std::size_t index = 0; index < count; ++index)
            if (const double number = weights.realAt(index); std::isfinite(number))
                visit(number);
    };
    double sum = 0;
    forEachFinite([&](double number) {
        all.least = all.count == 0 ? number : std::min(all.least, number);
        all.most = all.count == 0 ? number : std::max(all.most, number);
        all.zeros += number == 0 ? 1 : 0;
        ++all.count;
        sum += number;
    });
    all.notFinite = weights.stored.count() - all.count;
    if (all.count == 0)
        return all;
    all.mean = sum / static_cast<double>(all.count);
    double squares = 0;
    forEachFinite([&](double number) {
        squares += (number - all.mean) * (number - all.mean);
        // In halves, since the range of two doubles can overflow.
        const double part = all.most > all.least ? (number / 2 - all.least / 2) / (all.most / 2 - all.least / 2) : 0;
        ++all.histogram[static_cast<std::size_t>(std::fmin(part * all.histogram.size(), all.histogram.size() - 1))];
    });
    all.deviation = std::sqrt(squares / static_cast<double>(all.count));
    return all;
}

} // namespace gs
