#include "core/formats/as_read.h"
#include "core/formats/text/text.h"
#include "core/ops/descriptions.h"
#include "core/ops/dialect.h"
#include "core/ops/inference.h"
#include "core/ops/schedule.h"
#include "views/canvas/editing/questions.h"
#include "views/drawing/words.h"
#include "views/inspector/advice.h"
#include "views/inspector/describer.h"

namespace gs::views {
namespace {

QString scalesOf(const Quantization& quantization) {
    if (quantization.scale.size() == 1)
        return QString("scale %1 · zero point %2")
            .arg(numberLabel(quantization.scale[0]))
            .arg(quantization.zeroPoint.empty() ? 0 : quantization.zeroPoint[0]);
    return QString("%1 scales along axis %2").arg(quantization.scale.size()).arg(quantization.axis);
}

Markup valueOf(Describer& describer, NodeId id, const FieldSpec& field) {
    const Node& node = describer.view()[id];
    const std::optional<Attribute> value = attributeIn(node, field);
    const auto ask = [id, &field](Editing& editing) { askForAttribute(editing, id, field); };
    if (value && value->as<GraphId>())
        return describer.linkTo(*value->as<GraphId>()) + (describer.canEdit() ? describer.editable(" ▾", ask) : "");
    const QString sign = !describer.canEdit() ? "" : field.enumeration && !field.isVector ? "\u00a0▾" : "";
    const Markup shown = (value ? qtName(text::toString(describer.view(), *value), 80) : "none") + sign;
    return describer.editable(node.attributes.has(field.name) ? shown : shown.withColour(theme().muted), ask);
}

void addAttributes(Page& page, Describer& describer, NodeId id) {
    const Node& node = describer.view()[id];
    const TableSpec* options = info(node.op).options;
    if ((options && !options->fields.empty()) || node.op == Op::Custom || node.details.has(edit::customOptions) ||
        node.details.has(foreignAttributes))
        page.heading("Attributes");
    for (const FieldSpec& field : options ? std::span(options->fields) : std::span<const FieldSpec>())
        page.row(qt(field.name)
                     .replace("fused_activation_function", "activation")
                     .remove("_subgraph_index")
                     .replace('_', ' '),
                 valueOf(describer, id, field));
    if (const auto* foreign = node.details.get<Record>(foreignAttributes))
        for (const auto& [name, value] : *foreign)
            page.row(qtName(name, 24), qtName(text::toString(describer.view(), value), 80));
    const std::vector<edit::CustomOption> named = edit::customOptionsOf(node);
    for (const edit::CustomOption& option : std::span(named).first(std::min<std::size_t>(named.size(), 60))) {
        const auto ask = [id, option](Editing& editing) { askForCustomOption(editing, id, option); };
        const QString value = qtName(option.value.empty() ? "empty" : option.value, 40);
        page.row(qtName(option.name, 40).replace('_', ' '), option.isEditable ? describer.editable(value, ask) : value);
    }
    if (const auto* custom = node.details.get<Bytes>(edit::customOptions); custom || node.op == Op::Custom)
        page.row(named.empty() ? "custom options" : "as bytes",
                 describer.editable(sizeLabel(custom ? custom->size() : 0),
                                    [id](Editing& editing) { askForCustomOptions(editing, id); }));
}

/// The index is the operator's place in the file that an export would write, by which runtimes name it.
QString indexAndVersionOf(const Document& document, const Overlay& view, NodeId id) {
    QStringList parts;
    if (document.selection().side == Side::After) {
        const std::vector<NodeId> order = schedule(document.model(), view[id].graph);
        parts.append(QString("operator #%1").arg(std::ranges::find(order, id) - order.begin()));
    }
    if (const std::optional<std::int32_t> version = versionOf(view, view[id]))
        parts.append(QString("version %1").arg(*version));
    if (const auto* name = asRead::get<std::string>(view[id].details, asRead::nameKey))
        parts.append("named " + qtName(*name, 60));
    return capitalizeText(parts.join(" · "));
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
    const QString name =
        describer.shortName(value.name.empty() ? "an unnamed tensor" : value.name, describer.lettersInLine());
    const NodeId producer = describer.producerOf(id);
    page.remark("from " + (producer ? describer.linkTo(producer, name) : describer.linkTo(id, name)));
}

} // namespace

void describeNode(Page& page, InspectorContext& context) {
    const Document& document = context.diagramModel.document();
    Describer describer(page, context);
    const Overlay& view = describer.view();
    const NodeId selected = document.selection().node;
    const Node& node = view[selected];
    page.title(qt(titleOf(node)), qtName(nameOf(view, node), 110));

    if (document.selection().side == Side::Before && document.currentStep())
        page.paragraph(Markup("As it was before this change.").withColour(theme().changed.strong));
    page.footnote(qt(descriptionOf(node.op)));
    page.footnote(indexAndVersionOf(document, view, selected));
    const std::vector<edit::Problem>& problems = context.diagramModel.problems().all();
    const auto listed = std::ranges::find(problems, selected, &edit::Problem::node);
    if (const auto problem = listed != problems.end() && describer.canEdit() ? listed->reason : diagnose(view, node))
        page.paragraph(Markup(sentence(*problem)).withColour(theme().removed.strong));
    describer.addCommands({EditCommand::Rename, EditCommand::Rewire, EditCommand::Bypass, EditCommand::Delete});
    describer.addTracing();
    addWhyNot(page, context);
    addAttributes(page, describer, selected);
    describer.addList("Operands", node.operands, [&](ValueId id, std::size_t index) {
        const std::vector<Parameter>& parameters = info(node.op).operands;
        if (!id && index < parameters.size() && parameters[index].arity == Parameter::Arity::One)
            page.row(qt(parameters[index].name), describer.editable("missing", [selected, index](Editing& editing) {
                askForSource(editing, {selected, index});
            }));
        if (!id)
            return;
        addTensorRow(page, describer, parameterName(info(node.op).operands, index), id);
        addSource(page, describer, id);
        if (const Shared<Value> constant = describer.constantBehind(id))
            describer.addContents(constant);
        describer.addEarlierContents(id);
    });
    describer.addList("Results", node.results, [&](ValueId id, std::size_t index) {
        addTensorRow(page, describer, parameterName(info(node.op).results, index), id);
    });
    describer.addReaders(node.results);
    addHistory(page, context);
}

} // namespace gs::views
