#include "views/panels/memory_page.h"

#include "views/drawing/theme.h"
#include "views/drawing/words.h"
#include "views/panels/page_view.h"
#include "views/panels/plots.h"

#include <QHBoxLayout>

namespace gs::views {
namespace {

void compareWithLimit(Page& page, double needed, double limit) {
    if (needed > limit)
        page.row("over the limit by", Markup(qt(formatBytes(needed - limit))).withColour(theme().removed.strong));
    else
        page.row("to spare", qt(formatBytes(limit - needed)));
}

void describeArena(Page& page, Analyses& analyses) {
    constexpr std::size_t mostListed = 20;
    Document& document = analyses.document();
    const Result<Arena>* found = document.isLoaded() ? analyses.arena() : nullptr;
    if (!found || !*found)
        return page.paragraph(found ? sentence(found->error().message) : QString());
    const Arena& arena = **found;
    page.heading("Arena on " + qt(analyses.arenaTarget().name));
    page.row("in all", Markup(qt(formatBytes(arena.neededBytes()))).bold());
    page.row(arena.followsOfflinePlan ? "as the file plans it" : "activations", qt(formatBytes(arena.plannedBytes)));
    page.row("state and records", qt(formatBytes(arena.lastingBytes)));
    if (const std::optional<double> limit = analyses.arenaTarget().memory)
        compareWithLimit(page, arena.neededBytes(), *limit);
    if (!arena.tensorsAtPeak.empty())
        page.heading("Live at the peak");
    for (const Arena::LiveTensor& tensor :
         std::span(arena.tensorsAtPeak).first(std::min(arena.tensorsAtPeak.size(), mostListed))) {
        const auto reveal = [&document, id = tensor.id] { document.selectionModel().reveal({.tensor = id}); };
        page.row(page.link(document.shortName(document.model()[tensor.id].name, 22), reveal),
                 qt(formatBytes(tensor.bytes)));
    }
    if (arena.tensorsAtPeak.size() > mostListed)
        page.remark(QString("and %1 more").arg(arena.tensorsAtPeak.size() - mostListed));
}

} // namespace

QWidget* makeMemoryPage(Analyses& analyses) {
    auto* arena = new PageView("Arena", [&analyses](Page& page) {
        describeArena(page, analyses);
        return true;
    });
    arena->setFixedWidth(272);
    arena->setMinimumHeight(1);
    QObject::connect(&analyses, &Analyses::finished, arena, &PageView::outdate);
    QObject::connect(&analyses.document(), &Document::moved, arena, &PageView::outdate);

    auto* page = new QWidget;
    page->setObjectName("page");
    page->setAttribute(Qt::WA_StyledBackground);
    auto* layout = new QHBoxLayout(page);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(makeMemoryPlot(analyses), 1);
    layout->addWidget(arena);
    return page;
}

} // namespace gs::views
