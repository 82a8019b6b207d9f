#include "views/panels/graph_choice.h"

#include "views/words.h"

namespace gs::views {

GraphChoice::GraphChoice(Document& document) : _document(document) {
    setAccessibleName("Graph");
    setToolTip("The graph to show");
    setSizeAdjustPolicy(AdjustToContents);
    connect(this, &QComboBox::activated, this,
            [this](int index) { _document.showGraph(_graphs[static_cast<std::size_t>(index)]); });
    connect(&document, &Document::moved, this, &GraphChoice::refresh);
    connect(&document, &Document::graphChanged, this, &GraphChoice::refresh);
}

void GraphChoice::refresh() {
    _graphs = _document.model().graphs();
    clear();
    for (const GraphId graph : _graphs)
        addItem(graphLabel(_document.model(), graph, 28));
    setCurrentIndex(static_cast<int>(std::ranges::find(_graphs, _document.shownGraph()) - _graphs.begin()));
}

} // namespace gs::views
