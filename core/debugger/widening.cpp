#include "core/debugger/widening.h"

#include <algorithm>

namespace gs {
namespace {

/// Bytes become i16 through a Cast, and an Add that takes the zero point out.
bool isPartOfConversion(const Model& model, const Node& node) {
    const NodeId before = node.operands.empty() || !node.operands[0] ? NodeId() : model.producer(node.operands[0]);
    return info(node.op).family == Family::Conversion || (node.op == Op::Add && before && model[before].op == Op::Cast);
}

/// These nodes share the tensors in which a node loses most.
std::vector<NodeId> neighboursOf(const Model& model, const Node& node, LossPlace place) {
    std::vector<NodeId> neighbours;
    if (place == LossPlace::InResult)
        for (const ValueId result : node.results)
            for (const Use& use : model.uses(result))
                neighbours.push_back(use.node);
    if (place == LossPlace::InInput)
        for (const ValueId operand : node.operands)
            if (operand && model.producer(operand))
                neighbours.push_back(model.producer(operand));
    return neighbours;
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
    if (loss.place == LossPlace::Earlier || !quantizing.contains(loss.node) ||
        !canBeWidened(*quantizing[loss.node], type, model))
        return {type};

    Widening widening{type, {quantizing[loss.node]}};
    std::set<NodeId> seen{loss.node};
    std::vector<NodeId> pending{loss.node};
    while (!pending.empty()) {
        const Node& node = model[pending.back()];
        pending.pop_back();
        for (const NodeId next : neighboursOf(model, node, loss.place)) {
            if (!seen.insert(next).second)
                continue;
            const Step* step = quantizing.contains(next) ? quantizing[next] : nullptr;
            if (step && !step->isSkipped && canBeWidened(*step, type, model))
                widening.steps.push_back(step);
            if (step ? info(model[next].op).keepsScale() : isPartOfConversion(model, model[next]))
                pending.push_back(next);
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
