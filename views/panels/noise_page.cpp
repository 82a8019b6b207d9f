#include "views/panels/noise_page.h"

#include "views/drawing/words.h"
#include "views/panels/labels.h"
#include "views/panels/noise_table.h"

#include <QHeaderView>
#include <QVBoxLayout>

namespace gs::views {

NoisePage::NoisePage(Document& document)
    : _sentences(plainLabel({}, "muted")), _tensors(new NoiseTable(document, this)),
      _view(plainTable("Noise", *_tensors)) {
    setObjectName("page");
    setAttribute(Qt::WA_StyledBackground);
    _sentences->setWordWrap(true);
    _sentences->setContentsMargins(16, 6, 16, 2);
    _view->setSelectionBehavior(QAbstractItemView::SelectRows);
    _view->setSelectionMode(QAbstractItemView::SingleSelection);
    _view->setTextElideMode(Qt::ElideRight);
    _view->setWordWrap(false);
    _view->horizontalHeader()->setStretchLastSection(true);
    _view->horizontalHeader()->setHighlightSections(false);
    for (int column = 0; const int width : {136, 150, 66, 66, 66})
        _view->setColumnWidth(column++, width);
    _view->setSortingEnabled(true);
    _view->sortByColumn(NoiseTable::Drop, Qt::DescendingOrder);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(_sentences);
    layout->addWidget(_view);
    connect(_view->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this, &document](const QModelIndex& row) {
                if (row.isValid())
                    document.selectionModel().reveal({_tensors->tensorAt(row.row()).node});
            });
}

void NoisePage::showMeasurements(const Shared<Measurements>& measurements) {
    _tensors->show(measurements);
    _sentences->setText(measurements ? qt(fmt::format("{}", fmt::join(measurements->describe(), " "))) : QString());
}

} // namespace gs::views
