#include "core/base/words.h"
#include "core/formats/onnx/elements.h"
#include "core/formats/onnx/tensors.h"

#include <algorithm>

namespace gs::onnx {
namespace {

/// A dimension that stays dynamic keeps its name.
void declareShape(proto::TensorShapeProto& declared, const Shape& shape) {
    if (declared.dim_size() != std::ssize(shape))
        declared.clear_dim();
    for (int axis = 0; axis < std::ssize(shape); ++axis) {
        proto::TensorShapeProto::Dimension& dimension =
            axis < declared.dim_size() ? *declared.mutable_dim(axis) : *declared.add_dim();
        if (shape[axis] != dynamicDim)
            dimension.set_dim_value(shape[axis]);
        else
            dimension.clear_dim_value();
    }
}

void declareType(proto::ValueInfoProto& declaration, const TensorType& type) {
    if (type.element == ElementType::Unknown || type.element == ElementType::Variant)
        return;
    proto::TypeProto::Tensor& tensor = *declaration.mutable_type()->mutable_tensor_type();
    tensor.set_elem_type(numberOf(type.element));
    if (type.shape)
        declareShape(*tensor.mutable_shape(), *type.shape);
    else
        tensor.clear_shape();
}

} // namespace

TensorType typeIn(const proto::ValueInfoProto& declaration) {
    const proto::TypeProto& type = declaration.type();
    if (!type.has_tensor_type())
        return {type.value_case() == proto::TypeProto::VALUE_NOT_SET ? ElementType::Unknown : ElementType::Variant,
                std::nullopt};
    TensorType declared{elementNumbered(type.tensor_type().elem_type()), std::nullopt};
    if (!type.tensor_type().has_shape())
        return declared;
    declared.shape.emplace();
    for (const proto::TensorShapeProto::Dimension& dimension : type.tensor_type().shape().dim())
        declared.shape->push_back(dimension.has_dim_value() ? std::max(dimension.dim_value(), dynamicDim) : dynamicDim);
    return declared;
}

void takeDeclaration(Value& value, proto::ValueInfoProto declaration, std::string_view key) {
    if (!value.data && value.type.element == ElementType::Unknown)
        value.type = typeIn(declaration);
    const auto& dimensions = declaration.type().tensor_type().shape().dim();
    if (std::ranges::any_of(dimensions, &proto::TensorShapeProto::Dimension::has_dim_param)) {
        List names;
        std::ranges::transform(dimensions, std::back_inserter(names), &proto::TensorShapeProto::Dimension::dim_param);
        asRead::set(value.details, asRead::dimensionNamesKey, std::move(names));
    }
    declaration.clear_name();
    keep(value.details, key, declaration, IfEmpty::Keep);
}

void settleDeclarations(Value& value) {
    proto::ValueInfoProto plain;
    declareType(plain, value.type);
    for (const std::string_view key : {rest::input, rest::output, rest::info}) {
        const Bytes* kept = asRead::get<Bytes>(value.details, key);
        if (kept && kept->view() == plain.SerializeAsString())
            asRead::set(value.details, key, true);
        else if (kept)
            asRead::set(value.details, rest::type, toString(value.type));
    }
}

proto::ValueInfoProto declarationOf(const Value& value, std::string_view key) {
    auto declaration = restOf<proto::ValueInfoProto>(value.details, key);
    const std::string* typeAsRead = asRead::get<std::string>(value.details, rest::type);
    if (!hasRest(value.details, key) || !typeAsRead || *typeAsRead != toString(value.type))
        declareType(declaration, value.type);
    return declaration;
}

} // namespace gs::onnx
