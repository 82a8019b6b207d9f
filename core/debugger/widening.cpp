#include "core/debugger/widening.h"

#include <algorithm>

namespace gs {
namespace {

/// Bytes become i16 through a Cast, and an Add that takes the zero point out.
bool isPartOfConversion(const Model& model, const Node& node) {
    const NodeId before = node.operands.empty() || !node.operands[0] ? NodeId() : model.producer(node.operands[0]);
    return info(node.op).family == Family::Conversion || (node.op == Op::Add && before && model[before].op == Op::Cast);
}

} // namespace

bool canBeWidened(const Step& step, WiderType type, const Model& model) {
    if (step.isEdit() || !step.rule()->wider || !model.find(step.root))
        return false;
    if (type == WiderType::Float)
        return !step.isSkipped;
    const Node& node = model[step.root];
    const bool hasShorts = !node.results.empty() && model[node.results[0]].type.element == ElementType::Int16;
    return step.rule()->wider->takes(node.op) &&
           (step.isSkipped || (!hasShorts && step.name() != step.rule()->wider->rule));
}

Widening Widening::of(const TensorLoss& loss, WiderType type, std::span<const Step* const> steps, const Model& model) {
    std::map<NodeId, const Step*> quantizing;
    for (const Step* step : steps)
        if (!step->isEdit() && step->rule()->wider)
            quantizing[step->root] = step;
    if (loss.onlyAmplifies() || !quantizing.contains(loss.node) || !canBeWidened(*quantizing[loss.node], type, model))
        return {type};

    Widening widening{type, {quantizing[loss.node]}};
    std::set<NodeId> seen{loss.node};
    for (std::vector<NodeId> pending(loss.isLostInResult ? 1 : 0, loss.node); !pending.empty();) {
        const Node& node = model[pending.back()];
        pending.pop_back();
        for (const ValueId result : node.results) {
            for (const Use& use : model.uses(result)) {
                if (!seen.insert(use.node).second)
                    continue;
                const Step* step = quantizing.contains(use.node) ? quantizing[use.node] : nullptr;
                if (step && !step->isSkipped && canBeWidened(*step, type, model))
                    widening.steps.push_back(step);
                if (step ? info(model[use.node].op).keepsScale() : isPartOfConversion(model, model[use.node]))
                    pending.push_back(use.node);
            }
        }
    }
    std::ranges::sort(widening.steps, {}, &Step::number);
    return widening;
}

std::string Widening::flags() const {
    std::vector<std::string> words;
    for (const Step* step : steps)
        words.push_back(type == WiderType::Float
                            ? std::to_string(toCount(step->number))
                            : fmt::format("--apply {}={}", toCount(step->number), step->rule()->wider->rule));
    return type == WiderType::Float ? fmt::format("--skip {}", fmt::join(words, ","))
                                    : fmt::format("{}", fmt::join(words, " "));
}

} // namespace gs
