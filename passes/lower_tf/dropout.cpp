// A dropout draws u from [0, 1), and keeps an element where floor(keep + u) is 1, or where u >= rate. With keep = 1 or
// rate = 0, that is everywhere.

#include "passes/common/frozen.h"
#include "passes/common/guards.h"
#include "passes/rules.h"

namespace gs::passes {
namespace {

NodeRef onlyReaderOf(ValueRef value) {
    return value.hasOneUse() && !value.isPinned() ? value.users()[0] : NodeRef();
}

ValueRef otherOperandOf(NodeRef node, ValueRef known) {
    return node[node[binary::lhs] == known ? binary::rhs : binary::lhs];
}

bool isNumber(ValueRef value, float number, Builder& builder) {
    return frozenFloatsOf(value, builder) == Floats{number} && value.shape().empty();
}

/// The result is absent unless the random numbers only make a mask that is 1 or true everywhere.
ValueRef fullMaskOf(ValueRef drawn, Builder& builder) {
    const auto skip = [&](Op op, float number) {
        const NodeRef reader = onlyReaderOf(drawn);
        const bool isThere = reader.actsAs(op) && reader.activation() == Activation::None &&
                             isNumber(otherOperandOf(reader, drawn), number, builder);
        drawn = isThere ? reader.result() : drawn;
        return isThere;
    };
    // TensorFlow 1 stretches the numbers to the range that they have already.
    skip(Op::Mul, 1);
    skip(Op::Add, 0);
    if (skip(Op::Add, 1))
        return onlyReaderOf(drawn).actsAs(Op::Floor) ? onlyReaderOf(drawn).result() : ValueRef();
    const NodeRef test = onlyReaderOf(drawn);
    if (!test.actsAs(Op::GreaterEqual) || test[binary::lhs] != drawn || !isNumber(test[binary::rhs], 0, builder))
        return {};
    const NodeRef cast = onlyReaderOf(test.result());
    return cast.actsAs(Op::Cast) ? cast.result() : test.result();
}

/// The mask must not widen what it is applied to.
bool hasShapeOfNoise(ValueRef kept, ValueRef noiseShape, Builder& builder) {
    if (const NodeRef source = noiseShape.producer(); source.actsAs(Op::Shape)) {
        const NodeRef scaling = kept.producer();
        const bool isScaled = (scaling.actsAs(Op::Mul) || scaling.actsAs(Op::Div)) &&
                              scaling[binary::lhs] == source.input() && scaling[binary::rhs]->type.shape == Shape();
        return kept == source.input() || isScaled;
    }
    const std::optional<Tensor> sizes = frozenValueOf(noiseShape, builder);
    if (!sizes || sizes->type.element != ElementType::Int32 || sizes->count() > kept.shape().size())
        return false;
    auto own = kept.shape().end() - static_cast<std::ptrdiff_t>(sizes->count());
    return std::ranges::all_of(sizes->as<std::int32_t>(), [&](Dim size) { return size == *own++ || size == 1; });
}

Outcome keepEverything(NodeRef random, Builder& builder) {
    if (builder.model().needs(random.result().id()) == 0)
        return builder.finishWithoutRoot();
    const ValueRef mask = fullMaskOf(random.result(), builder);
    const NodeRef dropping = mask ? onlyReaderOf(mask) : NodeRef();
    ValueRef kept;
    if (dropping.actsAs(Op::Mul) && dropping.activation() == Activation::None)
        kept = otherOperandOf(dropping, mask);
    else if (dropping.actsAs(Op::SelectV2) && dropping[choice::condition] == mask &&
             isNumber(dropping[choice::whenFalse], 0, builder))
        kept = dropping[choice::whenTrue];
    if (!kept || !hasShapeOfNoise(kept, random.input(), builder))
        return unrelated(random, "it is no part of a dropout that keeps everything");
    builder.labelRole(random, "draws");
    builder.labelRole(dropping, "drops nothing");
    builder.define(dropping.result(), Draft(Op::TfIdentity, {kept}));
    for (NodeRef node = random; node != dropping;)
        builder.erase(std::exchange(node, onlyReaderOf(node.result())));
    builder.erase(dropping);
    return builder.finish();
}

const Rule idleDropout{
    .name = "idle-dropout",
    .law = "x * floor(1 + uniform) = x;  x * (uniform >= 0) = x",
    .roots = {Op::TfRandomUniform},
    .propose = keepEverything,
    .guards = {"it is no part of a dropout that keeps everything"},
    .handlesState = true,
};

} // namespace

Rules dropoutRules() {
    return {idleDropout};
}

} // namespace gs::passes
