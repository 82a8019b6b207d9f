#include "app/cli/overview.h"

#include "core/base/words.h"
#include "core/formats/as_read.h"
#include "core/ops/dialect.h"

namespace gs::cli {
namespace {

std::string describePort(const Value& port) {
    const Quantization& given = port.quantization;
    const bool hasOneScale = given.scale.size() == 1 && given.zeroPoint.size() == 1;
    return fmt::format("  {}  {}{}", inQuotes(port.name), asRead::typeWithNames(port),
                       hasOneScale ? fmt::format(", scale {}, zero point {}", given.scale[0], given.zeroPoint[0]) : "");
}

void addSignature(Lines& lines, const Signature& signature, const Model& model) {
    lines.push_back("Signature " + inQuotes(signature.key));
    for (const auto& [verb, ports] : {std::pair("takes", &signature.inputs), {"gives", &signature.outputs}})
        for (const Signature::Port& port : *ports)
            lines.push_back(fmt::format("  {} {}  {}", verb, inQuotes(port.name), toString(model[port.value].type)));
}

void addOperators(Lines& lines, const Model& model) {
    std::map<std::pair<std::string, std::optional<std::int32_t>>, std::size_t> counts;
    const Overlay view(model);
    for (const GraphId graph : model.graphs())
        for (const NodeId id : model.nodesOf(graph))
            ++counts[{operatorNameOf(model[id]), versionOf(view, model[id])}];
    lines.push_back(
        fmt::format("Operators: {}, in {}", model.nodeCount(), formatCount(model.graphs().size(), "graph")));
    for (const auto& [kind, count] : counts)
        lines.push_back(fmt::format("  {:<30} {:>6}{}", kind.first, count,
                                    kind.second ? fmt::format("  version {}", *kind.second) : ""));
}

void addPeak(Lines& lines, const Arena& arena, const Model& model) {
    constexpr std::size_t mostListed = 5;
    if (!arena.peak)
        return;
    lines.push_back(fmt::format("  Memory peaks at {} {}:", titleOf(model[arena.peak]),
                                inQuotes(shortenText(nameOf(model, model[arena.peak]), 60))));
    const std::size_t listed = std::min(arena.tensorsAtPeak.size(), mostListed);
    for (const Arena::LiveTensor& tensor : std::span(arena.tensorsAtPeak).first(listed))
        lines.push_back(fmt::format("  {:>12}  {}  {}", formatBytes(tensor.bytes),
                                    inQuotes(shortenText(model[tensor.id].name, 60)), toString(model[tensor.id].type)));
    if (listed < arena.tensorsAtPeak.size())
        lines.push_back(fmt::format("  {:>12}  and {} more", "", arena.tensorsAtPeak.size() - listed));
}

void addGroup(Lines& lines, std::span<const TargetProblem* const> group) {
    constexpr std::size_t mostListed = 3;
    lines.push_back(fmt::format("  refused  {}", group[0]->reason));
    for (const TargetProblem* problem : group.first(std::min(group.size(), mostListed)))
        if (problem->node)
            lines.push_back(fmt::format("           at {} {}", problem->operatorName,
                                        inQuotes(shortenText(problem->nodeName, 80))));
    if (group.size() > mostListed)
        lines.push_back(fmt::format("           and {} more", group.size() - mostListed));
    lines.push_back("           remedy: " + withFlagFor(group[0]->remedy, group[0]->advice));
}

} // namespace

Lines describeModel(const Model& model) {
    const Graph& main = model[model.mainGraph()];
    Lines lines;
    for (const auto& [heading, ports] : {std::pair("Inputs", &main.inputs), {"Outputs", &main.outputs}}) {
        lines.emplace_back(heading);
        for (const ValueId port : *ports)
            lines.push_back(describePort(model[port]));
    }
    for (const Signature& signature : model.manifest().signatures)
        addSignature(lines, signature, model);
    addOperators(lines, model);
    const Costs costs = costsOf(model);
    for (const CostKind& kind : costKinds)
        if (kind.amount != &Costs::operators)
            lines.push_back(fmt::format("{}: {}", kind.title, toString(costs, kind)));
    return lines;
}

Lines describeFit(const TargetReport& report, const Model& model) {
    const Target& target = *report.target;
    const Arena& arena = report.arena;
    Lines lines{fmt::format("Target {}{}: {}", target.name,
                            target.description.empty() ? "" : fmt::format(" ({})", target.description),
                            report.fits() ? "it fits" : "it does not fit")};
    for (const std::vector<const TargetProblem*>& group : report.groups())
        addGroup(lines, group);
    lines.push_back(fmt::format("Arena: {}. Activations take {}{}, and state and records {}.", report.describeArena(),
                                formatBytes(arena.plannedBytes),
                                arena.followsOfflinePlan ? " by the file's own plan" : "",
                                formatBytes(arena.lastingBytes)));
    if (arena.planningBytes > arena.plannedBytes)
        lines.push_back(fmt::format("  Start-up briefly needs {}, which the activations then reuse.",
                                    formatBytes(arena.planningBytes)));
    addPeak(lines, arena, model);
    return lines;
}

} // namespace gs::cli
