#include "views/panels/breadcrumb.h"

#include "views/document/places.h"
#include "views/drawing/words.h"
#include "views/panels/labels.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QPushButton>

namespace gs::views {

Breadcrumb::Breadcrumb(Document& document) : _document(document), _callers(new QHBoxLayout), _choice(styledComboBox()) {
    setObjectName("breadcrumb");
    setAttribute(Qt::WA_StyledBackground);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    hide();
    _choice->setAccessibleName("Graph to show");
    _choice->setToolTip("The graph to show");
    _choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(16, 3, 16, 4);
    layout->addLayout(_callers);
    layout->addWidget(_choice);
    layout->addStretch();
    connect(_choice, &QComboBox::activated, this,
            [this](int index) { _document.selectionModel().showGraph(_graphs[static_cast<std::size_t>(index)]); });
    connect(&document, &Document::moved, this, &Breadcrumb::refresh);
    connect(&document.selectionModel(), &SelectionModel::graphChanged, this, &Breadcrumb::refresh);
}

void Breadcrumb::refresh() {
    const Model& model = _document.model();
    _graphs = model.graphs();
    setVisible(_graphs.size() > 1);
    _choice->clear();
    for (const GraphId graph : _graphs)
        _choice->addItem(graphLabel(model, graph, 40));
    _choice->setCurrentIndex(static_cast<int>(std::ranges::find(_graphs, _document.shownGraph()) - _graphs.begin()));

    while (const std::unique_ptr<QLayoutItem> item{_callers->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    constexpr int mostCallers = 4;
    NodeId caller = callerOf(model, _document.shownGraph());
    for (int count = 0; caller && count < mostCallers; ++count, caller = callerOf(model, model[caller].graph))
        addCaller(caller);
}

void Breadcrumb::addCaller(NodeId caller) {
    const Model& model = _document.model();
    auto* button = new QPushButton(withoutMnemonics(graphLabel(model, model[caller].graph, 24)));
    button->setObjectName("link");
    button->setCursor(Qt::PointingHandCursor);
    button->setToolTip(toolTipFor("Back to " + qtName(nameOf(model, model[caller]))));
    connect(button, &QPushButton::clicked, this, [this, caller] { _document.selectionModel().reveal({caller}); });
    _callers->insertWidget(0, plainLabel("›  " + qt(titleOf(model[caller])) + "  ›", "muted"));
    _callers->insertWidget(0, button);
}

} // namespace gs::views
