#include "core/diff/distinctions.h"

#include "core/base/words.h"
#include "core/diff/precision.h"
#include "core/diff/summing_up.h"
#include "core/diff/tensors.h"
#include "core/formats/text/text.h"
#include "core/formats/tflite/trailer.h"
#include "core/interpreter/weights.h"
#include "core/ops/attributes.h"
#include "core/ops/op.h"
#include "core/ops/schedule.h"

#include <algorithm>
#include <unordered_set>

namespace gs::diff {
namespace {

using Kind = Distinction::Kind;
using Sort = Finding::Sort;

/// A Change is what has become of a tensor or an option, in words that need its subject before them.
struct Change {
    std::string text;
    Sort sort = Sort::Single;
    std::string topic;
};

using Changes = std::vector<Change>;

std::string labelOf(const Model& model, NodeId id) {
    return titleOf(model[id]) + ' ' + inQuotes(nameOf(model, model[id]));
}

/// Bookkeeping is the metadata that tools write about their own work.
bool isBookkeeping(std::string_view metadata) {
    return metadata == "min_runtime_version" || metadata == "CONVERSION_METADATA" || metadata == "buffer_location" ||
           metadata.starts_with("ONE_");
}

class DistinctionFinder {
public:
    DistinctionFinder(const Model& first, const Model& second, const Matching& matching)
        : _first(first), _second(second), _matching(matching) {
        for (const auto& entry : matching.nodes)
            _kept.insert(entry.second);
    }

    std::vector<Finding> run() {
        std::set<GraphId> keptGraphs;
        for (const GraphId graph : _second.graphs()) {
            if (const auto old = _matching.graphs.find(graph); old != _matching.graphs.end()) {
                keptGraphs.insert(old->second);
                compareGraphs(old->second, graph);
            } else {
                add(Kind::Added, "graph " + inQuotes(_second[graph].name),
                    formatCount(_second.nodesOf(graph).size(), "operator"));
            }
        }
        for (const GraphId graph : _first.graphs())
            if (!keptGraphs.contains(graph))
                add(Kind::Removed, "graph " + inQuotes(_first[graph].name),
                    formatCount(_first.nodesOf(graph).size(), "operator"));
        compareSignatures();
        compareAttachments();
        if (_renamed > 0)
            add(Kind::Note, "names", formatCount(_renamed, "inner tensor") + " renamed");

        return std::move(_found);
    }

private:
    void add(Kind kind, std::string subject, std::string detail, NodeId first = {}, NodeId second = {}) {
        _found.push_back({{kind, std::move(subject), std::move(detail), first, second}});
    }

    void addChange(Kind kind, std::string subject, Change change, NodeId first = {}, NodeId second = {}) {
        _found.push_back(
            {{kind, std::move(subject), std::move(change.text), first, second}, change.sort, std::move(change.topic)});
    }

    static Change arrivalOf(const Node& node) {
        return convertsPrecision(node) ? Change{{}, Sort::Conversion, titleOf(node)} : Change();
    }

    Changes changesOfTensor(ValueId before, ValueId after) const {
        const Value& old = _first[before];
        const Value& now = _second[after];
        const bool isOfPrecision = differInPrecision(old, now) && old.data.has_value() == now.data.has_value() &&
                                   old.isVariable == now.isVariable;
        Changes changes;
        if (isOfPrecision && old.type.element != now.type.element) {
            const std::string scales =
                now.quantization.scale.empty() ? "" : " with " + describeScales(now.quantization);
            changes.push_back(
                {fmt::format("is {}{}, was {}", toString(now.type), scales, toString(old.type)), Sort::Elements,
                 fmt::format("are {}, were {}", info(now.type.element).name, info(old.type.element).name)});
        } else {
            for (std::string& text : tensorChanges(_first, before, _second, after))
                changes.push_back({std::move(text), isOfPrecision ? Sort::Scales : Sort::Single});
        }
        if (isOfPrecision && old.data)
            if (std::optional<std::string> text = changeBeyondRounding(old, now))
                changes.push_back({std::move(*text), Sort::MovedWeights});
        return changes;
    }

