#pragma once

#include <QLabel>
#include <QPushButton>

namespace gs::views {

/// The label never takes its text for markup. `style` is an object name in the style sheet.
inline QLabel* plainLabel(const QString& text, const char* style = "") {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setObjectName(style);
    return label;
}

inline QLabel* headingLabel(const QString& text) {
    return plainLabel(text.toUpper(), "heading");
}

inline QPushButton* linkButton(const QString& text) {
    auto* button = new QPushButton(text);
    button->setObjectName("link");
    button->setCursor(Qt::PointingHandCursor);
    return button;
}

} // namespace gs::views
