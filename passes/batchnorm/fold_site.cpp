#include "passes/batchnorm/fold_site.h"

#include "core/ops/infer/geometry.h"
#include "passes/batchnorm/norm.h"
#include "passes/common/clamps.h"
#include "passes/common/guards.h"

#include <algorithm>

namespace gs::passes {
namespace {

bool movesWholePixels(NodeRef batchToSpace, Dim channels) {
    const Shape& shape = batchToSpace.input().shape();
    return batchToSpace[blocks::shape].shape() == Shape{std::ssize(shape) - 2} && shape.back() == channels;
}

/// A slice that only crops an image, as behind a transposed convolution, takes all of each pixel.
bool takesWholeLastAxis(NodeRef node) {
    if (!node.is(Op::Slice, Op::StridedSlice))
        return false;
    const auto selectionOf = node.is(Op::Slice) ? sliceSelection : stridedSliceSelection;
    const std::optional<Selection> selection = ifKnown([&] { return selectionOf(node.operation()); });
    if (!selection || selection->strides.empty() || selection->shape.empty())
        return false;
    const auto [begin, step, count] = selection->strides.back();
    return begin == 0 && step == 1 && count == node.input().shape().back() && count == selection->shape.back();
}

void labelRoles(const FoldSite& site, Builder& builder) {
    builder.labelRole(site.layer, "producer");
    for (const NodeRef reshape : site.reshapes)
        builder.labelRole(reshape, "keeps the channels");
    builder.labelRole(site.norm, roleOfNorm(site.norm));

    // The other half of the batch norm is only named, since it has a step of its own.
    if (!site.norm.is(Op::Mul, Op::Div) || !site.norm.result().hasOneUse())
        return;
    const NodeRef next = site.norm.result().users()[0];
    const Model& model = builder.model();
    const auto isConstant = [&](ValueId id) { return id && model[id].data; };
    if (next.is(Op::Add, Op::Sub) && std::ranges::any_of(model[next.id()].operands, isConstant))
        builder.labelRole(next, roleOfNorm(next));
}

} // namespace

OrMiss<FoldSite> FoldSite::before(NodeRef norm, Op layerOp) {
    constexpr std::size_t mostReshapes = 4;
    if (!normInput(norm))
        return unrelated(norm, "it has no constant to fold");
    NodeRef source = normInput(norm).producer();
    std::vector<NodeRef> reshapes;
    while ((onlyReshapes(source) || source.is(Op::BatchToSpaceND) || takesWholeLastAxis(source)) &&
           reshapes.size() < mostReshapes) {
        reshapes.insert(reshapes.begin(), source);
        source = source.input().producer();
    }
    if (!source.is(layerOp))
        return unrelated(norm, "its input does not come from a {}", info(layerOp).title);

    if (source.activation() != Activation::None)
        return miss(source, "its {} runs before the {}", toString(source.activation()), norm.title());
    GS_CHECK(usedOnce(source));
    for (const NodeRef reshape : reshapes) {
        GS_CHECK(usedOnce(reshape));
    }
    if (!Clamp::of(norm.activation()))
        return miss(norm, "it has a fused {}, which runtimes treat in different ways", toString(norm.activation()));
    return FoldSite{source, std::move(reshapes), norm};
}

OrMiss<void> FoldSite::keepsChannelsLast(Dim channels) const {
    if (normInput(norm).shape().back() != channels)
        return miss(reshapes.empty() ? norm : reshapes.back(), "it does not keep the channels as the last axis");
    for (const NodeRef reshape : reshapes) {
        const bool mixesChannels = reshape.is(Op::BatchToSpaceND)
                                       ? !movesWholePixels(reshape, channels)
                                       : !onlyReshapes(reshape) && reshape.input().shape().back() != channels;
        if (mixesChannels)
            return miss(reshape, "it does not keep the channels as the last axis");
    }
    return {};
}

Outcome FoldSite::replaceWith(Draft folded, Builder& builder) const {
    labelRoles(*this, builder);

    // Runtimes before 2023 ignore a transposed convolution's activation, so there it stays an operator of its own.
    const bool fusesActivation = layer.has(Trait::FusesActivation) || norm.activation() == Activation::None;
    if (fusesActivation)
        folded.set(attr::activation, norm.activation());

    Draft last = folded;
    ValueRef oldResult = layer.result();
    for (const NodeRef reshape : reshapes) {
        last = Draft(reshape).set(reshape::input, builder.addLike(oldResult, last));
        oldResult = reshape.result();
    }
    if (!fusesActivation)
        last = activationOf(norm.activation(), builder.addLike(oldResult, last), builder);
    return builder.replace(norm, last);
}

} // namespace gs::passes
