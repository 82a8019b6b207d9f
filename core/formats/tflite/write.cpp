#include "core/base/limits.h"
#include "core/formats/flat/encode.h"
#include "core/formats/tflite/lower.h"
#include "core/formats/tflite/positions.h"
#include "core/formats/tflite/required_operands.h"
#include "core/formats/tflite/runtime_version.h"
#include "core/formats/tflite/tflite.h"
#include "core/formats/tflite/trailer.h"

#include <algorithm>

namespace gs::tflite {
namespace {

bool outgrowsFlatbuffer(const Model& model) {
    constexpr std::size_t roomForWeights = 1920 * limits::mebibyte;
    std::set<Bytes::Identity> seen;
    std::size_t size = 0;
    const auto count = [&](const Bytes* data) {
        size += data && seen.insert(data->identity()).second ? data->size() : 0;
    };
    for (const GraphId graph : model.graphs()) {
        for (const ValueId id : model.valuesOf(graph))
            count(model[id].data ? &*model[id].data : nullptr);
        for (const NodeId id : model.nodesOf(graph))
            count(model[id].details.get<Bytes>("custom_options"));
    }
    return size > roomForWeights;
}

bool dispatches(const Model& model) {
    return std::ranges::any_of(model.graphs(), [&](GraphId graph) {
        return std::ranges::any_of(model.nodesOf(graph), [&](NodeId id) { return pointsIntoTrailer(model[id]); });
    });
}

/// The flatbuffer, the data outside it and the trailer, one behind the other.
Saved arrange(const Model& model, const Flavour& flavour) {
    const Manifest& manifest = model.manifest();
    const Numbering numbering(model);
    Saved saved;
    std::vector<Metadata> metadata = currentMetadata(model, numbering, saved.notices);
    if (flavour.format == Format::TFLite)
        raiseRuntimeVersion(model, metadata);
    const bool isOutside = manifest.storesDataOutside || outgrowsFlatbuffer(model);
    if (isOutside && !manifest.storesDataOutside)
        metadata.push_back({"buffer_location", Bytes::from(std::string("outside flatbuffers")), std::nullopt});

    // A draft with made-up offsets has the same size. None may be 0, which a flatbuffer leaves out.
    Placement placement{isOutside ? std::optional(flat::dataAlignment) : std::nullopt, manifest.trailer.offset};
    Lowered lowered = lower(model, numbering, metadata, flavour, placement);

    const Bytes gap = flat::paddingAfter(totalSize(lowered.flatbuffer), isOutside ? flat::dataAlignment : 1);
    const std::size_t outsideStart = totalSize(lowered.flatbuffer) + gap.size();
    // Vector kernels may read a little past the last weight.
    const Bytes slack = Bytes::from(std::string(manifest.trailer.data.empty() ? flat::dataAlignment : 0, '\0'));
    const std::size_t modelEnd = outsideStart + totalSize(lowered.outside) + slack.size();
    // Things in the trailer keep whatever alignment they had. An accelerator's code is mapped by whole pages.
    const std::size_t alignment = manifest.trailer.data.empty() ? 1 : dispatches(model) ? 4096 : 64;
    const Bytes lead = flat::paddingAfter(modelEnd, alignment, manifest.trailer.offset);

    placement = {isOutside ? std::optional(outsideStart) : std::nullopt, modelEnd + lead.size()};
    if (isOutside || dispatches(model))
        lowered = lower(model, numbering, metadata, flavour, placement);

    saved.pieces = std::move(lowered.flatbuffer);
    saved.pieces.push_back(gap);
    saved.pieces.insert(saved.pieces.end(), lowered.outside.begin(), lowered.outside.end());
    saved.pieces.insert(saved.pieces.end(), {slack, lead, movedTrailer(manifest.trailer, placement.trailerStart)});
    if (manifest.details.has("external_buffers"))
        saved.notices.emplace_back("Some weights are in other files, which the saved model still needs.");
    return saved;
}

} // namespace

Result<Saved> write(const Model& model, Format format) {
    return capture([&] {
        const Patch patch = addRequiredOperands(model, format);
        if (patch.nodes.empty())
            return arrange(model, flavourOf(format));
        Model complete = model;
        complete.apply(patch);
        return arrange(complete, flavourOf(format));
    });
}

} // namespace gs::tflite
