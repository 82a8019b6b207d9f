#include "views/panels/descriptions.h"

#include "core/formats/text/text.h"
#include "core/ir/elements.h"
#include "core/ops/inference.h"
#include "core/ops/version.h"
#include "views/panels/advice.h"
#include "views/theme.h"
#include "views/words.h"

#include <QLocale>

namespace gs::views {
namespace {

constexpr std::size_t mostListed = 40;
constexpr std::size_t briefName = 34;

QString typeLabel(const TensorType& type) {
    return qt(info(type.element).name) + ' ' + shapeLabel(type);
}

QString sizeLabel(std::size_t bytes) {
    return QLocale::c().formattedDataSize(static_cast<qint64>(bytes), 1);
}

QString numberLabel(double number) {
    return QString::number(number, 'g', 4).replace('-', "−");
}

/// A few elements as they are, and more by their range.
QString contentsOf(const Value& constant) {
    constexpr std::size_t fewElements = 6;
    constexpr std::size_t mostRead = std::size_t{1} << 23;
    const auto count =
        static_cast<std::size_t>(constant.type.shape ? elementCount(*constant.type.shape).value_or(0) : 0);
    if (constant.isEncoded() || !holdsNumbers(constant.type.element) || count == 0 || count > mostRead)
        return sizeLabel(constant.data->size()) + (constant.isEncoded() ? ", sparse or compressed" : "");
    QStringList elements;
    double least = std::numeric_limits<double>::infinity();
    double most = -least;
    double sum = 0;
    for (std::size_t index = 0; index < count; ++index) {
        const double element = toDouble(numberAt(constant.type.element, *constant.data, index));
        least = std::min(least, element);
        most = std::max(most, element);
        sum += element;
        if (count <= fewElements)
            elements.append(numberLabel(element));
    }
    return count <= fewElements
               ? '[' + elements.join(", ") + ']'
               : QString("min %1 · mean %2 · max %3")
                     .arg(numberLabel(least), numberLabel(sum / static_cast<double>(count)), numberLabel(most));
}

QString scalesOf(const Quantization& quantization) {
    if (quantization.scale.size() == 1)
        return QString("scale %1 · zero point %2")
            .arg(numberLabel(quantization.scale[0]))
            .arg(quantization.zeroPoint.empty() ? 0 : quantization.zeroPoint[0]);
    return QString("%1 scales along axis %2").arg(quantization.scale.size()).arg(quantization.axis);
}

class Describer {
public:
    explicit Describer(Document& document)
        : _document(document), _side(document.selection().side), _view(document.view(_side)) {}

    Page node(Advisor& advisor) {
        const Node& node = _view[_document.selection().node];
        _page.title(qt(titleOf(node)), qtName(nameOf(_view, node)));
        if (_side == Side::Before && _document.currentStep())
            _page.paragraph(Markup("As it was before this change.").coloured(theme().changed.strong));
        if (const auto problem = diagnose(_view, node))
            _page.paragraph(Markup(capitalized(qt(*problem)) + '.').coloured(theme().removed.strong));
        addWhyNot(_page, advisor);
        addAttributes(node);
        addList("Operands", node.operands, [&](ValueId id, std::size_t index) {
            addValue(qt(parameterName(info(node.op).operands, index)), id, sourceOf(id));
        });
        addList("Results", node.results, [&](ValueId id, std::size_t index) {
            addValue(qt(parameterName(info(node.op).results, index)), id, {});
        });
        addReaders(node.results);
        addHistory(_page, advisor);
        return std::move(_page);
    }

    Page port() {
        const ValueId id = _document.selection().port;
        const Shared<Graph>& graph = model().find(_view[id].graph);
        _page.title(graph && std::ranges::count(graph->inputs, id) > 0 ? "Input" : "Output", qtName(_view[id].name));
        _page.heading("Tensor");
        addValue("type", id, {});
        if (const Selection source = sourceOf(id); source.node)
            _page.row("from", linkTo(source, qt(titleOf(_view[source.node]))));
        for (const Signature& signature : model().manifest().signatures)
            for (const auto* ports : {&signature.inputs, &signature.outputs})
                for (const Signature::Port& port : *ports)
                    if (port.value == id)
                        _page.row("in " + qtName(signature.key, briefName), qtName(port.name, briefName));
        addReaders({id});
        return std::move(_page);
    }

    Page wholeModel() {
        const Manifest& manifest = model().manifest();
        const Graph& graph = model()[_document.shownGraph()];
        const bool isOther = _document.future().comparison && _document.currentStep();
        _page.title(isOther ? qtName(_document.currentStep()->subject) : _document.name(),
                    (isOther ? "The second model"
                             : QStringList{"TFLite", "Circle", "Text form"}.at(static_cast<int>(_document.format()))) +
                        " · " + qt(counted(model().nodeCount(), "operator")));
        if (!manifest.description.empty())
            _page.paragraph(qtName(manifest.description));
        for (const std::string& notice : _document.notices())
            _page.paragraph(Markup(qt(notice)).coloured(theme().changed.strong));
        for (const auto& [heading, ports] : {std::pair("Inputs", &graph.inputs), {"Outputs", &graph.outputs}})
            addList(heading, *ports, [&](ValueId id, std::size_t) {
                _page.row(linkTo({{}, id}, qtName(model()[id].name, 22)), typeLabel(model()[id].type));
                if (_document.plan().options.feed.contains(id))
                    _page.remark("checked with your data");
            });
        addCosts(_page, _document.originalCosts(),
                 _document.currentStep() ? costsOf(model()) : _document.originalCosts());
        if (model().graphs().size() > 1)
            addList("Graphs", model().graphs(), [&](GraphId id, std::size_t) {
                _page.row(linkTo(id), qt(counted(model().nodesOf(id).size(), "operator")));
            });
        addOperatorCounts();
        addList("Signatures", manifest.signatures, [&](const Signature& signature, std::size_t) {
            _page.row(qtName(signature.key, briefName), linkTo(signature.graph));
        });
        addList("Metadata", manifest.metadata, [&](const Metadata& entry, std::size_t) {
            _page.row(qtName(entry.name.value_or("unnamed"), 24), sizeLabel(entry.data.size()));
        });
        if (!manifest.trailer.data.empty())
            _page.row("attached files", sizeLabel(manifest.trailer.data.size()));
        return std::move(_page);
    }

private:
    const Model& model() const { return _document.model(); }

