#pragma once

#include "views/canvas/diagram_model.h"
#include "views/canvas/editing/prompt.h"

class QAction;

namespace gs::views {

enum class EditCommand : std::uint8_t {
    Cut,
    Copy,
    Paste,
    Duplicate,
    SelectAll,
    Delete,
    Bypass,
    Insert,
    Rewire,
    Rename,
    SetType,
    Extract,
    MakeInput,
    MakeOutput,
    Pin,
    MovePortEarlier,
    MovePortLater,
    SetBatchSize,
    PutChannelsLast,
};

/// Editing takes the user's edits to the document. It has the commands that menus and keys share.
class Editing : public QObject {
    Q_OBJECT

public:
    Editing(DiagramModel& diagramModel, QWidget& window);

    DiagramModel& diagramModel() const { return _diagramModel; }
    const Model& model() const { return _document.model(); }
    QWidget* window() const { return &_window; }
    /// Editing is not possible while two files are compared.
    bool isPossible() const { return _document.isLoaded() && !_document.comparison(); }
    /// The list includes separators. The actions' keys work in the widgets that they are added to.
    const QList<QAction*>& actions() const { return _actions; }
    QAction* actionFor(EditCommand command) const { return _commands.at(command).action; }

    /// This makes the edit the next step, and selects the operators that it adds. A refusal is handed back.
    Result<void> make(Result<Edit> edit);
    /// This is like `make`, but tells the user of a refusal.
    void attempt(Result<Edit> edit);
    /// The prompt opens at the selection if a canvas has the focus, or else at the mouse. It closes if the model
    /// changes.
    void popUp(Prompt* prompt);

Q_SIGNALS:
    void told(const QString& message);
    /// This asks the canvas that has the focus where the selection is on the screen.
    void placeWanted(QPoint& place);
    void valuesFileWanted(gs::ValueId constant);
    void inputDataWanted();
    void targetWanted();
    void extracted(const gs::Shared<gs::Model>& model);

private:
    struct Command {
        QAction* action;
        std::function<bool()> applies;
    };

    void addCommands();
    void addPortCommands();
    void add(EditCommand command, const QString& text, const QKeySequence& key, std::function<void()> act,
             std::function<bool()> applies);
    void addSeparator();
    void refresh();

    /// This is the selected tensor, or the first result of the only selected node.
    ValueId tensor() const;
    std::optional<edit::PortKind> selectedPort() const;
    void erase();
    bool copy();
    void paste();
    void extract();

    DiagramModel& _diagramModel;
    Document& _document;
    QWidget& _window;
    QList<QAction*> _actions;
    std::map<EditCommand, Command> _commands;
};

} // namespace gs::views
