#pragma once

#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QStyledItemDelegate>
#include <QTableView>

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

/// Only with this delegate does the list of choices follow the style sheet.
inline QComboBox* styledComboBox() {
    auto* box = new QComboBox;
    box->setItemDelegate(new QStyledItemDelegate(box));
    return box;
}

/// The table has no grid and no row numbers. Screen readers call it by the name.
inline QTableView* plainTable(const QString& name, QAbstractItemModel& rows) {
    auto* table = new QTableView;
    table->setAccessibleName(name);
    table->setModel(&rows);
    table->setShowGrid(false);
    table->verticalHeader()->hide();
    table->verticalHeader()->setDefaultSectionSize(22);
    table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    return table;
}

} // namespace gs::views
