#include "views/panels/problem_list.h"

#include "core/ops/op.h"
#include "views/drawing/words.h"

namespace gs::views {
namespace {

/// The groups are in the order of their first problems.
std::vector<std::vector<const edit::Problem*>> groupByReason(const std::vector<edit::Problem>& problems) {
    std::vector<std::vector<const edit::Problem*>> groups;
    std::map<std::string_view, std::size_t> places;
    for (const edit::Problem& problem : problems) {
        const std::size_t place = places.try_emplace(problem.reason, groups.size()).first->second;
        groups.resize(places.size());
        groups[place].push_back(&problem);
    }
    return groups;
}

QString describeGroup(const Document& document, std::span<const edit::Problem* const> group) {
    constexpr std::size_t mostNamed = 3;
    const Model& model = document.model();
    QStringList places;
    for (const edit::Problem* problem : group.first(std::min(group.size(), mostNamed)))
        places.append(qt(titleOf(model[problem->node])) + ' ' +
                      document.shortName(nameOf(model, model[problem->node]), 40));
    const QString more = group.size() > mostNamed ? QString(" and %1 more").arg(group.size() - mostNamed) : "";
    return places.join(", ") + more + ": " + qt(group[0]->reason) + '.';
}

} // namespace

ProblemList::ProblemList(Document& document, Problems& problems) {
    setAccessibleName("Problems");
    setWordWrap(true);
    const auto refresh = [this, &document, &problems] {
        constexpr std::size_t mostListed = 500;
        clear();
        const auto groups = groupByReason(problems.all());
        for (const auto& group : std::span(groups).first(std::min(groups.size(), mostListed)))
            addItem(describeGroup(document, group));
        if (groups.empty())
            (new QListWidgetItem("None. What blocks the export shows here, such as a conflict that an edit leaves.",
                                 this))
                ->setFlags({});
    };
    refresh();
    connect(&problems, &Problems::changed, this, refresh);
    // Each further click goes to the next place with that reason.
    const auto visit = [this, &document, &problems](QListWidgetItem* item) {
        const auto groups = groupByReason(problems.all());
        if (groups.empty())
            return;
        const auto& group = groups[static_cast<std::size_t>(row(item))];
        const auto shown = std::ranges::find(group, document.selection().node, &edit::Problem::node);
        document.selectionModel().reveal({(group.end() - shown > 1 ? shown[1] : group[0])->node});
    };
    connect(this, &QListWidget::itemClicked, this, visit);
    connect(this, &QListWidget::itemActivated, this, visit);
}

} // namespace gs::views
