#pragma once

#include "core/base/result.h"

#include <QFrame>

class QLabel;
class QVBoxLayout;

namespace gs::views {

/// A Prompt is a small popup that asks for one thing. Enter commits it, and a refusal keeps it open, with the reason.
class Prompt : public QFrame {
    Q_OBJECT

public:
    using Commit = std::function<Result<void>(const QString& text)>;
    struct Choice {
        QString title;
        QString detail;
    };

    // A new prompt is not shown yet. It deletes itself when it closes.
    static Prompt* forText(const QString& caption, const QString& text, Commit commit, QWidget* parent);
    static Prompt* forNumber(const QString& caption, int number, int least, Commit commit, QWidget* parent);
    /// Typing narrows the list. `commit` gets the position of the choice.
    static Prompt* forChoice(const QString& caption, const std::vector<Choice>& choices,
                             std::function<Result<void>(std::size_t)> commit, QWidget* parent);

    /// The prompt opens near that place on the screen, and within the parent's window.
    void popUp(QPoint place);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    Prompt(const QString& caption, QWidget* control, QWidget* parent);
    void commit();

    QVBoxLayout* _layout;
    QLabel* _refusal;
    QWidget* _list = nullptr;
    std::function<Result<void>()> _commit;
};

} // namespace gs::views
