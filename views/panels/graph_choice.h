#pragma once

#include "views/document.h"

#include <QComboBox>

namespace gs::views {

/// Picks the graph that the canvas shows.
class GraphChoice : public QComboBox {
    Q_OBJECT

public:
    explicit GraphChoice(Document& document);

private:
    void refresh();

    Document& _document;
    std::vector<GraphId> _graphs;
};

} // namespace gs::views
