#include "core/formats/tflite/tensor.h"

#include <algorithm>
#include <utility>

namespace gs::tflite {
namespace {

/// How a file spells a shape. Writers differ, so a spelling other than ours is kept in the value's details.
struct ShapeFields {
    Ints shape;
    Ints signature;
    bool hasRank = false;

    static ShapeFields of(const std::optional<Shape>& shape) {
        if (!shape)
            return {};
        ShapeFields fields{*shape, isStatic(*shape) ? Ints{} : *shape, true};
        std::ranges::replace(fields.shape, dynamicDim, 1);
        return fields;
    }

    void takeFrom(Record& record) {
        shape = record.take<Ints>("shape").value_or(shape);
        signature = record.take<Ints>("shape_signature").value_or(signature);
        hasRank = record.take<bool>("has_rank").value_or(hasRank);
    }

    void storeIn(Record& record, const ShapeFields& unless) const {
        if (shape != unless.shape)
            record.set("shape", shape);
        if (signature != unless.signature)
            record.set("shape_signature", signature);
        if (hasRank != unless.hasRank)
            record.set("has_rank", hasRank);
    }

    std::optional<Shape> toShape(bool isConstant) const {
        if (isConstant || (signature.empty() && (hasRank || !shape.empty())))
            return shape;
        if (signature.empty() || signature.size() != shape.size())
            return std::nullopt;
        Shape agreed = shape;
        for (std::size_t axis = 0; axis < shape.size(); ++axis)
            agreed[axis] = shape[axis] == signature[axis] ? shape[axis] : dynamicDim;
        return agreed;
    }
};

Quantization liftQuantization(Record table) {
    for (const char* name : {"min", "max", "scale"})
        table.take<Ints>(name); // An empty vector.
    Quantization quantization;
    quantization.scale = table.take<Floats>("scale").value_or(Floats{});
    quantization.zeroPoint = table.take<Ints>("zero_point").value_or(Ints{});
    quantization.axis = table.take<std::int64_t>("quantized_dimension").value_or(0);
    quantization.more = std::move(table);
    return quantization;
}

Record lowerQuantization(const Quantization& quantization) {
    Record table = quantization.more;
    if (!quantization.scale.empty())
        table.set("scale", quantization.scale);
    if (!quantization.zeroPoint.empty())
        table.set("zero_point", quantization.zeroPoint);
    table.set("quantized_dimension", quantization.axis);
    return table;
}

} // namespace

Value liftTensor(Record tensor, bool isConstant) {
    Value value;
    const auto name = tensor.take<std::string>("name");
    value.name = name.value_or("");
    if (name && name->empty())
        tensor.set("has_name", true);
    if (const auto symbol = tensor.take<Symbol>("type"))
        value.type.element = *elementWithSymbol(symbol->name);
    else if (tensor.has("type"))
        value.type.element = ElementType::Unknown;
    ShapeFields fields;
    fields.takeFrom(tensor);
    value.type.shape = fields.toShape(isConstant);
    fields.storeIn(tensor, ShapeFields::of(value.type.shape));
    value.quantization = liftQuantization(tensor.take<Record>("quantization").value_or(Record{}));
    value.isVariable = tensor.take<bool>("is_variable").has_value();
    value.details = std::move(tensor);
    return value;
}

Record lowerTensor(const Value& value) {
    Record tensor = value.details;
    tensor.erase(asReadDetail);
    if (tensor.take<bool>("has_name") || !value.name.empty())
        tensor.set("name", value.name);
    if (value.type.element != ElementType::Unknown || !tensor.get<std::int64_t>("type"))
        tensor.set("type", Symbol{std::string(info(value.type.element).symbol)});

    ShapeFields fields = ShapeFields::of(value.type.shape);
    if (!value.details.empty()) {
        fields.takeFrom(tensor);
        if (fields.toShape(value.data.has_value()) != value.type.shape)
            fields = ShapeFields::of(value.type.shape);
    }
    // Some runtimes read a scalar's shape without checking that it is there.
    tensor.set("shape", std::exchange(fields.shape, {}));
    fields.storeIn(tensor, {});

    tensor.erase("quantization");
    if (!value.quantization.empty())
        tensor.set("quantization", lowerQuantization(value.quantization));
    tensor.erase("is_variable");
    if (value.isVariable)
        tensor.set("is_variable", true);
    return tensor;
}

Shape storedShapeOf(const Value& value) {
    return *lowerTensor(value).get<Ints>("shape");
}

void storeShape(Value& value, const Shape& shape) {
    if (!value.type.shape)
        value.type.shape = Shape(shape.size(), dynamicDim);
    ShapeFields fields = ShapeFields::of(value.type.shape);
    fields.shape = shape;
    Record details = value.details;
    ShapeFields().takeFrom(details);
    fields.storeIn(details, ShapeFields::of(value.type.shape));
    value.details = std::move(details);
}

} // namespace gs::tflite
