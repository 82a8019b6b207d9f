#include "views/inspector/describer.h"

#include "views/drawing/words.h"
#include "views/inspector/charts.h"

#include <QAction>
#include <QLocale>

namespace gs::views {

QString sizeLabel(std::size_t bytes) {
    return QLocale::c().formattedDataSize(static_cast<qint64>(bytes), 1);
}

QString numberLabel(double number) {
    const bool isWhole = std::abs(number) < 1e10 && number == std::round(number);
    return QString::number(number, 'g', isWhole ? 10 : 4).replace('-', "−");
}

Describer::Describer(Page& page, InspectorContext& context)
    : _page(page), _context(context), _document(context.diagramModel.document()), _side(_document.selection().side),
      _view(_document.view(_side)) {}

Markup Describer::linkTo(const Selection& target, const QString& text) {
    return _page.link(text, [&document = _document, target] { document.selectionModel().reveal(target); });
}

Markup Describer::linkTo(NodeId node, const QString& text) {
    return linkTo({node, {}, _side}, text);
}

Markup Describer::linkTo(ValueId tensor, const QString& text) {
    return linkTo({{}, tensor, _side}, text);
}

Markup Describer::linkTo(GraphId graph) {
    if (!_view.model().find(graph))
        return "a removed graph";
    return _page.link(graphLabel(_view.model(), graph, 22),
                      [&document = _document, graph] { document.selectionModel().showGraph(graph); });
}

std::set<NodeId> Describer::nodesAmong(std::set<NodeId> candidates,
                                       const std::function<bool(const Node&)>& holds) const {
    for (const auto& entry : _view.exchangedNodes())
        candidates.insert(entry.first);
    std::erase_if(candidates, [&](NodeId id) { return !_view.find(id) || !holds(_view[id]); });
    return candidates;
}

NodeId Describer::producerOf(ValueId tensor) const {
    const Model& model = _view.model();
    const auto producers = nodesAmong({model.find(tensor) ? model.producer(tensor) : NodeId()},
                                      [&](const Node& node) { return std::ranges::count(node.results, tensor) > 0; });
    return producers.empty() ? NodeId() : *producers.begin();
}

Shared<Value> Describer::constantBehind(ValueId tensor) const {
    for (const Op unpacking : {Op::Dequantize, Op::Densify})
        if (const Shared<Node>& node = _view.find(producerOf(tensor));
            node && node->op == unpacking && node->operands.size() == 1 && node->operands[0])
            tensor = node->operands[0];
    return _view[tensor].data ? _view.find(tensor) : nullptr;
}

const Statistics* Describer::addContents(const Shared<Value>& constant) {
    constexpr std::size_t fewElements = 8;
    const Result<Statistics>* known = _context.statistics.statisticsOf(constant);
    if (!known || !*known) {
        _page.remark(known ? sizeLabel(constant->data->size()) + "; " + qt(known->error().message) : "Reading…");
        return nullptr;
    }
    const Statistics& statistics = **known;
    if (const std::size_t count = statistics.count + statistics.notFinite; count <= fewElements) {
        const Weights weights = *weightsOf(*constant);
        QStringList elements;
        for (std::size_t index = 0; index < count; ++index)
            elements.append(numberLabel(weights.realAt(index)));
        _page.remark('[' + elements.join(", ") + ']');
    } else if (statistics.least < statistics.most) {
        addHistogram(_page, statistics.histogram);
        _page.remark(
            QString("min %1 · mean %2 · max %3")
                .arg(numberLabel(statistics.least), numberLabel(statistics.mean), numberLabel(statistics.most)));
    } else if (statistics.count > 0) {
        _page.remark((statistics.notFinite > 0 ? "the finite ones are " : "all ") + numberLabel(statistics.least));
    }
    if (statistics.notFinite > 0)
        _page.remark(
            Markup(QString("%1 NaN or infinite").arg(statistics.notFinite)).withColour(theme().removed.strong));
    return &statistics;
}

void Describer::addEarlierContents(ValueId constant) {
    if (!_weightChanges)
        _weightChanges = _side == Side::After ? weightChangesIn(_document.model(), _document.shownPatch())
                                              : std::vector<WeightChange>();
    const auto change = std::ranges::find(*_weightChanges, constant, &WeightChange::id);
    if (change == _weightChanges->end())
        return;
    _page.footnote(Markup(_document.comparison() ? "In the first model" : "Before this change")
                       .withColour(theme().changed.strong));
    addContents(change->before);
    if (change->after->data->size() > mostBytesCompared)
        return;
    if (const std::optional<std::string> move = describeMove(*change))
        _page.remark(qt(*move));
}

void Describer::addNamedTensor(ValueId tensor) {
    const QString name = shortName(_view[tensor].name, lettersInLine());
    const QString type = typeLabel(_view[tensor].type);
    if (std::cmp_less(name.size() + type.size() + 3, lettersInLine()))
        return _page.row(linkTo(tensor, name), type);
    _page.row(linkTo(tensor, name), {});
    _page.remark(type);
}

void Describer::addTracing() {
    SelectionModel& selections = _document.selectionModel();
    if (!selections.canTrace())
        return;
    const auto link = [&](const QString& text, Flow flow) {
        const Markup words = selections.selection().trace == flow ? Markup(text).bold() : Markup(text);
        return _page.link(words, [&selections, flow] { selections.toggleTrace(flow); });
    };
    _page.footnote("Trace " + link("what\u00a0leads\u00a0here", Flow::Upstream) + " · " +
                   link("what\u00a0follows", Flow::Downstream));
}

void Describer::addReaders(const std::vector<ValueId>& tensors) {
    const Model& model = _view.model();
    std::set<NodeId> users;
    for (const ValueId id : tensors)
        for (const Use& use : model.find(id) ? model.uses(id) : std::span<const Use>())
            users.insert(use.node);
    const std::set<ValueId> read(tensors.begin(), tensors.end());
    users = nodesAmong(users, [&](const Node& node) {
        return std::ranges::any_of(node.operands, [&](ValueId id) { return read.contains(id); });
    });
    addList("Read by", std::vector(users.begin(), users.end()), [&](NodeId id, std::size_t) {
        const std::string title = shortenText(titleOf(_view[id]), 20);
        _page.row(qt(title), linkTo(id, _document.shortName(nameOf(_view, _view[id]),
                                                            std::max<std::size_t>(lettersInLine(), 30) - 2 -
                                                                std::min<std::size_t>(title.size(), 20))));
    });
}

Markup Describer::editable(const Markup& text, std::function<void(Editing&)> ask) {
    return canEdit() ? _page.link(text, [&editing = _context.editing, ask = std::move(ask)] { ask(editing); }) : text;
}

void Describer::addCommands(std::initializer_list<EditCommand> commands) {
    std::optional<Markup> links;
    for (const EditCommand command : commands) {
        QAction* action = _context.editing.actionFor(command);
        if (!canEdit() || !action->isEnabled())
            continue;
        const QString text = action->text().remove('&').replace(' ', u'\u00a0');
        links = (links ? *links + " · " : Markup()) + _page.link(text, [action] { action->trigger(); });
    }
    if (links)
        _page.footnote(*links);
}

void Describer::addOperatorCounts(const std::set<NodeId>& nodes) {
    std::map<std::pair<Op, std::string_view>, std::size_t> counts;
    for (const NodeId id : nodes)
        ++counts[{_view[id].op, _view[id].customCode}];
    std::vector<std::pair<QString, std::size_t>> sorted;
    sorted.reserve(counts.size());
    for (const auto& [kind, count] : counts)
        sorted.emplace_back(qt(titleOf({.op = kind.first, .customCode = std::string(kind.second)})), count);
    std::ranges::stable_sort(sorted, std::greater(), [](const auto& entry) { return entry.second; });
    addList("Operators", sorted, [&](const auto& entry, std::size_t) {
        const QString query = "op:" + QString(entry.first).remove(' ');
        _page.row(_page.link(entry.first.left(briefName),
                             [&search = _context.diagramModel.search(), query] { search.setQuery(query); }),
                  QString::number(entry.second));
    });
}

} // namespace gs::views
