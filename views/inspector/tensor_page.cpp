#include "core/formats/as_read.h"
#include "core/formats/npy.h"
#include "core/formats/text/text.h"
#include "views/canvas/editing/questions.h"
#include "views/drawing/words.h"
#include "views/inspector/activations.h"
#include "views/inspector/charts.h"
#include "views/inspector/describer.h"

namespace gs::views {
namespace {

QString kindOf(const Overlay& view, ValueId id) {
    const Shared<Graph>& graph = view.model().find(view[id].graph);
    if (graph && std::ranges::count(graph->inputs, id) > 0)
        return "Input";
    if (graph && std::ranges::count(graph->outputs, id) > 0)
        return "Output";
    return view[id].data ? "Constant" : view[id].isVariable ? "State" : "Tensor";
}

template <class Numbers>
QString rangeOf(const Numbers& numbers) {
    const auto [least, most] = std::ranges::minmax(numbers);
    const QString first = numberLabel(static_cast<double>(least));
    return least == most ? first : first + " to " + numberLabel(static_cast<double>(most));
}

void addScalesByChannel(Page& page, Describer& describer, InspectorContext& context, ValueId id) {
    constexpr std::size_t mostRows = 6;
    const Shared<Value>& tensor = describer.view().find(id);
    const Quantization& quantization = tensor->quantization;
    std::vector<TensorProfile::Range> bars;
    for (const float scale : quantization.scale)
        bars.push_back({0, scale});
    page.heading("Scale by channel");
    addRangeBars(page, bars, std::numeric_limits<float>::infinity());
    for (std::size_t channel = 0; channel < std::min(bars.size(), mostRows); ++channel) {
        const std::int64_t zeroPoint = channel < quantization.zeroPoint.size() ? quantization.zeroPoint[channel] : 0;
        page.row(QString::number(channel), numberLabel(quantization.scale[channel]) +
                                               (zeroPoint == 0 ? "" : QString(", zero point %1").arg(zeroPoint)));
    }
    const auto showAll = [&context, tensor, editable = describer.canEdit() ? id : ValueId()] {
        context.showScales(tensor, editable);
    };
    page.paragraph(page.link(QString("All %1 scales").arg(bars.size()), showAll));
}

void addQuantization(Page& page, Describer& describer, ValueId id) {
    const Overlay& view = describer.view();
    const Quantization& quantization = view[id].quantization;
    const auto editable = [&](const QString& text, void (*ask)(Editing&, ValueId)) {
        return describer.editable(text, [ask, id](Editing& editing) { ask(editing, id); });
    };
    if (quantization.empty() && (isFloat(view[id].type.element) || !describer.canEdit()))
        return;
    page.heading("Quantization");
    const Floats& scales = quantization.scale;
    page.row("scale", editable(scales.empty()      ? "none"
                               : scales.size() > 1 ? rangeOf(scales)
                                                   : qt(fmt::format("{}", scales[0])),
                               askForScale));
    if (!quantization.zeroPoint.empty())
        page.row("zero point", editable(rangeOf(quantization.zeroPoint), askForZeroPoint));
    if (scales.size() > 1 || (!scales.empty() && view[id].data))
        page.row(scales.size() > 1 ? QString("%1 channels").arg(scales.size()) : "channels",
                 editable(QString("along axis %1").arg(quantization.axis), askForQuantizedAxis));
    for (const auto& [name, field] : quantization.more)
        page.row(qtName(name).replace('_', ' '), qtName(text::toString(view, field), 60));
    if (!quantization.scale.empty())
        page.remark("real = scale × (stored − zero point)");
}

void addValues(Page& page, Describer& describer, InspectorContext& context, const Shared<Value>& constant,
               ValueId editable) {
    page.heading(constant->quantization.scale.empty() ? "Values" : "Real values");
    const Statistics* statistics = describer.addContents(constant);
    if (!statistics)
        return;
    if (statistics->count > 1) {
        page.row("standard deviation", numberLabel(statistics->deviation));
        page.row("zeros", QString("%1 of %2").arg(statistics->zeros).arg(statistics->count));
    }
    page.row("stored as", qt(info(constant->type.element).name) + (constant->isEncoded() ? ", sparse, " : ", ") +
                              sizeLabel(constant->data->size()));
    const auto file = [constant] {
        return weightsOf(*constant).and_then([](const Weights& weights) {
            return npy::write({weights.stored.type, weights.stored.data});
        });
    };
    page.paragraph(
        page.link("Show all", [&context, constant, editable] { context.showValues(constant, editable); }) + " · " +
        page.link("Save as .npy…", [&context, offer = Offer{constant->name + ".npy", file}] { context.save(offer); }));
    if (!editable)
        return;
    constexpr std::size_t mostToType = 256;
    const Markup load = describer.editable("Load from .npy…",
                                           [editable](Editing& editing) { Q_EMIT editing.valuesFileWanted(editable); });
    const bool canBeTyped =
        statistics->count <= mostToType && constant->isPlainConstant() && holdsNumbers(constant->type.element);
    page.paragraph(canBeTyped ? describer.editable("Type values…",
                                                   [editable](Editing& editing) { askForValues(editing, editable); }) +
                                    " · " + load
                              : load);
}

} // namespace

void describeTensor(Page& page, InspectorContext& context) {
    Describer describer(page, context);
    const Overlay& view = describer.view();
    const ValueId id = context.diagramModel.document().selection().tensor;
    const Value& value = view[id];
    page.title(kindOf(view, id), qtName(value.name));
    describer.addCommands({EditCommand::Rename, EditCommand::MakeInput, EditCommand::MakeOutput, EditCommand::Pin,
                           EditCommand::MovePortEarlier, EditCommand::MovePortLater, EditCommand::Delete});
    describer.addTracing();
    page.row("type", describer.editable(typeLabel(value.type), [id](Editing& editing) { askForType(editing, id); }));
    if (const std::string named = asRead::typeWithNames(value); named != toString(value.type))
        page.row("declared", qtName(named, 80));
    if (const auto bytes = value.type.byteSize(); bytes && !value.data)
        page.row("size", sizeLabel(*bytes));
    if (const NodeId producer = describer.producerOf(id))
        page.row("from", describer.linkTo(producer, qt(titleOf(view[producer]))));
    for (const Signature& signature : view.model().manifest().signatures)
        for (const auto* ports : {&signature.inputs, &signature.outputs})
            for (const Signature::Port& port : *ports)
                if (port.value == id)
                    page.row("in " + qtName(signature.key, Describer::briefName),
                             qtName(port.name, Describer::briefName));
    if (const Shared<Value> constant = describer.constantBehind(id))
        addValues(page, describer, context, constant, describer.canEdit() && value.data ? id : ValueId());
    else if (!value.isVariable)
        addActivations(page, context, id);
    describer.addEarlierContents(id);
    addQuantization(page, describer, id);
    if (value.quantization.scale.size() > 1)
        addScalesByChannel(page, describer, context, id);
    describer.addReaders({id});
}

} // namespace gs::views
