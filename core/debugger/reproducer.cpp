#include "core/debugger/reproducer.h"

#include "core/debugger/command_text.h"
#include "core/formats/disk.h"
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
    Feed known;
    if (step.verdict.difference)
        known = step.verdict.difference->inputs;
    else if (!options.feed.empty())
        known = record(before, before.mainGraph(), options.feed, options.budget);
    Feed feed;
    for (const auto& [original, copy] : excerpt.values)
        if (known.contains(original))
            feed[copy] = known.at(original);
    Interpreter interpreter;
    Random random(0);
    for (const ValueId input : excerpt.model[excerpt.model.mainGraph()].inputs)
        if (const auto drawn = capture([&] { return drawTensor(interpreter, random, excerpt.model[input].type, {}); }))
            feed.emplace(input, *drawn);
    return feed;
}

/// The result is the name of the file. Only the text form holds cells.
Result<std::filesystem::path> saveRegion(const std::filesystem::path& folder, const Model& region) {
    const Format format = usualFormatFor(region, Format::TFLite);
    const Result<Saved> binary = writeModel(region, format);
    GS_TRY(saved, binary ? binary : writeModel(region, Format::Text));
    const std::filesystem::path name = fmt::format("region{}", info(binary ? format : Format::Text).extensions[0]);
    GS_CHECK(saveAtomically(folder / name, saved.pieces));
    return name;
}

/// The result has the names of the files. An input that a .npy file cannot hold is left to be made up.
Result<std::map<ValueId, std::filesystem::path>> saveInputs(const std::filesystem::path& folder, const Model& region,
                                                            const Feed& feed) {
    std::map<ValueId, std::filesystem::path> files;
    for (std::size_t index = 0; const ValueId input : region[region.mainGraph()].inputs) {
        const std::string file = fmt::format("input_{}.npy", index++);
        if (!feed.contains(input))
            continue;
        if (const Result<Pieces> array = npy::write({feed.at(input).type, feed.at(input).data})) {
            GS_CHECK(saveAtomically(folder / file, *array));
            files[input] = file;
        }
    }
    return files;
}

Result<void> saveScript(const std::filesystem::path& path, const Step& step, const std::string& command) {
    const std::string script = fmt::format("#!/bin/sh\n# Step {}, {}. With --gui, it opens in the window.\n"
                                           "cd \"$(dirname \"$0\")\" && exec {} \"$@\"\n",
                                           toCount(step.number), step.name(), command);
    GS_CHECK(saveAtomically(path, {Bytes::from(script)}));
    std::error_code ignored;
    std::filesystem::permissions(path, std::filesystem::perms::owner_exec, std::filesystem::perm_options::add, ignored);
    return {};
}

} // namespace

Result<std::string> saveReproducer(const std::filesystem::path& folder, const Model& before, const Step& step,
                                   const RunOptions& options) {
    GS_TRY(excerpt, excerptOf(before, regionOf(before, step)));
    const Model& region = excerpt.model;
    const NodeId root = excerpt.nodes.at(step.root);
    if (step.rule()->calibrate)
        return error("step {} goes by a calibration of the whole model. A workspace holds that", toCount(step.number));
    const bool allowsLoss = !step.rule()->fidelity.whyItNeedsLeave.empty();
    if (const std::optional<Miss> miss =
            propose(*step.rule(), region, root, {.state = step.state, .allowsLoss = allowsLoss}).whyNot())
        return error("step {} cannot be made in its region alone: {}", toCount(step.number), miss->reason);

    GS_CHECK(makeFolder(folder));
    GS_TRY(name, saveRegion(folder, region));
    GS_TRY(inputFiles, saveInputs(folder, region, inputsFor(excerpt, before, step, options)));

    // A user's rule comes along, and the command reads it from the copy.
    Rule rule = *step.rule();
    Pass copiedHome = rule.home ? *rule.home : Pass();
    if (rule.home) {
        copiedHome.file = std::string("rules") + language::suffix;
        rule.home = &copiedHome;
        GS_CHECK(saveAtomically(folder / copiedHome.file, {copiedHome.source}));
    }

    Plan plan{
        .options = {
            .state = step.state, .allowsLoss = allowsLoss, .tolerance = options.tolerance, .feedFiles = inputFiles}};
    plan.options.byHand[StepNumber{1}] = {&rule, addressOf(region, root)};
    const std::string command = commandFor(name, region, plan, {});
    GS_CHECK(saveScript(folder / "reproduce.sh", step, command));
    return command;
}

} // namespace gs
