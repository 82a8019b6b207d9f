#include "core/base/limits.h"
#include "core/base/words.h"
#include "core/formats/text/speller.h"
#include "core/ops/schedule.h"

#include <algorithm>
#include <unordered_set>

namespace gs::text {
namespace {

/// The labels all differ, although names may be empty or repeat. Any other name is its own label.
std::vector<std::string> distinctLabels(const std::vector<std::string_view>& names, std::string_view standIn) {
    std::set<std::string> taken(names.begin(), names.end());
    std::unordered_set<std::string_view> seen;
    std::vector<std::string> labels;
    for (const std::string_view name : names) {
        std::string label(name);
        const bool isRepeated = !seen.insert(name).second;
        if (name.empty() || isRepeated) {
            label = fmt::format("{}{}", name.empty() ? std::string(standIn) : label + ".", labels.size());
            while (taken.contains(label))
                label += '_';
            taken.insert(label);
        }
        labels.push_back(std::move(label));
    }
    return labels;
}

class Printer {
public:
    Printer(const Model& model, Detail detail)
        : _model(model), _view(model), _detail(detail), _speller(_view, detail) {}

    Pieces run() {
        labelEverything();
        if (_detail == Detail::Exact) {
            announceData();
            write(fmt::format("gsir {}\n\n", version));
        }
        for (const GraphId graph : _model.graphs())
            printGraph(graph);
        printManifest();
        _pieces.push_back(Bytes::from(std::move(_text)));
        return std::move(_pieces);
    }

private:
    void write(std::string text) {
        if (text.size() < limits::mebibyte) {
            _text += text;
            return;
        }
        _pieces.push_back(Bytes::from(std::move(_text)));
        _text.clear();
        _pieces.push_back(Bytes::from(std::move(text)));
    }

    template <class Id>
    void labelAll(const std::vector<Id>& ids, std::string_view standIn) {
        std::vector<std::string_view> names;
        names.reserve(ids.size());
        for (const Id id : ids)
            names.push_back(_model[id].name);
        for (std::size_t index = 0; std::string & label : distinctLabels(names, standIn))
            _speller.label(ids[index++], std::move(label));
    }

    void labelEverything() {
        labelAll(_model.graphs(), "graph");
        for (const GraphId graph : _model.graphs())
            labelAll(orderedValues(_model, graph), "t");
    }

    void announceData() {
        const auto announceLeaf = [&](const Attribute& leaf) {
            if (const auto* bytes = leaf.as<Bytes>())
                _speller.announce(*bytes);
        };
        for (const GraphId graph : _model.graphs()) {
            for (const ValueId id : _model.valuesOf(graph)) {
                _speller.announce(_model[id].data.value_or(Bytes{}));
                _model[id].details.forEachLeaf(announceLeaf);
                _model[id].quantization.more.forEachLeaf(announceLeaf);
            }
            for (const NodeId id : _model.nodesOf(graph))
                for (const Record* record : {&_model[id].attributes, &_model[id].details})
                    record->forEachLeaf(announceLeaf);
        }
        for (const Metadata& entry : _model.manifest().metadata)
            _speller.announce(entry.data);
    }

    /// The result is false if the value was defined before.
    bool noteDefined(ValueId id) {
        const bool isNew = _defined.insert(id).second;
        if (isNew)
            _definitionOrder.push_back(id);
        return isNew;
    }

    std::string declarations(const std::vector<ValueId>& ids) {
        std::string text;
        for (const ValueId id : ids) {
            const bool isNew = noteDefined(id);
            text += (text.empty() ? "" : ", ") + (isNew ? _speller.declaration(id) : _speller.name(id));
        }
        return text;
    }

    void define(const std::vector<ValueId>& ids) {
        for (const ValueId id : ids) {
            if (!id || _model.producer(id))
                continue;
            const bool isNew = noteDefined(id);
            if (isNew)
                write("  " + _speller.definition(id) + "\n");
        }
    }

    void printGraph(GraphId id) {
        const Graph& graph = _model[id];
        _definitionOrder.clear();
        Record details = graph.details;
        if (_speller.name(id) != spellName(graph.name) && _detail == Detail::Exact)
            details.set("name", graph.name);
        if (!_isFirstGraph)
            write("\n");
        _isFirstGraph = false;
        write(fmt::format("graph {}{}(", _speller.name(id), _speller.details(std::move(details))));
        write(declarations(graph.inputs) + ") -> (");
        for (std::size_t index = 0; index < graph.outputs.size(); ++index)
            write((index > 0 ? ", " : "") + _speller.name(graph.outputs[index]));
        write(") {\n");

        for (const NodeId nodeId : schedule(_model, id)) {
            const Node& node = _model[nodeId];
            define(node.operands);
            define(node.intermediates);
            write("  " + declarations(node.results) + (node.results.empty() ? "" : " = "));
            write(_speller.operation(node) + "\n");
        }
        const std::vector<ValueId> values = orderedValues(_model, id);
        define(values);
        if (_detail == Detail::Exact && values != _definitionOrder) {
            write("  order(\n");
            for (const ValueId value : values)
                write("    " + _speller.name(value) + ",\n");
            write("  )\n");
        }
        write("}\n");
    }

    std::string ports(const std::vector<Signature::Port>& side) const {
        std::string text;
        for (const Signature::Port& port : side)
            text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", spellName(port.name), _speller.name(port.value));
        return text;
    }

    std::string metadataContents(const Bytes& data) {
        constexpr std::size_t mostText = 64;
        const auto isText = [](char letter) { return letter == '\0' || (letter >= ' ' && letter <= '~'); };
        if (data.size() > mostText || !std::ranges::all_of(data.view(), isText) || data.view().starts_with('\0'))
            return _speller.data(data);
        return stringLiteral(_detail == Detail::Exact ? data.view() : data.view().substr(0, data.view().find('\0')));
    }

    void printManifest() {
        const Manifest& manifest = _model.manifest();
        bool isFirst = true;
        const auto statement = [&](std::string text) {
            if (isFirst)
                write("\n");
            isFirst = false;
            write(std::move(text) + "\n");
        };
        for (const Signature& signature : manifest.signatures)
            statement(fmt::format("signature {} @{}({}) -> ({}){}", spellName(signature.key),
                                  _speller.name(signature.graph), ports(signature.inputs), ports(signature.outputs),
                                  _speller.details(signature.details)));
        Record details = manifest.details;
        if (!manifest.description.empty())
            details.set("description", manifest.description);
        if (manifest.storesDataOutside)
            details.set("data_outside", true);
        if (!details.empty())
            statement("model" + _speller.details(std::move(details)));
        for (const Metadata& entry : manifest.metadata)
            statement(fmt::format("metadata {}{} {}", entry.name ? spellName(*entry.name) : "_",
                                  entry.structure ? fmt::format(" structure={}", *entry.structure) : "",
                                  metadataContents(entry.data)));
        if (!manifest.trailer.data.empty())
            statement(fmt::format("trailer offset={} {}", static_cast<std::int64_t>(manifest.trailer.offset),
                                  _speller.data(manifest.trailer.data)));
    }

    const Model& _model;
    Overlay _view;
    Detail _detail;
    Speller _speller;
    std::unordered_set<ValueId> _defined;
    std::vector<ValueId> _definitionOrder;
    bool _isFirstGraph = true;
    std::string _text;
    Pieces _pieces;
};

} // namespace

Pieces print(const Model& model, Detail detail) {
    return Printer(model, detail).run();
}

std::string toString(const Overlay& model, const Attribute& attribute) {
    return Speller(model, Detail::Brief).attribute(attribute);
}

} // namespace gs::text
