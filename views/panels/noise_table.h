#pragma once

#include "core/verify/verdict.h"
#include "views/document/document.h"

#include <QAbstractTableModel>

namespace gs::views {

/// The NoiseTable lists the measured tensors, each with its signal-to-noise ratio and what it loses.
class NoiseTable : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { Operator, Name, Ratio, Drop, Alone, Cause, ColumnCount };

    NoiseTable(const Document& document, QObject* parent) : QAbstractTableModel(parent), _document(document) {}

    /// Null measurements empty the table.
    void show(Shared<Measurements> measurements);
    const TensorLoss& tensorAt(int row) const { return *_rows.at(static_cast<std::size_t>(row)); }

    int rowCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(_rows.size());
    }
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : ColumnCount; }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    /// A column of words sorts the tensors in running order.
    void sort(int column, Qt::SortOrder order) override;

private:
    const Document& _document;
    Shared<Measurements> _measurements;
    std::vector<const TensorLoss*> _rows;
    int _sortColumn = Name;
    Qt::SortOrder _sortOrder = Qt::AscendingOrder;
};

} // namespace gs::views
