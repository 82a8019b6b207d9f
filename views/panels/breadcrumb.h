#pragma once

#include "views/document/document.h"

#include <QWidget>

class QComboBox;
class QHBoxLayout;

namespace gs::views {

/// The Breadcrumb shows the way from the main graph to the one in view, and offers a list of all graphs. It is hidden
/// for a model of one graph.
class Breadcrumb : public QWidget {
    Q_OBJECT

public:
    explicit Breadcrumb(Document& document);

private:
    void refresh();
    void addCaller(NodeId caller);

    Document& _document;
    QHBoxLayout* _callers;
    QComboBox* _choice;
    std::vector<GraphId> _graphs;
};

} // namespace gs::views
