#pragma once

#include "views/document/document.h"

#include <QWidget>

namespace gs::views {

/// The RuleSketch draws the operators of the current step in two rows, before and after.
class RuleSketch : public QWidget {
public:
    explicit RuleSketch(Document& document);

    /// The text reads like "Conv2D → Mul", with an arrow where an operator reads the one before it.
    QString textOf(Side side) const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Chip {
        QString title;
        /// A remark has no family.
        std::optional<Family> family;
        bool readsPrevious = false;
    };

    std::vector<Chip> chipsOf(Side side) const;
    void paintRow(QPainter& painter, Side side) const;

    Document& _document;
};

} // namespace gs::views
