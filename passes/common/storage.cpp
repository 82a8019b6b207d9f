#include "passes/common/storage.h"

#include "core/interpreter/weights.h"

#include <cmath>

namespace gs::passes {

std::optional<Storage> Storage::of(const Value& value) {
    if (value.type.element == ElementType::Float32)
        return Storage();
    const std::optional<Grid> grid = Grid::of(value);
    return grid ? std::optional(Storage{value.type.element, grid->scale, grid->zeroPoint}) : std::nullopt;
}

Storage Storage::covering(ElementType element, Interval range) {
    // Products of two such scales are still normal floats.
    constexpr float finestScale = 1e-18F;
    range = range.joinedWith({});
    if (range == Interval{})
        range.most = 1;
    if (element == ElementType::Int16)
        return {element, std::max({-range.least / 32768, range.most / 32767, finestScale})};

    const float scale = std::max((range.most - range.least) / 255, finestScale);
    return Storage{ElementType::Int8, scale, -128 + std::lround(-range.least / scale)}.shiftedTo(element);
}

Quantization Storage::quantization() const {
    return isFloat() ? Quantization() : Quantization{{scale}, {zeroPoint}};
}

Value Storage::store(const Shape& shape, Floats reals) const {
    Value constant = declare(shape);
    constant.data = convertFor(constant, {{ElementType::Float32, shape}, Bytes::from(std::move(reals))}).tensor.data;
    return constant;
}

Interval Storage::range() const {
    const Grid grid = Grid::of(element, quantization()).value();
    return {grid.leastReal(), grid.mostReal()};
}

Storage Storage::shiftedTo(ElementType byte) const {
    const std::int64_t shift = byte == ElementType::UInt8 ? 128 : -128;
    return {byte, scale, byte == element ? zeroPoint : zeroPoint + shift};
}

ValueRef addStored(Builder& builder, const Draft& draft, const std::string& name, const Storage& storage) {
    const Value declared = storage.declare(std::nullopt);
    return builder.addMany(draft, {name}, {&declared, 1})[0];
}

/// By default, these two take three scales that are powers of two for a request to shift, which fails for most.
Draft integerSum(Op op, ValueRef left, ValueRef right) {
    return Draft(op, {left, right}).set(attr::powerOfTwoScales, false);
}

std::optional<Floats> realNumbersOf(const Model& model, ValueId value) {
    if (const Value& own = model[value]; own.isPlainConstant() && own.type.element == ElementType::Float32)
        return own.data->elements<float>(own.data->size() / sizeof(float));
    const std::optional<Weights> weights = realWeightsBehind(model, value);
    if (!weights || (!isFloat(weights->stored.type.element) && weights->quantization.scale.empty()))
        return std::nullopt;
    return weights->reals();
}

} // namespace gs::passes
