#include "core/formats/npy.h"
#include "core/formats/text/text.h"
#include "views/inspector/describer.h"
#include "views/words.h"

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

void addQuantization(Page& page, const Overlay& view, const Value& value) {
    const Quantization& quantization = value.quantization;
    if (quantization.empty())
        return;
    page.heading("Quantization");
    if (quantization.scale.size() > 1)
        page.row("channels", QString("%1, along axis %2").arg(quantization.scale.size()).arg(quantization.axis));
    if (!quantization.scale.empty())
        page.row("scale", quantization.scale.size() > 1 ? rangeOf(quantization.scale)
                                                        : qt(fmt::format("{}", quantization.scale[0])));
    if (!quantization.zeroPoint.empty())
        page.row("zero point", rangeOf(quantization.zeroPoint));
    for (const auto& [name, field] : quantization.more)
        page.row(qtName(name).replace('_', ' '), qtName(text::toString(view, field), 60));
    if (!quantization.scale.empty())
        page.remark("real = scale × (stored − zero point)");
}

void addValues(Page& page, Describer& describer, Desk& desk, const Shared<Value>& constant) {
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
        page.link("Show all", [&desk, constant] { desk.showValues(constant); }) + " · " +
        page.link("Save as .npy…", [&desk, offer = Offer{constant->name + ".npy", file}] { desk.save(offer); }));
}

} // namespace

void describeTensor(Page& page, Desk& desk) {
    Describer describer(page, desk);
    const Overlay& view = describer.view();
    const ValueId id = desk.stage.document().selection().tensor;
    const Value& value = view[id];
    page.title(kindOf(view, id), qtName(value.name));
    page.row("type", typeLabel(value.type));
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
        addValues(page, describer, desk, constant);
    addQuantization(page, view, value);
    describer.addReaders({id});
}

} // namespace gs::views
