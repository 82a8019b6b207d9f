#include "core/debugger/outlook.h"

#include "core/debugger/export.h"
#include "core/formats/files.h"
#include "core/ops/dialect.h"
#include "core/target/costs.h"

namespace gs {

std::vector<edit::Problem> findUnloweredOperators(const Model& model) {
    std::vector<edit::Problem> found;
    if (info(usualFormatFor(model, Format::TFLite)).onlyDialect)
        return found;
    for (const GraphId graph : model.graphs())
        for (const NodeId id : model.nodesOf(graph))
            if (needsLowering(model[id].op))
                found.push_back({id, fmt::format("it is still an operator of {}, which blocks the export",
                                                 dialectOf(model[id]).name())});
    return found;
}

Outlook outlookOf(const Model& original, const Model& model, Format format) {
    Outlook outlook{.unused = edit::findNewlyUnused(model, original)};
    if (const Result<Saved> saved = exportModel(original, usualFormatFor(original, format), Provenance::AsOpened))
        outlook.originalBytes = totalSize(saved->pieces);
    // An export would finish those first.
    if (hasUnrolledParts(model))
        return outlook;
    const Result<Saved> saved =
        exportModel(model, format, &model == &original ? Provenance::AsOpened : Provenance::Rewritten);
    if (saved)
        outlook.bytes = totalSize(saved->pieces);
    else
        outlook.refusal = saved.error().message;
    return outlook;
}

std::optional<std::string> describeGrowth(std::size_t originalBytes, std::size_t bytes) {
    constexpr std::size_t padding = 256;
    if (bytes <= originalBytes + originalBytes / 100 + padding)
        return std::nullopt;
    return fmt::format("The file grows from {} to {}.", formatBytes(static_cast<double>(originalBytes)),
                       formatBytes(static_cast<double>(bytes)));
}

} // namespace gs
