#include "app/reproducer.h"

#include "app/cli/spelling.h"
#include "app/saving.h"
#include "core/formats/files.h"
#include "core/formats/npy.h"
#include "core/language/rule_file.h"
#include "core/ops/excerpt.h"
#include "core/rewrite/address.h"

namespace gs {
namespace {

/// With the readers that the step rewires, so that no tensor that it replaces becomes an output.
std::set<NodeId> regionOf(const Model& before, const Step& step) {
    std::set<NodeId> nodes = step.footprint.relied;
    for (const Change<Node>& change : step.patch.nodes)
        if (change.before && change.before->graph == step.graph)
            nodes.insert(change.id);
    for (const NodeId id : std::set(nodes))
        for (const ValueId operand : before[id].operands)
            if (operand && before[operand].isVariable && before.producer(operand))
                nodes.insert(before.producer(operand));
    return nodes;
}

/// Those that showed the difference, or else what the user's data comes to there, or else seeded ones.
Feed inputsFor(const Excerpt& excerpt, const Model& before, const Step& step, const RunOptions& options) {
    const Feed known = step.verdict.difference ? step.verdict.difference->inputs
                       : options.feed.empty()  ? Feed()
                                               : record(before, before.graphs()[0], options.feed, options.check.budget);
    Feed feed;
    for (const auto& [original, copy] : excerpt.values)
        if (known.contains(original))
            feed[copy] = known.at(original);
    Interpreter interpreter;
    Random random(0);
    for (const ValueId input : excerpt.model[excerpt.model.graphs()[0]].inputs)
        if (const auto drawn = attempt([&] { return drawTensor(interpreter, random, excerpt.model[input].type, {}); }))
            feed.emplace(input, *drawn);
    return feed;
}

} // namespace

Result<std::string> saveReproducer(const std::filesystem::path& folder, const Model& before, const Step& step,
                                   const RunOptions& options) {
    GS_TRY(excerpt, excerptOf(before, regionOf(before, step)));
    const Model& model = excerpt.model;
    const NodeId root = excerpt.nodes.at(step.root);
    if (const Outcome outcome = propose(*step.rule, model, root, {step.state, {}}); !outcome)
        return error("step {} cannot be made in its region alone: {}", toCount(step.number), outcome.error().reason);
    GS_CHECK(makeFolder(folder));

    // Only the text form holds cells.
    const Result<Saved> binary = writeModel(model, Format::TFLite);
    GS_TRY(saved, binary ? binary : writeModel(model, Format::Text));
    const std::filesystem::path name = binary ? "region.tflite" : "region.gsir";
    GS_CHECK(saveAtomically(folder / name, saved.pieces));

    const Rule* rule = step.rule;
    if (rule->home) {
        const std::string file = std::string("rules") + language::suffix;
        GS_CHECK(saveAtomically(folder / file, {rule->home->source}));
        GS_TRY(copy, language::passFrom("rules", rule->home->source.view(), file));
        rule = *std::ranges::find(copy->rules, rule->name, &Rule::name);
    }
    Plan plan{.options = {.state = step.state,
                          .byHand = {{StepNumber{1}, {rule, addressOf(model, root)}}},
                          .check = options.check}};
    Feed feed = inputsFor(excerpt, before, step, options);
    for (std::size_t index = 0; const ValueId input : model[model.graphs()[0]].inputs) {
        const std::string file = fmt::format("input_{}.npy", index++);
        if (const Result<Pieces> array =
                feed.contains(input) ? npy::write({feed[input].type, feed[input].data}) : error("")) {
            GS_CHECK(saveAtomically(folder / file, *array));
            plan.feedFiles[input] = file;
        }
    }
    const std::string command = cli::commandFor(name, model, plan, {});
    GS_CHECK(saveAtomically(folder / "reproduce.sh",
                            {Bytes::from(fmt::format("#!/bin/sh\n# Step {}, {}. With --gui, it opens in the "
                                                     "window.\ncd \"$(dirname \"$0\")\" && exec {} \"$@\"\n",
                                                     toCount(step.number), step.rule->name, command))}));
    std::error_code ignored;
    std::filesystem::permissions(folder / "reproduce.sh", std::filesystem::perms::owner_exec,
                                 std::filesystem::perm_options::add, ignored);
    return command;
}

} // namespace gs
