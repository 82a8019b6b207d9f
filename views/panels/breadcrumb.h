#pragma once

#include "views/document/document.h"

#include <QWidget>

class QComboBox;
class QHBoxLayout;

namespace gs::views {

/// The way from the main graph to the one that is shown, which is also a list of all. A model of one graph has none.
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
