#pragma once

#include "views/document/document.h"

#include <QWidget>

namespace gs::views {

/// The operators of the current step in two rows, before and after.
class RuleSketch : public QWidget {
public:
    explicit RuleSketch(Document& document);

    /// "Conv2D → Mul". An arrow stands where one reads the one before it.
    QString textOf(Side side) const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Chip {
        QString title;
        /// Nothing for a remark.
        std::optional<Family> family;
        bool readsPrevious = false;
    };

    std::vector<Chip> chipsOf(Side side) const;

    Document& _document;
};

} // namespace gs::views
