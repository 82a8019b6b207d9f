#include "core/formats/text/text.h"
#include "core/ops/inference.h"
#include "core/ops/version.h"
#include "views/inspector/advice.h"
#include "views/inspector/describer.h"
#include "views/words.h"

namespace gs::views {
namespace {

QString scalesOf(const Quantization& quantization) {
    if (quantization.scale.size() == 1)
        return QString("scale %1 · zero point %2")
            .arg(numberLabel(quantization.scale[0]))
            .arg(quantization.zeroPoint.empty() ? 0 : quantization.zeroPoint[0]);
    return QString("%1 scales along axis %2").arg(quantization.scale.size()).arg(quantization.axis);
}

void addAttributes(Page& page, Describer& describer, const Node& node) {
    page.heading("Attributes");
    const TableSpec* options = info(node.op).options;
    for (const FieldSpec& field : options ? std::span(options->fields) : std::span<const FieldSpec>()) {
        const Attribute* stored = node.attributes.find(field.name);
        const std::optional<Attribute> value = stored ? std::optional(*stored) : field.defaultValue();
        if (!value)
            continue;
        const Markup shown = value->as<GraphId>() ? describer.linkTo(*value->as<GraphId>())
                                                  : qtName(text::toString(describer.view(), *value), 80);
        page.row(qt(field.name)
                     .replace("fused_activation_function", "activation")
                     .remove("_subgraph_index")
                     .replace('_', ' '),
                 stored ? shown : shown.coloured(theme().muted));
    }
    if (codeOf(node.op) < firstOwnCode)
        page.row("version", QString::number(versionOf(describer.view(), node)));
}

void addTensorRow(Page& page, Describer& describer, const std::string& label, ValueId id) {
    const Value& value = describer.view()[id];
    page.row(qt(label), describer.linkTo(id, (value.isVariable ? "state " : "") + typeLabel(value.type)));
    if (!value.quantization.scale.empty())
        page.remark(scalesOf(value.quantization));
}

void addSource(Page& page, Describer& describer, ValueId id) {
    const Value& value = describer.view()[id];
    if (value.data || value.isVariable)
        return;
    const QString name = qtName(value.name.empty() ? "an unnamed tensor" : value.name, Describer::briefName);
    const NodeId producer = describer.producerOf(id);
    page.remark("from " + (producer ? describer.linkTo(producer, name) : describer.linkTo(id, name)));
}

} // namespace

void describeNode(Page& page, Desk& desk) {
    const Document& document = desk.stage.document();
    Describer describer(page, desk);
    const Overlay& view = describer.view();
    const Node& node = view[document.selection().node];
    page.title(qt(titleOf(node)), qtName(nameOf(view, node), 110));
    if (document.selection().side == Side::Before && document.currentStep())
        page.paragraph(Markup("As it was before this change.").coloured(theme().changed.strong));
    if (const auto problem = diagnose(view, node))
        page.paragraph(Markup(capitalized(qt(*problem)) + '.').coloured(theme().removed.strong));
    addWhyNot(page, desk.advisor);
    addAttributes(page, describer, node);
    describer.addList("Operands", node.operands, [&](ValueId id, std::size_t index) {
        if (!id)
            return;
        addTensorRow(page, describer, parameterName(info(node.op).operands, index), id);
        addSource(page, describer, id);
        if (const Shared<Value> constant = describer.constantBehind(id))
            describer.addContents(constant);
    });
    describer.addList("Results", node.results, [&](ValueId id, std::size_t index) {
        addTensorRow(page, describer, parameterName(info(node.op).results, index), id);
    });
    describer.addReaders(node.results);
    addHistory(page, desk.advisor);
}

} // namespace gs::views