    void compareGraphs(GraphId before, GraphId after) {
        comparePorts("input", before, after, &Graph::inputs);
        comparePorts("output", before, after, &Graph::outputs);
        for (const NodeId id : schedule(_first, before))
            if (!_kept.contains(id))
                addChange(Kind::Removed, labelOf(_first, id), arrivalOf(_first[id]), id);
        for (const NodeId id : schedule(_second, after)) {
            if (const auto old = _matching.nodes.find(id); old != _matching.nodes.end())
                compareNodes(old->second, id);
            else
                addChange(Kind::Added, labelOf(_second, id), arrivalOf(_second[id]), {}, id);
        }
        compareOrderOfEffects(before, after);
    }

    void compareOrderOfEffects(GraphId before, GraphId after) {
        std::map<NodeId, std::size_t> oldTurns;
        for (const NodeId id : effectsInOrder(_first, _first.nodesOf(before)))
            oldTurns.emplace(id, oldTurns.size());
        NodeId previous;
        for (const NodeId id : effectsInOrder(_second, _second.nodesOf(after))) {
            const auto old = _matching.nodes.find(id);
            if (old == _matching.nodes.end() || !oldTurns.contains(old->second))
                continue;
            if (previous && oldTurns[old->second] < oldTurns[_matching.nodes.at(previous)])
                add(Kind::Changed, labelOf(_second, id),
                    "runs after " + labelOf(_second, previous) + ", and ran before it", old->second, id);
            previous = id;
        }
    }

    /// This describes how an operand or a port changed, which held the value `before` and now holds `after`.
    Changes sourceChanges(ValueId before, ValueId after) {
        // Where only one model widens its weights as it runs, the weights are compared all the same.
        if (!_matching.values.contains(after) && constantBehind(_first, before) && constantBehind(_second, after)) {
            before = constantBehind(_first, before);
            after = constantBehind(_second, after);
        }
        const auto isStored = [](const Model& model, ValueId id) {
            return model[id].data || (!model.producer(id) && !model.isPort(id));
        };
        if (isStored(_first, before) && isStored(_second, after)) {
            const bool isFirstComparison = _compared.emplace(before, after).second;
            if (!isFirstComparison)
                return {};
            return changesOfTensor(before, after);
        }
        const auto counterpart = _matching.values.find(after);
        const bool isNew = _second.producer(after) && !_matching.nodes.contains(_second.producer(after));
        const bool isGone = _first.producer(before) && !_kept.contains(_first.producer(before));
        // An operator that came or went is named already, and explains the new wiring beside it.
        if (isNew || isGone || (counterpart != _matching.values.end() && counterpart->second == before))
            return {};
        return {{"takes the place of " + inQuotes(_first[before].name)}};
    }

    void comparePorts(const std::string& noun, GraphId before, GraphId after, std::vector<ValueId> Graph::*side) {
        const std::vector<ValueId>& olds = _first[before].*side;
        const std::vector<ValueId>& news = _second[after].*side;
        const bool isInterface = !_second.isCalled(after);
        const Kind kind = isInterface ? Kind::Interface : Kind::Changed;
        const std::string where = after == _second.mainGraph() ? "" : " of " + inQuotes(_second[after].name);
        const auto subject = [&](const Value& port) { return noun + ' ' + inQuotes(port.name) + where; };
        const auto places = pairPorts(_first, olds, _second, news);
        std::vector<bool> isKept(olds.size());
        for (std::size_t index = 0; index < news.size(); ++index) {
            const Value& port = _second[news[index]];
            if (!places[index]) {
                add(kind, subject(port), "is new, " + toString(port.type));
                continue;
            }
            const ValueId old = olds[*places[index]];
            isKept[*places[index]] = true;
            _ports.emplace(old, news[index]);
            _compared.emplace(old, news[index]);
            if (isInterface && port.name != _first[old].name)
                add(kind, subject(port), "was named " + inQuotes(_first[old].name));
            if (*places[index] != index)
                add(kind, subject(port), fmt::format("is number {}, was number {}", index, *places[index]));
            for (Change& change : changesOfTensor(old, news[index]))
                addChange(kind, subject(port), std::move(change));
            if (!sourceChanges(old, news[index]).empty())
                add(Kind::Changed, subject(port), "comes from another operator");
        }
        for (std::size_t index = 0; index < olds.size(); ++index)
            if (!isKept[index])
                add(kind, subject(_first[olds[index]]), "is gone");
    }

