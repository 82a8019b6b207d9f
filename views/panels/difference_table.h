#pragma once

#include "core/verify/verdict.h"

#include <QAbstractTableModel>

namespace gs::views {

/// The DifferenceTable lists the two results of a failed check, element by element.
class DifferenceTable : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { Element, Before, After, Distance, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    /// A null difference empties the table.
    void show(Shared<Difference> difference);
    const Shared<Difference>& shown() const { return _difference; }
    QModelIndex worst() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : ColumnCount; }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    /// A view cannot scroll through many millions of rows, so a large result shows around its worst element.
    static constexpr std::size_t mostRows = 100'000;

    Shared<Difference> _difference;
    std::size_t _first = 0;
};

} // namespace gs::views
