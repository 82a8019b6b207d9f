#include "views/panels/problem_list.h"

#include "views/drawing/words.h"

namespace gs::views {

ProblemList::ProblemList(Document& document, Problems& problems) {
    setAccessibleName("Problems");
    setWordWrap(true);
    const auto refresh = [this, &document, &problems] {
        constexpr std::size_t mostListed = 500;
        clear();
        const Model& model = document.model();
        for (const auto& [node, reason] : std::span(problems.all()).first(std::min(problems.all().size(), mostListed)))
            addItem(qt(titleOf(model[node])) + ' ' + qtName(nameOf(model, model[node]), 40) + ": " + qt(reason) + '.');
        if (problems.all().empty())
            (new QListWidgetItem("None. A conflict that an edit leaves shows here, and blocks the export.", this))
                ->setFlags({});
    };
    refresh();
    connect(&problems, &Problems::changed, this, refresh);
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
        connect(this, signal, this, [this, &document, &problems](QListWidgetItem* item) {
            if (!problems.all().empty())
                document.selectionModel().reveal({problems.all()[static_cast<std::size_t>(row(item))].node});
        });
}

} // namespace gs::views