    /// The graphs among the attributes of an unknown operator are compared by themselves.
    static Record foreignValuesOf(const Node& node) {
        const Record* given = node.details.get<Record>(foreignAttributes);
        Record values = given ? *given : Record();
        values.changeEachLeaf([](Attribute& leaf) { leaf = leaf.as<GraphId>() ? GraphId() : leaf; });
        return values;
    }

    Changes attributeChanges(const Node& old, const Node& now) const {
        Changes changes;
        Record translated = now.attributes;
        translated.changeEachLeaf([&](Attribute& leaf) {
            if (auto* graph = leaf.as<GraphId>())
                *graph = _matching.graphs.contains(*graph) ? _matching.graphs.at(*graph) : GraphId();
        });
        std::span<const FieldSpec> fields;
        if (const TableSpec* table = info(old.op).options)
            fields = table->fields;
        for (const FieldSpec& field : fields) {
            const auto spellAttribute = [&](const Model& model, const Record& attributes) {
                const std::optional<Attribute> value = valueOf(field, attributes);
                return value ? shortenText(text::toString(model, *value)) : "unset";
            };
            // A Reshape that has the shape as an operand ignores the option.
            const bool isIgnored = old.op == Op::Reshape && old.operands.size() > 1 && now.operands.size() > 1 &&
                                   now.operands[1] && _second[now.operands[1]].type.shape.value_or(Shape{}).size() == 1;
            if (isIgnored || valueOf(field, old.attributes) == valueOf(field, translated))
                continue;
            const std::string text =
                fmt::format("{} is {}, was {}", field.name, spellAttribute(_second, now.attributes),
                            spellAttribute(_first, old.attributes));
            changes.push_back({text, describesPrecision(field) ? Sort::Option : Sort::Single, text});
        }
        const auto options = [](const Node& node) {
            return node.details.get<Bytes>("custom_options") ? node.details.get<Bytes>("custom_options")->view() : "";
        };
        if (options(old) != options(now))
            changes.push_back({"has other custom options"});
        if (foreignValuesOf(old) != foreignValuesOf(now))
            changes.push_back({"has other attributes"});
        return changes;
    }

    /// A Slot is one position among a node's operands, results or intermediates.
    struct Slot {
        std::vector<ValueId> Node::*list;
        std::size_t index;

        ValueId valueIn(const Node& node) const {
            return index < (node.*list).size() ? (node.*list)[index] : ValueId();
        }

        std::string roleIn(const Node& node) const {
            if (list == &Node::operands)
                return parameterName(info(node.op).operands, index);
            return list == &Node::results ? "result" : "intermediate";
        }
    };

    /// At least one of the two values is present.
    Changes slotChanges(Slot slot, ValueId before, ValueId after) {
        const Sort sort = slot.list == &Node::intermediates ? Sort::Intermediates : Sort::Single;
        if (!before)
            return {{"is new", sort, "are new"}};
        if (!after)
            return {{"is gone", sort, "are gone"}};
        if (slot.list == &Node::operands)
            return sourceChanges(before, after);
        if (slot.list == &Node::results) {
            if (_ports.contains({before, after}))
                return {};
            if (_first[before].name != _second[after].name)
                ++_renamed;
        }
        return changesOfTensor(before, after);
    }

    void compareSlot(NodeId before, NodeId after, Slot slot) {
        const ValueId old = slot.valueIn(_first[before]);
        const ValueId now = slot.valueIn(_second[after]);
        if (!old && !now)
            return;
        for (Change& change : slotChanges(slot, old, now)) {
            const Value& value = now ? _second[now] : _first[old];
            change.text = fmt::format("its {} {} {}", slot.roleIn(_first[before]), inQuotes(value.name), change.text);
            addChange(Kind::Changed, labelOf(_second, after), std::move(change), before, after);
        }
    }

    void compareNodes(NodeId before, NodeId after) {
        const Node& old = _first[before];
        const Node& now = _second[after];
        for (Change& change : attributeChanges(old, now))
            addChange(Kind::Changed, labelOf(_second, after), std::move(change), before, after);
        for (std::vector<ValueId> Node::*list : {&Node::operands, &Node::results, &Node::intermediates})
            for (std::size_t index = 0; index < std::max((old.*list).size(), (now.*list).size()); ++index)
                compareSlot(before, after, {list, index});
    }

