#include "core/base/words.h"
#include "core/edit/editor.h"
#include "core/interpreter/weights.h"
#include "core/ir/assembly.h"
#include "core/ops/attributes.h"

#include <algorithm>
#include <cmath>

namespace gs::edit {
namespace {

Result<Edit> changeTensor(const Model& model, ValueId id, EditKind kind, const std::function<void(Value&)>& alter) {
    return make(model, model[id].graph, kind, model[id].name, [&](Editor& editor) {
        Value value = model[id];
        alter(value);
        orFail(checkValue(value));
        editor.declare(id);
        editor.change(id, [&](Value& declared) { declared = value; });
    });
}

void storePlainly(Value& constant, const TensorType& type, const Bytes& data) {
    if (constant.details.has("external_buffer") || constant.details.has("lookup_table"))
        fail("it is compressed, or in another file");
    if (isFloat(type.element))
        constant.quantization = {};
    constant.type = type;
    constant.data = data;
    constant.details = {};
}

void expectScalesToFit(const Value& value) {
    const Quantization& quantization = value.quantization;
    const Shape shape = value.type.shape.value_or(Shape{});
    const auto axis = static_cast<std::size_t>(quantization.axis);
    if (quantization.scale.size() > 1 && (axis >= shape.size() || shape[axis] != std::ssize(quantization.scale)))
        fail("{} scales along axis {} do not fit the shape {}", quantization.scale.size(), quantization.axis,
             toString(shape));
}

Bytes convertElements(const Value& constant, ElementType element) {
    const Weights weights = orFail(weightsOf(constant));
    std::string data;
    for (std::size_t index = 0; index < weights.stored.count(); ++index) {
        Number number = isFloat(element) ? weights.realAt(index) : weights.storedAt(index);
        if (const double real = toDouble(number);
            !isFloat(element) && real == std::round(real) && std::abs(real) < 0x1p53)
            number = static_cast<std::int64_t>(real);
        if (!appendNumber(data, element, number))
            fail("{} cannot hold its value {}", info(element).name, toDouble(number));
    }
    return Bytes::from(std::move(data));
}

Result<Edit> reshapeInput(const Model& model, ValueId input, const Shape& shape) {
    GS_TRY(edits, setInputShapes(model, model[input].graph, {{input, shape}}));
    if (edits.size() == 1)
        return std::move(edits.front());
    std::vector<const Patch*> patches(edits.size());
    std::ranges::transform(edits, patches.begin(), [](const Edit& edit) { return &edit.patch; });
    return Edit{EditKind::Retype, model[input].graph, model[input].name, composePatches(patches)};
}

} // namespace

Result<Edit> setAttribute(const Model& model, NodeId id, std::string_view name, const Attribute& value) {
    return make(model, model[id].graph, EditKind::SetAttribute, fmt::format("{} of {}", name, nameOf(model, model[id])),
                [&](Editor& editor) {
                    editor.change(id, [&](Node& node) {
                        if (name == customOptions && !value.as<Bytes>())
                            fail(R"(custom options are bytes, such as x"00ff")");
                        if (name == customOptions)
                            return node.details.set(name, value);
                        orFail(gs::setAttribute(node, name, value));
                        // A file may have had no options table, or another operator's.
                        if (node.attributes != model[id].attributes)
                            for (const char* spelling : {"builtin_options_type", "builtin_options",
                                                         "builtin_options_2_type", "builtin_options_2"})
                                node.details.erase(spelling);
                    });
                });
}

Result<Edit> rename(const Model& model, ValueId tensor, const std::string& name) {
    const GraphId graph = model[tensor].graph;
    return make(model, graph, EditKind::Rename, name, [&](Editor& editor) {
        if (name.empty() || name.find('\0') != std::string::npos)
            fail("a name cannot be empty, or hold a zero byte");
        if (std::ranges::any_of(model.valuesOf(graph),
                                [&](ValueId id) { return id != tensor && model[id].name == name; }))
            fail("another tensor is named {} already", inQuotes(name));
        editor.change(tensor, [&](Value& value) { value.name = name; });
        Manifest manifest = model.manifest();
        for (Signature& signature : manifest.signatures) {
            for (auto* entries : {&signature.inputs, &signature.outputs}) {
                const auto own = std::ranges::find(*entries, tensor, &Signature::Port::value);
                const auto namesake = std::ranges::find(*entries, name, &Signature::Port::name);
                if (own == entries->end() || (namesake != entries->end() && namesake->value == tensor))
                    continue;
                if (namesake != entries->end())
                    fail("the signature {} has another entry named {}", inQuotes(signature.key), inQuotes(name));
                own->name = name;
            }
        }
        editor.change(std::move(manifest));
    });
}

Result<Edit> setType(const Model& model, ValueId tensor, const TensorType& type) {
    const Value& old = model[tensor];
    const bool isInput = has(model[old.graph].inputs, tensor) && !model.isCalled(old.graph) && !old.data;
    if (isInput && type.shape && type != old.type && type.element == old.type.element)
        return reshapeInput(model, tensor, *type.shape);
    return changeTensor(model, tensor, EditKind::Retype, [&](Value& value) {
        if (value.data && value.type != type) {
            if (!type.shape || elementCount(*type.shape) != elementCount(*value.type.shape))
                fail("the constant has {}. To change their number, give it other values",
                     formatCount(*elementCount(*value.type.shape), "element"));
            storePlainly(value, type,
                         type.element == value.type.element && !value.isEncoded()
                             ? *value.data
                             : convertElements(value, type.element));
        }
        if (isFloat(type.element) && type.element != value.type.element)
            value.quantization = {};
        value.type = type;
        expectScalesToFit(value);
    });
}

Result<Edit> setQuantization(const Model& model, ValueId tensor, Quantization quantization) {
    return changeTensor(model, tensor, EditKind::Requantize, [&](Value& value) {
        if (!std::ranges::all_of(quantization.scale, [](float scale) { return scale > 0 && std::isfinite(scale); }))
            fail("a scale is a number above 0");
        Ints& zeroPoints = quantization.zeroPoint;
        zeroPoints.resize(quantization.scale.size(), zeroPoints.empty() ? 0 : zeroPoints.back());
        for (std::string ignored; const std::int64_t zeroPoint : zeroPoints)
            if (holdsNumbers(value.type.element) && !appendNumber(ignored, value.type.element, zeroPoint))
                fail("{} cannot hold the zero point {}", info(value.type.element).name, zeroPoint);
        value.quantization = quantization;
        expectScalesToFit(value);
    });
}

Result<Edit> setValues(const Model& model, ValueId constant, const TensorType& type, const Bytes& data) {
    return changeTensor(model, constant, EditKind::SetValues, [&](Value& value) {
        if (!value.data)
            fail("{} is no constant", inQuotes(value.name));
        if (type.element != value.type.element)
            fail("the constant is {}, and these values are {}", info(value.type.element).name, info(type.element).name);
        storePlainly(value, type, data);
        expectScalesToFit(value);
    });
}

} // namespace gs::edit