    template <class Items, class Add>
    void addList(const QString& heading, const Items& items, Add add) {
        if (!items.empty())
            _page.heading(heading);
        for (std::size_t index = 0; index < std::min(items.size(), mostListed); ++index)
            add(items[index], index);
        if (items.size() > mostListed)
            _page.remark(QString("and %1 more").arg(items.size() - mostListed));
    }

    Markup linkTo(Selection target, const QString& text) {
        return _page.link(text, [&document = _document, target] { document.reveal(target); });
    }

    Markup linkTo(GraphId graph) {
        if (!model().find(graph))
            return "a removed graph";
        return _page.link(graphLabel(model(), graph, 22),
                          [&document = _document, graph] { document.showGraph(graph); });
    }

    /// The nodes on this side of the step that `holds` is true of, among the patch's and the `candidates`.
    std::set<NodeId> nodesAmong(std::set<NodeId> candidates, const std::function<bool(const Node&)>& holds) const {
        for (const auto& entry : _view.exchangedNodes())
            candidates.insert(entry.first);
        std::erase_if(candidates, [&](NodeId id) { return !_view.find(id) || !holds(_view[id]); });
        return candidates;
    }

    Selection sourceOf(ValueId id) const {
        if (!id || _view[id].data || _view[id].isVariable)
            return {};
        const auto producers = nodesAmong({model().find(id) ? model().producer(id) : NodeId()},
                                          [&](const Node& node) { return std::ranges::count(node.results, id) > 0; });
        return producers.empty() ? Selection{{}, id, _side} : Selection{*producers.begin(), {}, _side};
    }

    void addValue(const QString& label, ValueId id, Selection source) {
        if (!id)
            return;
        const Value& value = _view[id];
        _page.row(label, (value.isVariable ? "state " : "") + typeLabel(value.type));
        if (source)
            _page.remark("from " +
                         linkTo(source, qtName(value.name.empty() ? "an unnamed tensor" : value.name, briefName)));
        if (value.data)
            _page.remark(contentsOf(value));
        if (!value.quantization.scale.empty())
            _page.remark(scalesOf(value.quantization));
    }

    void addAttributes(const Node& node) {
        _page.heading("Attributes");
        const TableSpec* options = info(node.op).options;
        for (const FieldSpec& field : options ? std::span(options->fields) : std::span<const FieldSpec>()) {
            const Attribute* stored = node.attributes.find(field.name);
            const std::optional<Attribute> value = stored ? std::optional(*stored) : field.defaultValue();
            if (!value)
                continue;
            const Markup shown =
                value->as<GraphId>() ? linkTo(*value->as<GraphId>()) : qtName(text::toString(_view, *value), 80);
            _page.row(qt(field.name)
                          .replace("fused_activation_function", "activation")
                          .remove("_subgraph_index")
                          .replace('_', ' '),
                      stored ? shown : shown.coloured(theme().muted));
        }
        if (codeOf(node.op) < firstOwnCode)
            _page.row("version", QString::number(versionOf(_view, node)));
    }

    void addReaders(const std::vector<ValueId>& values) {
        std::set<NodeId> users;
        for (const ValueId id : values)
            for (const Use& use : model().find(id) ? model().uses(id) : std::span<const Use>())
                users.insert(use.node);
        const std::set<ValueId> read(values.begin(), values.end());
        users = nodesAmong(users, [&](const Node& node) {
            return std::ranges::any_of(node.operands, [&](ValueId id) { return read.contains(id); });
        });
        addList("Read by", std::vector(users.begin(), users.end()), [&](NodeId id, std::size_t) {
            _page.row(qt(titleOf(_view[id])), linkTo({id, {}, _side}, qtName(nameOf(_view, _view[id]), 20)));
        });
    }

    void addOperatorCounts() {
        std::map<std::string, std::size_t> counts;
        for (const NodeId id : model().nodesOf(_document.shownGraph()))
            ++counts[titleOf(model()[id])];
        std::vector<std::pair<std::string, std::size_t>> sorted(counts.begin(), counts.end());
        std::ranges::stable_sort(sorted, std::greater(), [](const auto& entry) { return entry.second; });
        addList("Operators", sorted, [&](const auto& entry, std::size_t) {
            _page.row(qtName(entry.first, briefName), QString::number(entry.second));
        });
    }

    Document& _document;
    Side _side;
    Overlay _view;
    Page _page;
};

} // namespace

Page describeNode(Advisor& advisor) {
    return Describer(advisor.document()).node(advisor);
}

Page describePort(Document& document) {
    return Describer(document).port();
}

Page describeModel(Document& document) {
    return Describer(document).wholeModel();
}

} // namespace gs::views
