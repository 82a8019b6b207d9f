// Putting a tensor together and taking it apart again. An unrolled loop's accumulator is made of this.

#include "passes/tidy/parts.h"

#include "core/ops/infer/geometry.h"
#include "passes/common/guards.h"
#include "passes/common/joining.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// A Concatenation that only copies: of one scale, and with no activation.
bool isPlainConcat(NodeRef node) {
    return node.is(Op::Concatenation) && node.activation() == Activation::None &&
           !node[variadic::first].shape().empty() && std::ranges::all_of(node.operands(), [&](ValueRef part) {
               return sameScale(node, part, node.result()).has_value();
           });
}

std::size_t axisOfConcat(NodeRef concat) {
    return axisIn(concat[attr::axis], concat[variadic::first].shape().size());
}

Outcome replaceByParts(NodeRef node, Builder& builder, const std::vector<ValueRef>& parts, std::size_t axis) {
    if (parts.size() == 1)
        return builder.replace(node, parts[0]);
    return builder.replace(node, Draft(Op::Concatenation, parts).set(attr::axis, static_cast<Dim>(axis)));
}

Outcome skipPackAndUnpack(NodeRef unpack, Builder& builder) {
    const NodeRef pack = unpack.input().producer();
    if (!pack.is(Op::Pack))
        return unrelated(unpack, "its input does not come from a Pack");
    const std::size_t rank = pack.result().shape().size();
    if (axisIn(pack[attr::axis], rank) != axisIn(unpack[attr::axis], rank) ||
        pack->operands.size() != unpack.results().size())
        return unrelated(unpack, "it cuts along another axis than the Pack joined");
    builder.labelRole(pack, "joins");
    builder.labelRole(unpack, "cuts");
    const auto rows = pack.operands();
    for (std::size_t index = 0; index < rows.size(); ++index) {
        GS_CHECK(sameScale(pack, rows[index], pack.result()));
        if (unpack.result(index).isPinned())
            return miss(unpack, "one of its results is an output, which must stay a tensor of its own");
        GS_CHECK(builder.redirect(unpack.result(index), rows[index]));
    }
    return builder.finishWithoutRoot();
}

Outcome skipCutAndJoin(NodeRef join, Builder& builder) {
    const NodeRef cut = join[variadic::first].producer();
    const bool isInverse = join.is(Op::Pack) ? cut.is(Op::Unpack) : cut.is(Op::Split, Op::SplitV);
    if (!isInverse || cut.results() != join.operands() || join.activation() != Activation::None)
        return unrelated(join, "it does not join all the parts of one tensor, in their order");
    const ValueRef whole = cut.input();
    const std::int64_t axis = axisOf(cut.operation());
    if (axisIn(axis, whole.shape().size()) != axisIn(join[attr::axis], whole.shape().size()))
        return unrelated(join, "it joins along another axis than was cut");
    for (const ValueRef part : join.operands()) {
        GS_CHECK(sameScale(join, part, whole));
    }
    builder.labelRole(cut, "cuts");
    builder.labelRole(join, "joins");
    return builder.replace(join, whole);
}

Outcome sliceParts(NodeRef slice, Builder& builder) {
    const NodeRef concat = slice.input().producer();
    if (!concat.is(Op::Concatenation) || !isPlainConcat(concat))
        return unrelated(slice, "its input does not come from a Concatenation that only copies");
    const std::size_t axis = axisOfConcat(concat);
    const Shape whole = *info(Op::Concatenation).infer(concat.operation())[0].shape;
    Ints begin = slice.operation().integers(slice::begin, whole.size());
    Ints size = slice.operation().integers(slice::size, whole.size());
    if (whole[axis] == dynamicDim)
        return unrelated(concat, "the size of its parts is known only when the model runs");
    GS_CHECK(sameScale(slice, concat.result(), slice.result()));
    builder.labelRole(concat, "joins");
    builder.labelRole(slice, "cuts");
    bool cutsOtherAxes = false;
    for (std::size_t other = 0; other < whole.size(); ++other)
        cutsOtherAxes |= other != axis && (begin[other] != 0 || (size[other] != -1 && size[other] != whole[other]));

    const Dim first = begin[axis];
    const Dim end = size[axis] == -1 ? whole[axis] : first + size[axis];
    std::vector<ValueRef> taken;
    for (Dim start = 0; const ValueRef part : concat.operands()) {
        GS_CHECK(hasTrueShape(slice, part, builder));
        const Dim stop = start + part.shape()[axis];
        const bool isWhole = start >= first && stop <= end && !cutsOtherAxes;
        if (start <= first && end <= stop && !isWhole) {
            begin[axis] = first - start;
            size[axis] = end - first;
            return builder.replace(slice, Draft(slice)
                                              .set(slice::input, part)
                                              .set(slice::begin, builder.integers(begin))
                                              .set(slice::size, builder.integers(size)));
        }
        if (start < stop && start < end && first < stop) {
            if (!isWhole)
                return unrelated(slice, "it cuts through several parts");
            taken.push_back(part);
        }
        start = stop;
    }
    if (taken.empty())
        return unrelated(slice, "it takes nothing");
    return replaceByParts(slice, builder, taken, axis);
}

Outcome dropEmpties(NodeRef concat, Builder& builder) {
    if (!isPlainConcat(concat))
        return unrelated(concat, "it does more than copy");
    const std::size_t axis = axisOfConcat(concat);
    std::vector<ValueRef> parts = concat.operands();
    const auto isEmpty = [&](ValueRef part) { return part.shape()[axis] == 0 && hasTrueShape(concat, part, builder); };
    if (std::erase_if(parts, isEmpty) == 0 || parts.empty())
        return unrelated(concat, "it has no empty part to spare");
    return replaceByParts(concat, builder, parts, axis);
}

