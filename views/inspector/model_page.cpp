#include "core/formats/registry.h"
#include "core/formats/tflite/trailer.h"
#include "core/formats/zip.h"
#include "views/drawing/words.h"
#include "views/inspector/advice.h"
#include "views/inspector/describer.h"

namespace gs::views {
namespace {

void addFile(Page& page, InspectorContext& context, std::string_view name, std::size_t bytes, Offer offer) {
    page.row(qtName(name, page.width() < 250 ? 15 : 22), sizeLabel(bytes));
    page.remark(page.link("Save…", [&context, offer = std::move(offer)] { context.save(offer); }));
}

Offer offerOf(std::string name, const Bytes& data) {
    return {std::move(name), [data] { return Pieces{data}; }};
}

void addSignatures(Page& page, Describer& describer, const std::vector<Signature>& signatures) {
    describer.addList("Signatures", signatures, [&](const Signature& signature, std::size_t) {
        page.row(qtName(signature.key, Describer::briefName), describer.linkTo(signature.graph));
        for (const auto& [word, ports] : {std::pair("takes ", &signature.inputs), {"gives ", &signature.outputs}}) {
            Markup names;
            for (const Signature::Port& port : std::span(*ports).first(std::min<std::size_t>(ports->size(), 12)))
                names = names + (&port == ports->data() ? word : ", ") +
                        describer.linkTo(port.value, qtName(port.name, 24));
            page.remark(names + (ports->size() > 12 ? ", …" : ""));
        }
        if (signatures.size() > 1 && describer.canEdit())
            page.remark(describer.editable("Keep only this one", [key = signature.key](Editing& editing) {
                editing.attempt(edit::keepSignature(editing.model(), key));
            }));
    });
}

void addMetadata(Page& page, Describer& describer, InspectorContext& context, const std::vector<Metadata>& metadata) {
    describer.addList("Metadata", metadata, [&](const Metadata& entry, std::size_t) {
        constexpr std::size_t shortText = 32;
        const std::string name = entry.name.value_or("unnamed");
        const std::string_view text = entry.data.view().substr(0, entry.data.view().find_last_not_of('\0') + 1);
        const bool isText = !text.empty() && text.size() <= shortText && printable(text) == text;
        if (isText)
            page.row(qtName(name, 22), qt(text));
        else
            addFile(page, context, name, entry.data.size(), offerOf(name + ".bin", entry.data));
    });
}

void addAttachedFiles(Page& page, Describer& describer, InspectorContext& context, const Trailer& trailer) {
    if (trailer.data.empty())
        return;
    const Bytes archive = tflite::movedTrailer(trailer, 0);
    const Result<ZipReader> zip = ZipReader::open(archive);
    if (!zip) {
        page.heading("Attached files");
        return addFile(page, context, "not a zip archive", trailer.data.size(), offerOf("attached.bin", trailer.data));
    }
    describer.addList("Attached files", zip->entries(), [&](const ZipReader::Entry& entry, std::size_t) {
        const auto contents = [archive, name = entry.name]() -> Result<Pieces> {
            GS_TRY(reader, ZipReader::open(archive));
            GS_TRY(file, reader.extract(name, limits::addedBytes));
            return Pieces{file};
        };
        addFile(page, context, entry.name, entry.size, {entry.name, contents});
    });
}

} // namespace

void describeModel(Page& page, InspectorContext& context) {
    Describer describer(page, context);
    const Document& document = context.diagramModel.document();
    const Model& model = document.model();
    const Manifest& manifest = model.manifest();
    const Graph& graph = model[document.shownGraph()];
    const Comparison* comparison = document.comparison();
    page.title(comparison ? qtName(comparison->otherName) : document.name(),
               (comparison ? "The second model" : qt(info(document.source().format).title)) + " · " +
                   qt(formatCount(model.nodeCount(), "operator")));
    if (!manifest.description.empty())
        page.paragraph(qtName(manifest.description));
    for (const std::string& notice : document.source().notices)
        page.paragraph(Markup(qt(notice)).withColour(theme().changed.strong));
    for (const auto& [heading, ports] : {std::pair("Inputs", &graph.inputs), {"Outputs", &graph.outputs}})
        describer.addList(heading, *ports, [&](ValueId id, std::size_t) {
            describer.addNamedTensor(id);
            if (document.plan().options.feed.contains(id))
                page.remark("checked with your data");
        });
    describer.addCommands({EditCommand::SetBatchSize});
    if (!edit::portsWithChannelsFirst(model, document.shownGraph()).empty())
        describer.addCommands({EditCommand::PutChannelsLast});
    addCosts(page, document.originalCosts(),
             document.currentStep() || comparison ? context.statistics.costsOf(document.snapshot())
                                                  : &document.originalCosts());
    if (const Shared<TargetReport> fit = context.diagramModel.analyses().fit())
        page.row("arena", qt(fit->describeArena()));
    if (model.graphs().size() > 1)
        describer.addList("Graphs", model.graphs(), [&](GraphId id, std::size_t) {
            page.row(describer.linkTo(id), qt(formatCount(model.nodesOf(id).size(), "operator")));
        });
    addSignatures(page, describer, manifest.signatures);
    addMetadata(page, describer, context, manifest.metadata);
    addAttachedFiles(page, describer, context, manifest.trailer);
    describer.addOperatorCounts(model.nodesOf(document.shownGraph()));
}

} // namespace gs::views
