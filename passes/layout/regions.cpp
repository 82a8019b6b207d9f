// Transposes move through the operators between them, until they meet and cancel.
//
// Each step leaves fewer Transposes, or moves some down the graph and leaves no more. So the pass ends.

#include "core/base/words.h"
#include "passes/common/guards.h"
#include "passes/layout/moves.h"
#include "passes/layout/region.h"
#include "passes/layout/turning.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// A step that turns more operators than this is hard to read, and is split where it can be.
constexpr std::ptrdiff_t readableMembers = 8;
/// If a Transpose has not come through after so many operators, the whole region is turned in one step.
constexpr std::ptrdiff_t longestStretch = 64;

std::ptrdiff_t countOf(const Choice& choice) {
    return std::ranges::count(choice, true);
}

OrMiss<Move> asPlainTranspose(NodeRef node, Builder& builder) {
    if (std::optional<Move> move = moveOf(builder.model(), node.id())) {
        if (!needsTranspose(*builder.model()[move->input].type.shape, *move->order))
            return unrelated(node, "it moves no data");
        return std::move(*move);
    }
    GS_CHECK(sameScale(node, node.input(), node.result()));
    if (!node.input()->quantization.sameMeaning(node.result()->quantization))
        return miss(node, "it changes the scale or the zero point");
    return miss(node, "its axes or bounds are known only when the model runs");
}

Region regionAfter(const Move& transpose, Region::Reach reach, const Model& model) {
    return {model, transpose.result, inverseOf(*transpose.order), reach};
}

Region regionBefore(const Move& transpose, Region::Reach reach, const Model& model) {
    return {model, transpose.input, *transpose.order, reach};
}

/// The region's reckoning leaves out a few rare cases, so the patch itself has the last word.
Outcome turnChosen(const Region& region, const Choice& choice, std::ptrdiff_t mostAdded, Builder& builder) {
    std::vector<Member> members;
    for (std::size_t index = 0; index < choice.size(); ++index)
        if (choice[index])
            members.push_back(region.members()[index]);
    GS_TRY(rewrite, turnMembers(members, builder));
    if (transposesAddedBy(rewrite.patch) > mostAdded)
        return miss(builder.root(), "moving it would leave no fewer Transposes");
    return std::move(rewrite);
}

/// The result is a port that alone keeps the region from being turned, and would then have its channels last.
ValueId portInTheWay(const Region& region, const Model& model) {
    if (!region.obstacles().empty())
        return {};
    for (const Region::Link& link : region.links())
        if (model.isPort(link.value) && model[link.value].graph == model.mainGraph() &&
            link.order == channelsLastOfRank(link.order.size()))
            return link.value;
    return {};
}

/// That a convolution or a pool wants its layout is no news, so any other obstacle is named first.
Miss whyItStays(NodeRef transpose, const Region& after, const Region& before, Builder& builder) {
    const Model& model = builder.model();
    for (const Region* region : {&before, &after})
        if (const ValueId port = portInTheWay(*region, model))
            return miss(Remedy::ChannelsLast, transpose, "the {} {} has its channels first",
                        model.producer(port) ? "output" : "input", inQuotes(model[port].name))
                .value();
    std::vector<Region::Obstacle> obstacles = after.obstacles();
    std::ranges::copy(before.obstacles(), std::back_inserter(obstacles));
    if (obstacles.empty())
        return miss(transpose, "moving it would leave no fewer Transposes").value();
    const auto culprit = std::ranges::min_element(obstacles, {}, [&](const Region::Obstacle& obstacle) {
        return info(model[obstacle.node].op).has(Trait::FusesActivation);
    });
    return miss(builder.ref(culprit->node), "{}", culprit->reason).value();
}

Outcome cancelAcrossRegion(NodeRef node, Builder& builder) {
    GS_TRY(transpose, asPlainTranspose(node, builder));
    const Region after = regionAfter(transpose, Region::Reach::Anything, builder.model());
    if (const Choice choice = after.bestChoice(); countOf(choice) > 0)
        return turnChosen(after, choice, -1, builder);
    const Region before = regionBefore(transpose, Region::Reach::Anything, builder.model());
    if (const Choice choice = before.bestChoice(); countOf(choice) > 0)
        return turnChosen(before, choice, -1, builder);
    return tl::unexpected(whyItStays(node, after, before, builder));
}

Outcome cancelAcrossElementwise(NodeRef node, Builder& builder) {
    const Model& model = builder.model();
    const std::vector<ValueId>& operands = model[node.id()].operands;
    if (operands.empty() || !builder.ref(operands[transpose::input]).producer().has(Trait::Elementwise))
        return unrelated(node, "its input does not come from an elementwise operator");
    if (const OrMiss<Move> transpose = asPlainTranspose(node, builder)) {
        const Region region = regionBefore(*transpose, Region::Reach::Elementwise, model);
        if (const Choice choice = region.bestChoice(); countOf(choice) > 0)
            return turnChosen(region, choice, -1, builder);
    }
    return unrelated(node, "no Transpose before those operators cancels it");
}

