#include "views/canvas/editing/questions.h"

#include "core/formats/text/snippets.h"
#include "views/drawing/words.h"

namespace gs::views {
namespace {

using MakeEdit = std::function<Result<Edit>(const std::string& typed)>;

Prompt::Commit makeCommit(Editing& editing, MakeEdit makeEdit) {
    return [&editing, makeEdit = std::move(makeEdit)](const QString& typed) {
        return editing.make(makeEdit(typed.toStdString()));
    };
}

void askForText(Editing& editing, const QString& caption, std::string_view text, MakeEdit makeEdit) {
    editing.popUp(Prompt::forText(caption, qt(text), makeCommit(editing, std::move(makeEdit)), editing.window()));
}

void askForChoice(Editing& editing, const QString& caption, const std::vector<Prompt::Choice>& choices,
                  std::function<Result<Edit>(std::size_t)> makeEdit) {
    const auto commit = [&editing, makeEdit = std::move(makeEdit)](std::size_t index) {
        return editing.make(makeEdit(index));
    };
    editing.popUp(Prompt::forChoice(caption, choices, commit, editing.window()));
}

MakeEdit typeSetter(const Model& model, ValueId tensor) {
    return [&model, tensor](const std::string& typed) {
        return text::parseType(typed, model[tensor].type.element).and_then([&](const TensorType& type) {
            return edit::setType(model, tensor, type);
        });
    };
}

/// One number, or a list of them.
template <class Number>
Result<std::vector<Number>> parseNumbers(const std::string& typed) {
    GS_TRY(parsed, text::parseElements(
                       typed, {std::is_integral_v<Number> ? ElementType::Int64 : ElementType::Float32, Shape{1}}));
    return parsed.second.template elements<Number>(parsed.second.size() / sizeof(Number));
}

template <class Number>
void askForQuantization(Editing& editing, ValueId tensor, const QString& caption,
                        std::vector<Number> Quantization::*part) {
    const Model& model = editing.model();
    const std::string list = text::spell(model, model[tensor].quantization.*part);
    askForText(editing, caption, list.substr(1, list.size() - 2), [&model, tensor, part](const std::string& typed) {
        return parseNumbers<Number>(typed).and_then([&](const std::vector<Number>& numbers) {
            Quantization quantization = model[tensor].quantization;
            quantization.*part = numbers;
            return edit::setQuantization(model, tensor, quantization);
        });
    });
}

void askForOneOf(Editing& editing, NodeId node, const FieldSpec& field, const QString& caption,
                 const std::optional<Attribute>& current) {
    const Model& model = editing.model();
    std::vector<Attribute> values;
    std::vector<Prompt::Choice> choices;
    const auto offer = [&](Attribute value, const QString& title) {
        choices.push_back({title, value == current ? "as it is" : ""});
        values.push_back(std::move(value));
    };
    if (field.enumeration)
        for (const EnumSpec::Member& member : field.enumeration->members)
            offer(Symbol{std::string(member.name)}, qt(member.name));
    else
        for (const GraphId graph : model.graphs())
            offer(graph, graphLabel(model, graph, 60));
    askForChoice(editing, caption, choices, [&model, node, &field, values](std::size_t index) {
        return edit::setAttribute(model, node, field.name, values[index]);
    });
}

} // namespace

std::vector<std::string> operandNamesOf(const Node& node) {
    const std::vector<Parameter>& parameters = info(node.op).operands;
    std::vector<std::string> names(
        std::max(parameters.size(), node.operands.size() + (isVariadic(parameters) ? 1 : 0)));
    for (std::size_t position = 0; position < names.size(); ++position)
        names[position] = parameterName(parameters, position);
    return names;
}

void askForOperator(Editing& editing, ValueId tensor, std::optional<edit::Socket> reader) {
    const Model& model = editing.model();
    std::vector<const OpInfo*> rows;
    for (const Op op : edit::insertableOperators(model, model[tensor].graph))
        rows.push_back(&info(op));
    std::ranges::sort(rows, {}, &OpInfo::title);
    std::vector<Prompt::Choice> choices;
    choices.reserve(rows.size());
    for (const OpInfo* row : rows)
        choices.push_back({qt(row->title), row->name == row->title ? "" : qt(row->name)});
    askForChoice(editing, "Insert an operator behind " + qtName(model[tensor].name, 40), choices,
                 [&model, rows, tensor, reader](std::size_t index) {
                     return edit::insert(model, rows[index]->op, tensor, reader);
                 });
}

void askForOperand(Editing& editing, NodeId id) {
    const Model& model = editing.model();
    const Node& node = model[id];
    std::vector<Prompt::Choice> choices;
    for (const std::string& name : operandNamesOf(node)) {
        const ValueId operand = choices.size() < node.operands.size() ? node.operands[choices.size()] : ValueId();
        choices.push_back({qt(name), operand ? qtName(model[operand].name, 60) : "not connected"});
    }
    if (choices.size() == 1)
        return askForSource(editing, {id, 0});
    const auto goOn = [&editing, id](std::size_t position) {
        // Once this prompt has closed.
        QMetaObject::invokeMethod(
            &editing,
            [&editing, id, position] {
                if (editing.model().find(id))
                    askForSource(editing, {id, position});
            },
            Qt::QueuedConnection);
        return Result<void>();
    };
    editing.popUp(
        Prompt::forChoice("Which operand of the " + qt(titleOf(node)) + '?', choices, goOn, editing.window()));
}

void askForSource(Editing& editing, edit::Socket socket) {
    const Model& model = editing.model();
    std::vector<Prompt::Choice> choices;
    if (socket.node)
        choices = {{"A new constant", "to fill in"}, {"Nothing", "if it is optional"}};
    const std::size_t special = choices.size();
    const std::vector<ValueId> tensors = orderedValues(model, editing.diagramModel().document().shownGraph());
    for (const ValueId id : tensors)
        choices.push_back({qtName(model[id].name), (model[id].data ? "constant " : "") + typeLabel(model[id].type)});
    const QString reader =
        socket.node ? "the " + qt(parameterName(info(model[socket.node].op).operands, socket.position)) : "the output";
    askForChoice(editing, "What is " + reader + " to be?", choices,
                 [&model, socket, tensors, special](std::size_t index) {
                     return index >= special ? edit::rewire(model, socket, tensors[index - special])
                            : index == 0     ? edit::connectConstant(model, socket)
                                             : edit::disconnect(model, socket);
                 });
}

void askForAttribute(Editing& editing, NodeId node, const FieldSpec& field) {
    const Model& model = editing.model();
    const std::optional<Attribute> current = attributeIn(model[node], field);
    const QString caption = qt(field.name);
    if (current && current->as<bool>())
        return editing.attempt(edit::setAttribute(model, node, field.name, !*current->as<bool>()));
    if (!field.isVector && (field.enumeration || field.refers == FieldSpec::Refers::ToGraph))
        return askForOneOf(editing, node, field, caption, current);
    const bool isText = !field.isVector && field.kind == FieldSpec::Kind::String;
    const MakeEdit makeEdit = [&model, node, &field, isText](const std::string& typed) {
        const bool needsBrackets = field.isVector && !field.isBytes() && typed.find('[') == std::string::npos;
        return (isText ? Result<Attribute>(typed) : text::parseAttribute(needsBrackets ? '[' + typed + ']' : typed))
            .and_then([&](const Attribute& value) { return edit::setAttribute(model, node, field.name, value); });
    };
    if (const auto* number = current ? current->as<std::int64_t>() : nullptr;
        number && field.width <= sizeof(int) && std::in_range<int>(*number))
        return editing.popUp(Prompt::forNumber(caption, static_cast<int>(*number), std::numeric_limits<int>::min(),
                                               makeCommit(editing, makeEdit), editing.window()));
    askForText(editing, caption,
               !current ? ""
               : isText ? *current->as<std::string>()
                        : text::spell(model, *current),
               makeEdit);
}

void askForCustomOptions(Editing& editing, NodeId node) {
    const Model& model = editing.model();
    const Attribute* current = model[node].details.find(edit::customOptions);
    askForText(editing, "The operator’s own options, as bytes", text::spell(model, current ? *current : Bytes()),
               [&model, node](const std::string& typed) {
                   return text::parseAttribute(typed).and_then([&](const Attribute& value) {
                       return edit::setAttribute(model, node, edit::customOptions, value);
                   });
               });
}

void askForCustomOption(Editing& editing, NodeId node, const edit::CustomOption& option) {
    askForText(editing, qtName(option.name, 60), option.value,
               [&model = editing.model(), node, name = option.name](const std::string& typed) {
                   return edit::setCustomOption(model, node, name, typed);
               });
}

void askForName(Editing& editing, ValueId tensor) {
    const Model& model = editing.model();
    askForText(editing, model.isPort(tensor) ? "The tensor’s name, also in signatures" : "The tensor’s name",
               model[tensor].name,
               [&model, tensor](const std::string& typed) { return edit::rename(model, tensor, typed); });
}

void askForType(Editing& editing, ValueId tensor) {
    askForText(editing, "A type such as f32[?,28,28], or a shape such as 1x28x28",
               toString(editing.model()[tensor].type), typeSetter(editing.model(), tensor));
}

bool askForUnknownShapes(Editing& editing, std::size_t firstInput) {
    const Model& model = editing.model();
    const std::vector<ValueId>& inputs = model[model.mainGraph()].inputs;
    const auto isUnknown = [&](ValueId id) {
        const auto& [element, shape] = model[id].type;
        return element != ElementType::String &&
               (!shape || (!shape->empty() && !isStatic({shape->begin() + 1, shape->end()})));
    };
    const auto input = std::find_if(inputs.begin() + static_cast<std::ptrdiff_t>(std::min(firstInput, inputs.size())),
                                    inputs.end(), isUnknown);
    if (input == inputs.end())
        return false;
    const Value& value = model[*input];
    const Prompt::Commit take = makeCommit(editing, typeSetter(model, *input));
    const auto commit = [&editing, take,
                         next = static_cast<std::size_t>(input - inputs.begin()) + 1](const QString& typed) {
        return take(typed).map([&] {
            QMetaObject::invokeMethod(
                &editing, [&editing, next] { askForUnknownShapes(editing, next); }, Qt::QueuedConnection);
        });
    };
    editing.popUp(Prompt::forText("The file leaves the shape of the input “" + qtName(value.name, 40) +
                                      "” open. Type one, such as 1x96x96x3, or [] for a scalar. Esc leaves it open.",
                                  value.type.shape ? qt(toString(*value.type.shape)) : "", commit, editing.window()));
    return true;
}

void askForScale(Editing& editing, ValueId tensor) {
    askForQuantization(editing, tensor, "The scale, one for each channel, or nothing", &Quantization::scale);
}

void askForZeroPoint(Editing& editing, ValueId tensor) {
    askForQuantization(editing, tensor, "The zero point, or one for each channel", &Quantization::zeroPoint);
}

void askForQuantizedAxis(Editing& editing, ValueId tensor) {
    const Model& model = editing.model();
    const MakeEdit makeEdit = [&model, tensor](const std::string& typed) {
        Quantization quantization = model[tensor].quantization;
        quantization.axis = std::stoi(typed);
        return edit::setQuantization(model, tensor, quantization);
    };
    editing.popUp(Prompt::forNumber("The axis of the channels", static_cast<int>(model[tensor].quantization.axis), 0,
                                    makeCommit(editing, makeEdit), editing.window()));
}

void askForValues(Editing& editing, ValueId constant) {
    const Model& model = editing.model();
    askForText(editing, "The stored values, in a row", text::spellElements(model, model[constant]),
               [&model, constant](const std::string& typed) {
                   return text::parseElements(typed, model[constant].type)
                       .and_then([&](const std::pair<TensorType, Bytes>& parsed) {
                           return edit::setValues(model, constant, parsed.first, parsed.second);
                       });
               });
}

void askForPinnedValue(Editing& editing, ValueId input) {
    const Model& model = editing.model();
    askForText(editing, "The value that it always has", model[input].type.element == ElementType::Bool ? "false" : "1",
               [&model, input](const std::string& typed) { return edit::pin(model, input, std::string_view(typed)); });
}

void askForBatchSize(Editing& editing) {
    const Model& model = editing.model();
    const GraphId graph = editing.diagramModel().document().shownGraph();
    askForText(editing, "The batch size, or ? to leave it open", "1", [&model, graph](const std::string& typed) {
        const QString size = QString::fromStdString(typed).trimmed();
        return edit::setBatchSize(model, graph, size == "?" ? dynamicDim : size.toInt());
    });
}

} // namespace gs::views
