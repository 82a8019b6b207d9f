#pragma once

#include "views/document/document.h"

#include <QLabel>
#include <QTableView>

namespace gs::views {

class NoiseTable;

/// The NoisePage shows what running two models side by side has measured. A click on a tensor goes to its operator.
class NoisePage : public QWidget {
    Q_OBJECT

public:
    explicit NoisePage(Document& document);

    /// Null measurements empty the page.
    void showMeasurements(const Shared<Measurements>& measurements);

private:
    QLabel* _sentences;
    NoiseTable* _tensors;
    QTableView* _view;
};

} // namespace gs::views