    /// This pairs items by name, and reports those that are new or gone. `compare` gets those that both models have.
    template <class Item, class Name, class Compare>
    void compareNamed(const std::vector<Item>& olds, const std::vector<Item>& news, Name subjectOf, Compare compare) {
        std::multimap<std::pair<Kind, std::string>, const Item*> left;
        for (const Item& old : olds)
            left.emplace(subjectOf(old), &old);
        for (const Item& now : news) {
            const auto [kind, subject] = subjectOf(now);
            const auto old = left.lower_bound({kind, subject});
            if (old == left.end() || old->first.second != subject) {
                add(kind, subject, "is new");
                continue;
            }
            const std::string change = compare(*old->second, now);
            left.erase(old);
            if (!change.empty())
                add(kind, subject, change);
        }
        for (const auto& entry : left)
            add(entry.first.first, entry.first.second, "is gone");
    }

    void compareSignatures() {
        const auto compare = [&](const Signature& old, const Signature& now) {
            for (const auto& [noun, side] : {std::pair("input", &Signature::inputs), {"output", &Signature::outputs}})
                compareNamed(
                    old.*side, now.*side,
                    [&, name = noun](const Signature::Port& port) {
                        return std::pair(Kind::Interface, fmt::format("{} {} of the signature {}", name,
                                                                      inQuotes(port.name), inQuotes(now.key)));
                    },
                    [&](const Signature::Port& before, const Signature::Port& after) {
                        const bool isSame =
                            _ports.contains({before.value, after.value}) ||
                            (!_first.isCalled(old.graph) && _first[before.value].name == _second[after.value].name);
                        return isSame ? ""
                                      : fmt::format("stands for {}, stood for {}", inQuotes(_second[after.value].name),
                                                    inQuotes(_first[before.value].name));
                    });
            return std::string();
        };
        compareNamed(
            _first.manifest().signatures, _second.manifest().signatures,
            [](const Signature& signature) {
                return std::pair(Kind::Interface, "signature " + inQuotes(signature.key));
            },
            compare);
    }

    void compareAttachments() {
        compareNamed(
            _first.manifest().metadata, _second.manifest().metadata,
            [](const Metadata& entry) {
                return std::pair(isBookkeeping(entry.name.value_or("")) ? Kind::Note : Kind::Changed,
                                 "metadata " + inQuotes(entry.name.value_or("")));
            },
            [](const Metadata& old, const Metadata& now) {
                return std::string(old.data == now.data ? "" : "holds other data");
            });
        // A zip's offsets count from the start of the file.
        const auto attachedFilesOf = [](const Model& model) {
            const Trailer& trailer = model.manifest().trailer;
            return capture([&] { return tflite::movedTrailer(trailer, 0); }).value_or(trailer.data);
        };
        if (attachedFilesOf(_first) != attachedFilesOf(_second))
            add(Kind::Changed, "attached files",
                fmt::format("{} bytes, were {}", attachedFilesOf(_second).size(), attachedFilesOf(_first).size()));
        if (_first.manifest().description != _second.manifest().description)
            add(Kind::Note, "description",
                fmt::format("is {}, was {}", inQuotes(_second.manifest().description),
                            inQuotes(_first.manifest().description)));
    }

    const Model& _first;
    const Model& _second;
    const Matching& _matching;
    std::unordered_set<NodeId> _kept;
    std::set<std::pair<ValueId, ValueId>> _ports;
    /// A weight with many users is named once.
    std::set<std::pair<ValueId, ValueId>> _compared;
    std::size_t _renamed = 0;
    std::vector<Finding> _found;
};

} // namespace

std::string_view toString(Distinction::Kind kind) {
    constexpr std::array names{"interface", "removed", "added", "changed", "note"};
    return names[static_cast<std::size_t>(kind)];
}

std::vector<Distinction> distinctions(const Model& first, const Model& second, const Matching& matching) {
    return sumUp(DistinctionFinder(first, second, matching).run());
}

bool differOnlyInPrecision(const Model& first, const Model& second, const Matching& matching) {
    return std::ranges::none_of(DistinctionFinder(first, second, matching).run(), [](const Finding& finding) {
        const Distinction& one = finding.distinction;
        return (one.first || one.second) && (finding.sort == Sort::Single || finding.sort == Sort::MovedWeights);
    });
}

} // namespace gs::diff
