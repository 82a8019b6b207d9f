#include "core/rewrite/wide_readers.h"

#include "core/rewrite/patch_overlay.h"

#include <algorithm>

namespace gs {
namespace {

constexpr std::size_t mostOperandsOneByOne = 256;

const Node* findWideReader(const Model& model, const Rewrite& rewrite) {
    for (const NodeId id : rewrite.footprint.bystanders)
        if (model[id].operands.size() > mostOperandsOneByOne)
            return &model[id];
    return nullptr;
}

/// A Gathering collects forwardings that do not depend on each other.
class Gathering {
public:
    Gathering(const Model& model, GraphId graph) : _model(model), _overlay(model, graph) {}

    void add(NodeId node, const Forwarding& forwarding) {
        const auto clashes = [&](const auto& entry) {
            return _sources.contains(entry.first) || _replacements.contains(entry.second);
        };
        if (std::ranges::any_of(forwarding.replacements, clashes))
            return;
        for (const auto& [old, replacement] : forwarding.replacements) {
            _replacements[old] = replacement;
            _sources.insert(replacement);
        }
        _overlay.footprint().relied.insert(forwarding.relied.begin(), forwarding.relied.end());
        _roles.insert(forwarding.roles.begin(), forwarding.roles.end());
        _roles.emplace(node, "match");
        _overlay.change(node, nullptr);
    }

    Rewrite finish() && {
        std::set<NodeId> readers;
        for (const auto& entry : _replacements)
            for (const Use& use : _model.uses(entry.first))
                if (_overlay.view().find(use.node))
                    readers.insert(use.node);
        for (const NodeId id : readers) {
            Node reader = _model[id];
            for (ValueId& operand : reader.operands)
                if (const auto replaced = _replacements.find(operand); replaced != _replacements.end())
                    operand = replaced->second;
            _overlay.footprint().bystanders.insert(id);
            _overlay.change(id, share(std::move(reader)));
        }
        Patch patch = _overlay.take();
        return {std::move(patch), std::move(_overlay.footprint()), std::nullopt, std::move(_roles)};
    }

private:
    const Model& _model;
    PatchOverlay _overlay;
    std::map<ValueId, ValueId> _replacements;
    std::set<ValueId> _sources;
    Roles _roles;
};

} // namespace

Rewrite withSiblings(const Rule& rule, const Model& model, NodeId root, Rewrite rewrite, const RuleSettings& settings,
                     const std::function<bool(NodeId)>& mayJoin) {
    const Node* reader = findWideReader(model, rewrite);
    const std::optional<Forwarding> own = reader ? askForForwarding(rule, model, root, settings) : std::nullopt;
    if (!own)
        return rewrite;

    Gathering gathering(model, reader->graph);
    gathering.add(root, *own);
    std::set<NodeId> asked{root};
    for (const ValueId operand : reader->operands) {
        const NodeId sibling = operand ? model.producer(operand) : NodeId();
        if (!sibling || !asked.insert(sibling).second || !mayJoin(sibling))
            continue;
        if (const std::optional<Forwarding> forwarding = askForForwarding(rule, model, sibling, settings))
            gathering.add(sibling, *forwarding);
    }
    return std::move(gathering).finish();
}

} // namespace gs
