#include "passes/fit/fitting.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// A Reshape that breaks a limit may yet cancel against its neighbour.
OrMiss<void> helps(const Rewrite& rewrite, NodeRef root, const Model& model, const Target& target,
                   Leftovers leftovers) {
    const std::optional<Refusal> before = target.refusalOf(model, model[root.id()]);
    const auto isFloat32 = [&](ValueId id) { return id && model[id].type.element == ElementType::Float32; };
    const bool readsFloats = std::ranges::any_of(model[root.id()].operands, isFloat32);
    const Overlay after(model, rewrite.patch, Side::After);
    for (const Node* made : rewrite.madeNodes()) {
        const std::optional<Refusal> refusal = target.refusalOf(after, *made);
        // Quantizing comes later, and needs operators that the target has.
        if (refusal && refusal->kind == Refusal::Kind::ElementType && !target.computesIn(ElementType::Float32) &&
            readsFloats)
            continue;
        const bool isAsBefore = refusal && before && refusal->reason == before->reason;
        const bool mustGo = isAsBefore || leftovers == Leftovers::None;
        if (refusal && (refusal->kind != Refusal::Kind::Limit || (mustGo && made->op != Op::Reshape)))
            return tl::unexpected(
                Miss{root.id(),
                     fmt::format("the target would refuse the {} that it makes: {}", titleOf(*made), refusal->reason),
                     !isAsBefore});
    }
    return {};
}

} // namespace

Rules onlyWhereTheyHelp(Rules rules, Leftovers leftovers) {
    for (Rule& rule : rules) {
        rule.propose = [leftovers, propose = std::move(rule.propose)](NodeRef root, Builder& builder) -> Outcome {
            GS_TRY(rewrite, propose(root, builder));
            if (const ChosenTarget& target = builder.settings().target)
                GS_CHECK(helps(rewrite, root, builder.model(), *target, leftovers));
            return rewrite;
        };
    }
    return rules;
}

OrMiss<void> hasFixedShape(NodeRef node, ValueRef value) {
    if (!isStatic(value.shape()))
        return miss(Remedy::GiveInputShapes, node, "its shape {} is not fixed", toString(value.shape()));
    return {};
}

OrMiss<ValueRef> withShape(ValueRef value, const Shape& shape, std::string_view name, Builder& builder) {
    if (value.shape() == shape)
        return value;
    GS_TRY(reshape, reshapeTo(builder, value, shape));
    return builder.add(reshape, name);
}

Outcome replaceAndReshape(NodeRef node, const Draft& draft, const Shape& shapeOfDraft, Builder& builder) {
    const ValueRef result = node.result();
    if (shapeOfDraft == result.shape())
        return builder.replace(node, draft);
    const Value declared{.type = {result.element(), shapeOfDraft}, .quantization = result->quantization};
    GS_TRY(reshape, reshapeTo(builder, builder.addMany(draft, {"flat"}, {&declared, 1})[0], result.shape()));
    return builder.replace(node, reshape);
}

Outcome replaceByReshape(NodeRef node, Builder& builder) {
    GS_TRY(reshape, reshapeTo(builder, node.input(), node.result().shape()));
    return builder.replace(node, reshape);
}

} // namespace gs::passes
