#pragma once

#include "views/canvas/diagram_model.h"

#include <QWidget>

class QLabel;
class QTextBrowser;

namespace gs::views {
class CodeEditor;
}

namespace gs::learn {

/// The Playground edits a graph and rules as text. What is typed becomes the document, with its matches marked and its
/// steps checked.
class Playground : public QWidget {
    Q_OBJECT

public:
    struct Texts {
        QString graph;
        QString rules;
    };

    explicit Playground(views::DiagramModel& diagramModel);

    Texts texts() const;
    void show(const Texts& texts);
    /// This tells whether something was typed that the document does not show yet.
    bool isBehind() const { return _pause.isActive(); }

    /// This writes the nodes as a graph to play with. Large constants become random ones.
    static Result<QString> textOf(const Model& model, const std::set<NodeId>& nodes);

Q_SIGNALS:
    void typed();
    void saveWanted(const QString& rules);

protected:
    void changeEvent(QEvent* event) override;

private:
    struct Pane {
        views::CodeEditor* editor;
        QLabel* error;

        template <class T>
        std::optional<T> take(Result<T> parsed) const;
    };

    QWidget* build(Pane& pane, const QString& name, QWidget* beside);
    void apply();
    void report();

    views::DiagramModel& _diagramModel;
    views::Document& _document;
    Pane _graph{};
    Pane _rules{};
    QTextBrowser* _findings;
    /// The document was loaded from this text.
    QString _shownGraph;
    QTimer _pause;
};

} // namespace gs::learn