/// These are the members through which it pays to move the Transpose in steps, if there are any.
Choice wayDown(const Region& region) {
    if (Choice best = region.bestChoice(); countOf(best) > 0)
        return countOf(best) > readableMembers ? best : Choice(best.size());
    if (Choice hopeful = region.hopefulChoice(); countOf(hopeful) > 0)
        return hopeful;
    // What lies beyond a very large region is not known yet.
    return Choice(region.members().size(), region.isCutShort());
}

/// The result is the first stretch of the way after which there are no more Transposes than before.
std::optional<Choice> firstStretchOf(const Choice& way, const Region& region) {
    Choice taken(way.size());
    const int transposesNow = region.transposesAfterTurning(taken);
    const auto nextMember = [&] {
        std::size_t member = 0;
        while (member < way.size() && (!way[member] || taken[member] || !region.isFedTurned(member, taken)))
            ++member;
        return member;
    };
    std::optional<Choice> stretch;
    for (std::size_t member = nextMember(); member < way.size(); member = nextMember()) {
        if (countOf(taken) >= (stretch ? readableMembers : longestStretch))
            break;
        taken[member] = true;
        if (region.touchesStart(taken) && region.transposesAfterTurning(taken) <= transposesNow)
            stretch = taken;
    }
    return stretch;
}

Outcome sink(NodeRef node, Builder& builder) {
    // Each small step would have to look at all the readers of a hub again.
    const OrMiss<Move> transpose = asPlainTranspose(node, builder);
    if (transpose && std::ssize(builder.model().uses(transpose->result)) <= longestStretch) {
        const Region region = regionAfter(*transpose, Region::Reach::Anything, builder.model());
        const Choice way = wayDown(region);
        if (const std::optional<Choice> stretch = countOf(way) > 0 ? firstStretchOf(way, region) : std::nullopt)
            return turnChosen(region, *stretch, 0, builder).map_error(asUnrelated);
    }
    return unrelated(node, "nothing further down would take it in, or it cancels in one step");
}

const Rule transposesAroundElementwise{
    .name = "transposes-around-elementwise",
    .law = "transpose(f(transpose(x, p), c), p⁻¹) = f(x, transpose(c, p⁻¹))",
    .roots = {Op::Transpose},
    .propose = cancelAcrossElementwise,
    .example = R"(graph main(x: f32[2,3,4]) -> (y) {
  p = const i32[3] [1, 2, 0]
  q = const i32[3] [2, 0, 1]
  c = const f32[2] [2, -1]
  t = TRANSPOSE(x, p)
  m = MUL(t, c)
  r = RELU(m)
  y = TRANSPOSE(r, q)
})",
    .guards = Guards{"its input does not come from an elementwise operator",
                     "no Transpose before those operators cancels it"} +
              trueShapeGuards,
};

const Rule sinkTranspose{
    .name = "sink-transpose",
    .law = "f(transpose(x, p)) = transpose(f(x) along the turned axes, p)",
    .roots = {Op::Transpose},
    .propose = sink,
    .example = R"(graph main(a: f32[2,3], b: f32[4,3]) -> (y) {
  p = const i32[2] [1, 0]
  s = const f32[4] [2, -1, 0.5, 3]
  t = TRANSPOSE(b, p)
  m = MUL(t, s)
  y = BATCH_MATMUL(a, m)
})",
    .guards = {"nothing further down would take it in, or it cancels in one step"},
};

const Rule cancelTransposes{
    .name = "cancel-transposes",
    .law = "transpose(f(transpose(x, p)), p⁻¹) = f(x) along the turned axes",
    .roots = {Op::Transpose},
    .propose = cancelAcrossRegion,
    .example = R"(graph main(x: f32[1,4,5,2]) -> (y) {
  first = const i32[4] [0, 3, 1, 2]
  last = const i32[4] [0, 2, 3, 1]
  margins = const i32[4,2] [0, 0, 0, 0, 1, 0, 0, 2]
  t = TRANSPOSE(x, first)
  r = TANH(t)
  both = CONCATENATION(t, r) axis=1
  padded = PAD(both, margins)
  y = TRANSPOSE(padded, last)
})",
    .guards = Guards{"it moves no data", "the {input} {\"image\"} has its channels first",
                     "moving it would leave no fewer Transposes"} +
              obstacleGuards + scaleGuards + trueShapeGuards,
};

} // namespace

Rules regionRules() {
    return {transposesAroundElementwise, sinkTranspose, cancelTransposes};
}

} // namespace gs::passes
