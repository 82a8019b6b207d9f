#pragma once

#include "core/formats/text/text.h"

#include <unordered_map>

namespace gs::text {

/// The name is put in quotes if it needs them.
std::string spellName(std::string_view name);

/// A Speller writes the parts of the text form: attributes, data, tensors and operators.
class Speller {
public:
    Speller(const Overlay& model, Detail detail) : _model(model), _detail(detail) {}

    // Without a label, a thing goes by its own name.
    void label(ValueId id, std::string label) { _valueLabels[id] = std::move(label); }
    void label(GraphId id, std::string label) { _graphLabels[id] = std::move(label); }
    /// Data that is announced more than once is written only once.
    void announce(const Bytes& data);

    std::string name(ValueId id) const;
    std::string name(GraphId id) const;
    std::string attribute(const Attribute& value);
    /// The result starts with a space, unless it is empty.
    std::string details(Record record);
    std::string data(const Bytes& bytes, const TensorType* type = nullptr);

    /// A declaration looks like "x: f32[1,4]".
    std::string declaration(ValueId id);
    /// A definition looks like "w = const f32[2] [1, 2]".
    std::string definition(ValueId id);
    /// An operation looks like "ADD(x, w) fused_activation_function=RELU".
    std::string operation(const Node& node);

private:
    std::string fields(const Record& record);
    std::string typeOf(ValueId id);
    std::string hex(const Bytes& bytes) const;
    std::optional<std::string> elements(const Bytes& bytes, const TensorType& type) const;

    struct Sharing {
        int uses = 0;
        int label = 0;
    };

    const Overlay& _model;
    Detail _detail;
    std::unordered_map<ValueId, std::string> _valueLabels;
    std::unordered_map<GraphId, std::string> _graphLabels;
    std::map<Bytes::Identity, Sharing> _sharing;
    int _sharedCount = 0;
};

} // namespace gs::text
