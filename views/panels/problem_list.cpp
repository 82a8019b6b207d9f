#include "views/panels/problem_list.h"

#include "core/base/grouping.h"
#include "core/ops/op.h"
#include "views/drawing/words.h"

namespace gs::views {
namespace {

template <class Problem>
std::vector<NodeId> nodesOf(const std::vector<const Problem*>& group) {
    std::vector<NodeId> nodes(group.size());
    std::ranges::transform(group, nodes.begin(), &Problem::node);
    return nodes;
}

QString describePlaces(const Document& document, std::span<const NodeId> nodes) {
    constexpr std::size_t mostNamed = 3;
    const Model& model = document.model();
    QStringList places;
    for (const NodeId id : nodes.first(std::min(nodes.size(), mostNamed)))
        places.append(id && model.find(id)
                          ? qt(titleOf(model[id])) + ' ' + document.shortName(nameOf(model, model[id]), 40)
                          : "The model");
    return places.join(", ") + (nodes.size() > mostNamed ? QString(" and %1 more").arg(nodes.size() - mostNamed) : "");
}

} // namespace

ProblemList::ProblemList(Analyses& analyses, Problems& problems) : _analyses(analyses), _problems(problems) {
    setAccessibleName("Problems");
    setWordWrap(true);
    refresh();
    connect(&problems, &Problems::changed, this, &ProblemList::refresh);
    connect(&analyses, &Analyses::fitChanged, this, &ProblemList::refresh);
    connect(this, &QListWidget::itemClicked, this, &ProblemList::visit);
    connect(this, &QListWidget::itemActivated, this, &ProblemList::visit);
}

std::size_t ProblemList::placeCount() const {
    return _problems.all().size() + (_analyses.fit() ? _analyses.fit()->problems.size() : 0);
}

void ProblemList::refresh() {
    clear();
    _rows.clear();
    for (const auto& group : groupBy(_problems.all(), &edit::Problem::reason))
        addRow(nodesOf(group), qt(group[0]->reason) + '.');
    if (const Shared<TargetReport> fit = _analyses.fit())
        for (const auto& group : fit->groups())
            addRow(nodesOf(group), qt(group[0]->reason) + ". " + sentence(group[0]->advice));
    if (_rows.empty())
        (new QListWidgetItem("None. What blocks the export shows here, and what the chosen target refuses.", this))
            ->setFlags({});
    Q_EMIT refreshed();
}

void ProblemList::addRow(std::vector<NodeId> nodes, const QString& reason) {
    constexpr std::size_t mostListed = 500;
    if (_rows.size() == mostListed)
        return;
    addItem(describePlaces(_analyses.document(), nodes) + ": " + reason);
    _rows.push_back(std::move(nodes));
}

/// Each further click goes to the next place with that reason.
void ProblemList::visit(const QListWidgetItem* item) {
    if (_rows.empty())
        return;
    Document& document = _analyses.document();
    const std::vector<NodeId>& nodes = _rows[static_cast<std::size_t>(row(item))];
    const auto shown = std::ranges::find(nodes, document.selection().node);
    document.selectionModel().reveal({nodes.end() - shown > 1 ? shown[1] : nodes[0]});
}

} // namespace gs::views
