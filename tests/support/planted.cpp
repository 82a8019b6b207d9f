#include "tests/support/planted.h"

#include "core/rewrite/builder.h"
#include "passes/common/guards.h"
#include "tests/support/models.h"

#include <algorithm>

namespace gs::test::planted {
namespace {

using passes::floatConstant;

const Rule& cellExpansion() {
    return ruleNamed("lstm-cell-into-gates");
}

Outcome swapGates(NodeRef cell, Builder& builder) {
    GS_TRY(rewrite, cellExpansion().propose(cell, builder));
    for (Change<Node>& change : rewrite.patch.nodes) {
        if (change.after && change.after->op == Op::Split) {
            Node split = *change.after;
            std::swap(split.results[0], split.results[1]);
            change.after = share(std::move(split));
        }
    }
    return rewrite;
}

/// This is the real expansion, but of a cell without its clip.
Outcome dropClip(NodeRef cell, Builder& builder) {
    const Shared<Node> clipped = builder.model().find(cell.id());
    Node unclipped = *clipped;
    orFail(set(unclipped, attr::cellClip, 0));
    Model model = builder.model();
    model.apply({.nodes = {{cell.id(), clipped, share(std::move(unclipped))}}});
    Rewrite rewrite = *propose(cellExpansion(), model, cell.id()).rewrite();
    std::ranges::find(rewrite.patch.nodes, cell.id(), &Change<Node>::id)->before = clipped;
    return rewrite;
}

enum class Mistake : std::uint8_t { IgnoresRelu, WrongAxis, WrongBias };

template <Mistake mistake>
Outcome foldMul(NodeRef mul, Builder& builder) {
    const NodeRef conv = mul[Slot{0}].producer();
    if (!conv.is(Op::Conv2D) || (conv[attr::activation] == Activation::None) == (mistake == Mistake::IgnoresRelu))
        return unrelated(mul, "it is not the place for the mistake");
    GS_TRY(scale, floatConstant(mul, mul[Slot{1}], "scale"));
    GS_TRY(filter, floatConstant(conv, conv[conv2d::filter], "filter"));
    GS_TRY(bias, floatConstant(conv, conv[conv2d::bias], "bias"));
    for (std::size_t index = 0; index < filter.size(); ++index)
        filter[index] *=
            scale[mistake == Mistake::WrongAxis ? index % scale.size() : index * scale.size() / filter.size()];
    for (std::size_t index = 0; index < bias.size(); ++index)
        bias[index] *= scale[index] * (mistake == Mistake::WrongBias ? 1.001F : 1);
    return builder.replace(mul, Draft(conv)
                                    .set(conv2d::filter, builder.reviseConstant(conv[conv2d::filter], filter))
                                    .set(conv2d::bias, builder.reviseConstant(conv[conv2d::bias], bias)));
}

Outcome capRelu(NodeRef relu, Builder& builder) {
    return builder.replace(relu, Draft(Op::Relu6, {relu[Slot{0}]}));
}

} // namespace

const Rule swappedGates{"swapped-gates", "i = f", {Op::LSTMCell}, swapGates};
const Rule droppedCellClip{"dropped-cell-clip", "clip(c) = c", {Op::LSTMCell}, dropClip};
const Rule mulThroughRelu{"mul-through-relu", "relu(x)*s = relu(x*s)", {Op::Mul}, foldMul<Mistake::IgnoresRelu>};
const Rule scaleAlongWrongAxis{
    "scale-along-wrong-axis", "W[o,i]*s[o] = W[o,i]*s[i]", {Op::Mul}, foldMul<Mistake::WrongAxis>};
const Rule relu6ForRelu{"relu6-for-relu", "relu(x) = relu6(x)", {Op::Relu}, capRelu};
const Rule biasSlightlyOff{"bias-slightly-off", "b = 1.001*b", {Op::Mul}, foldMul<Mistake::WrongBias>};

} // namespace gs::test::planted