Outcome flatten(NodeRef concat, Builder& builder) {
    const auto isNested = [](ValueRef part) { return part.hasOneUse() && part.producer().is(Op::Concatenation); };
    if (!std::ranges::any_of(concat.operands(), isNested) || !isPlainConcat(concat))
        return unrelated(concat, "none of its parts is a Concatenation for it alone");
    const std::size_t axis = axisOfConcat(concat);
    GS_CHECK(isOutermostConcat(concat, builder));

    std::vector<ValueRef> parts;
    bool hasOpened = false;
    for (std::vector<ValueRef> pending{concat.result()}; !pending.empty();) {
        const ValueRef part = pending.back();
        pending.pop_back();
        const NodeRef inner = part.producer();
        if (inner != concat && !(isNested(part) && isPlainConcat(inner) && axisOfConcat(inner) == axis)) {
            parts.push_back(part);
            continue;
        }
        hasOpened |= inner != concat;
        const auto more = inner.operands();
        pending.insert(pending.end(), more.rbegin(), more.rend());
    }
    if (!hasOpened)
        return unrelated(concat, "its parts are joined along another axis");
    // A Pack takes any number, in every runtime.
    if (parts.size() > widestPortableConcat)
        if (const OrMiss<Draft> pack = packOfRows(concat, parts, builder))
            return builder.replace(concat, *pack);
    if (parts.size() > std::max(widestPortableConcat, concat->operands.size()) && !builder.settings().target)
        return unrelated(concat, "it would have {} operands, and TFLite Micro takes {}", parts.size(),
                         widestPortableConcat);
    return replaceByParts(concat, builder, parts, axis);
}

const Rule unpackOfPack{
    .name = "unpack-of-pack",
    .law = "unpack(pack(a, b, …)) = a, b, …",
    .roots = {Op::Unpack},
    .propose = skipPackAndUnpack,
    .example = R"(graph main(a: f32[3], b: f32[3]) -> (y) {
  both = PACK(a, b) values_count=2
  p, q = UNPACK(both) num=2
  y = SUB(p, q)
})",
    .guards = Guards{"its input does not come from a Pack", "it cuts along another axis than the Pack joined",
                     "one of its results is an output, which must stay a tensor of its own"} +
              scaleGuards + redirectGuards,
};

const Rule joinOfParts{
    .name = "join-of-parts",
    .law = "pack(unpack(x)) = concat(split(x)) = x",
    .roots = {Op::Pack, Op::Concatenation},
    .propose = skipCutAndJoin,
    .example = R"(graph main(x: f32[2,3]) -> (y) {
  p, q = UNPACK(x) num=2
  both = PACK(p, q) values_count=2
  y = TANH(both)
})",
    .guards = Guards{"it does not join all the parts of one tensor, in their order",
                     "it joins along another axis than was cut"} +
              scaleGuards + redirectGuards,
};

const Rule sliceOfConcat{
    .name = "slice-of-concat",
    .law = "concat(a, b, c)[the place of a and b] = concat(a, b)",
    .roots = {Op::Slice},
    .propose = sliceParts,
    .example = R"(graph main(a: f32[1,3], b: f32[2,3], c: f32[1,3]) -> (y) {
  begin = const i32[2] [0, 0]
  size = const i32[2] [3, -1]
  all = CONCATENATION(a, b, c)
  y = SLICE(all, begin, size)
})",
    .guards = Guards{"its input does not come from a Concatenation that only copies",
                     "the size of its parts is known only when the model runs", "it cuts through several parts"} +
              scaleGuards + trueShapeGuards + redirectGuards,
};

const Rule dropEmptyParts{
    .name = "drop-empty-parts",
    .law = "concat(a, [], b) = concat(a, b)",
    .roots = {Op::Concatenation},
    .propose = dropEmpties,
    .example = R"(graph main(a: f32[1,3], b: f32[2,3]) -> (y) {
  nothing = const f32[0,3] []
  y = CONCATENATION(a, nothing, b)
})",
    .guards = Guards{"it does more than copy", "it has no empty part to spare"} + scaleGuards + redirectGuards,
};

const Rule flattenConcats{
    .name = "flatten-concats",
    .law = "concat(concat(a, b), c) = concat(a, b, c)",
    .roots = {Op::Concatenation},
    .propose = flatten,
    .example = R"(graph main(a: f32[1,3], b: f32[2,3], c: f32[1,3]) -> (y) {
  inner = CONCATENATION(a, b)
  y = CONCATENATION(inner, c)
})",
    .guards =
        Guards{"none of its parts is a Concatenation for it alone", "what reads its result is rewritten first",
               "its parts are joined along another axis", "it would have {12} operands, and TFLite Micro takes 10"} +
        scaleGuards + redirectGuards,
};

} // namespace

OrMiss<void> isOutermostConcat(NodeRef concat, Builder& builder) {
    const auto comesFirst = [&](NodeRef user) {
        return user.is(Op::Concatenation)
                   ? concat.result().hasOneUse() && isPlainConcat(user) && axisOfConcat(user) == axisOfConcat(concat)
                   : user.is(Op::Slice) && propose(sliceOfConcat, builder.model(), user.id()).rewrite();
    };
    if (std::ranges::any_of(concat.result().users(), comesFirst))
        return unrelated(concat, "what reads its result is rewritten first");
    return {};
}

Rules partRules() {
    return {unpackOfPack, joinOfParts, sliceOfConcat, dropEmptyParts, flattenConcats};
}

} // namespace gs::passes
