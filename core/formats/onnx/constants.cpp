#include "core/base/limits.h"
#include "core/base/words.h"
#include "core/formats/onnx/elements.h"
#include "core/formats/onnx/tensors.h"
#include "core/ir/assembly.h"
#include "core/ir/elements.h"

#include <algorithm>

namespace gs::onnx {
namespace {

/// A list of integers holds each element's bits, or a byte of packed ones, in the low end of an entry.
template <class List>
void appendLowBytes(std::string& data, const List& entries, std::size_t width) {
    for (const auto entry : entries)
        data.append(reinterpret_cast<const char*>(&entry), std::min(width, sizeof entry));
}

/// A string tensor stores a count, then count + 1 offsets, then the characters.
std::string packStrings(const google::protobuf::RepeatedPtrField<std::string>& strings) {
    std::string data;
    appendRaw<std::int32_t>(data, strings.size());
    auto offset = static_cast<std::uint32_t>(sizeof(std::int32_t) * (strings.size() + 2));
    appendRaw(data, offset);
    for (const std::string& string : strings) {
        offset += static_cast<std::uint32_t>(string.size());
        appendRaw(data, offset);
    }
    for (const std::string& string : strings)
        data += string;
    return data;
}

void unpackStrings(const Value& constant, proto::TensorProto& tensor) {
    const Bytes& data = *constant.data;
    for (std::size_t index = 0; std::cmp_less(index, sizeOf(*constant.type.shape)); ++index) {
        const auto start = data.load<std::uint32_t>(sizeof(std::int32_t) * (index + 1));
        const auto end = data.load<std::uint32_t>(sizeof(std::int32_t) * (index + 2));
        tensor.add_string_data(std::string(data.view().substr(start, end - start)));
    }
}

std::string takeData(proto::TensorProto& tensor, ElementType element) {
    std::string data = std::move(*tensor.mutable_raw_data());
    const std::size_t width = std::max<std::size_t>(info(element).bits / 8, 1);
    if (element == ElementType::String) {
        data = packStrings(tensor.string_data());
    } else if (data.empty()) {
        appendLowBytes(data, tensor.float_data(), sizeof(float));
        appendLowBytes(data, tensor.double_data(), sizeof(double));
        appendLowBytes(data, tensor.int32_data(), width);
        appendLowBytes(data, tensor.int64_data(), width);
        appendLowBytes(data, tensor.uint64_data(), width);
    }
    tensor.clear_raw_data();
    tensor.clear_string_data();
    tensor.clear_float_data();
    tensor.clear_double_data();
    tensor.clear_int32_data();
    tensor.clear_int64_data();
    tensor.clear_uint64_data();
    return data;
}

Shape shapeWith(const google::protobuf::RepeatedField<std::int64_t>& dimensions, const std::string& name) {
    Shape shape(dimensions.begin(), dimensions.end());
    if (shape.size() > limits::rank || !elementCount(shape))
        fail("tensor {} has the impossible shape {}", inQuotes(name),
             shortenText(fmt::format("[{}]", fmt::join(shape, ","))));
    return shape;
}

/// The result is the place in the dense tensor of each value that is listed.
Ints placesIn(const proto::SparseTensorProto& sparse, const Shape& shape, Dim count) {
    proto::TensorProto listed = sparse.indices();
    const Value indices = takeConstant(listed);
    const Shape space = indices.type.shape->size() == 2 ? shape : Shape{sizeOf(shape)};
    if (indices.type.element != ElementType::Int64 || sizeOf(*indices.type.shape) != count * std::ssize(space))
        fail("the indices of the sparse tensor {} do not fit its values", inQuotes(sparse.values().name()));
    Ints places(static_cast<std::size_t>(count));
    for (std::size_t entry = 0; entry < places.size() * space.size(); ++entry) {
        const auto index = indices.data->load<std::int64_t>(entry * sizeof(std::int64_t));
        const Dim size = space[entry % space.size()];
        if (index < 0 || index >= size)
            fail("the sparse tensor {} has the index {}, outside a dimension of {}", inQuotes(sparse.values().name()),
                 index, size);
        places[entry / space.size()] = places[entry / space.size()] * size + index;
    }
    return places;
}

/// A Constant may spell a number, a text or a list of them without a tensor.
proto::TensorProto spelledTensorIn(const proto::AttributeProto& attribute) {
    proto::TensorProto tensor;
    const std::string& name = attribute.name();
    if (name == "value_float" || name == "value_floats") {
        tensor.set_data_type(proto::TensorProto::FLOAT);
        *tensor.mutable_float_data() = attribute.floats();
        if (name == "value_float")
            tensor.add_float_data(attribute.f());
    } else if (name == "value_int" || name == "value_ints") {
        tensor.set_data_type(proto::TensorProto::INT64);
        *tensor.mutable_int64_data() = attribute.ints();
        if (name == "value_int")
            tensor.add_int64_data(attribute.i());
    } else if (name == "value_string" || name == "value_strings") {
        tensor.set_data_type(proto::TensorProto::STRING);
        *tensor.mutable_string_data() = attribute.strings();
        if (name == "value_string")
            tensor.add_string_data(attribute.s());
    } else {
        fail("its attribute {} is no value", inQuotes(name));
    }
    if (name.ends_with('s'))
        tensor.add_dims(tensor.float_data_size() + tensor.int64_data_size() + tensor.string_data_size());
    return tensor;
}

bool holdsTheSame(const Value& one, const Value& other) {
    return one.type == other.type && one.data == other.data;
}

} // namespace

Value takeConstant(proto::TensorProto& tensor) {
    if (tensor.has_segment())
        fail("tensor {} is stored in segments, which Graphstep does not read", inQuotes(tensor.name()));
    const ElementType element = elementNumbered(tensor.data_type());
    Value constant{.name = tensor.name(),
                   .type = {element, shapeWith(tensor.dims(), tensor.name())},
                   .data = Bytes::from(takeData(tensor, element))};
    if (const auto size = constant.type.byteSize(); size && *size != constant.data->size())
        fail("tensor {} is {}, which needs {}, but it has {}", inQuotes(constant.name), toString(constant.type),
             formatCount(*size, "byte"), constant.data->size());
    orFail(checkValue(constant));
    tensor.clear_dims();
    if (element != ElementType::Unknown)
        tensor.clear_data_type();
    keep(constant.details, rest::tensor, tensor);
    return constant;
}

Value takeConstant(const proto::SparseTensorProto& tensor, std::size_t& room) {
    proto::TensorProto listed = tensor.values();
    const Value values = takeConstant(listed);
    Value constant{.name = values.name, .type = {values.type.element, shapeWith(tensor.dims(), values.name)}};
    if (!holdsNumbers(constant.type.element))
        fail("the sparse tensor {} does not hold plain numbers", inQuotes(constant.name));
    if (*constant.type.byteSize() > room)
        fail("its sparse tensors are past the limit of {} MiB", limits::filledBytes / limits::mebibyte);
    room -= *constant.type.byteSize();

    const std::size_t width = info(constant.type.element).bits / 8;
    std::string data(*constant.type.byteSize(), '\0');
    for (std::size_t entry = 0; const Dim place : placesIn(tensor, *constant.type.shape, sizeOf(*values.type.shape)))
        data.replace(static_cast<std::size_t>(place) * width, width,
                     values.data->view().substr(entry++ * width, width));
    constant.data = Bytes::from(std::move(data));
    keep(constant.details, rest::sparseTensor, tensor);
    return constant;
}

Value takeConstant(proto::NodeProto& node, std::size_t& room) {
    if (node.attribute_size() != 1 || node.output_size() != 1 || node.input_size() != 0)
        fail("it must have one attribute, one result and no operand");
    proto::AttributeProto& attribute = *node.mutable_attribute(0);
    Value constant;
    if (attribute.has_t()) {
        constant = takeConstant(*attribute.mutable_t());
        attribute.clear_t();
    } else if (attribute.has_sparse_tensor()) {
        constant = takeConstant(attribute.sparse_tensor(), room);
        constant.details = {};
    } else {
        proto::TensorProto tensor = spelledTensorIn(attribute);
        constant = takeConstant(tensor);
    }
    constant.name = node.output(0);
    node.clear_output();
    keep(constant.details, rest::constantNode, node);
    return constant;
}

proto::TensorProto tensorMessageOf(const Value& constant) {
    if (constant.isEncoded())
        fail("ONNX cannot hold tensor {}, which is stored sparse or compressed", inQuotes(constant.name));
    auto tensor = restOf<proto::TensorProto>(constant.details, rest::tensor);
    if (constant.type.element != ElementType::Unknown)
        tensor.set_data_type(numberOf(constant.type.element));
    tensor.mutable_dims()->Add(constant.type.shape->begin(), constant.type.shape->end());
    if (constant.type.element == ElementType::String)
        unpackStrings(constant, tensor);
    else
        tensor.set_raw_data(
            std::string(constant.data->view().substr(0, constant.type.byteSize().value_or(std::string::npos))));
    return tensor;
}

std::optional<proto::SparseTensorProto> sparseTensorOf(const Value& constant) {
    if (!hasRest(constant.details, rest::sparseTensor))
        return std::nullopt;
    auto sparse = restOf<proto::SparseTensorProto>(constant.details, rest::sparseTensor);
    std::size_t room = limits::filledBytes;
    return holdsTheSame(takeConstant(sparse, room), constant) ? std::optional(std::move(sparse)) : std::nullopt;
}

proto::NodeProto constantNodeOf(const Value& constant) {
    auto node = restOf<proto::NodeProto>(constant.details, rest::constantNode);
    node.set_op_type("Constant");
    if (node.attribute_size() != 1 || node.attribute(0).name() != "value") {
        proto::NodeProto spelled = node;
        spelled.add_output();
        std::size_t room = limits::filledBytes;
        if (node.attribute_size() == 1 && holdsTheSame(takeConstant(spelled, room), constant))
            return node;
        node.clear_attribute();
        node.add_attribute()->set_name("value");
        node.mutable_attribute(0)->set_type(proto::AttributeProto::TENSOR);
    }
    *node.mutable_attribute(0)->mutable_t() = tensorMessageOf(constant);
    return node;
}

} // namespace gs::onnx
