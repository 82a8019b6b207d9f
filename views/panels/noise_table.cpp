#include "views/panels/noise_table.h"

#include "views/drawing/words.h"

#include <algorithm>

namespace gs::views {
namespace {

QString textOfCell(const TensorLoss& tensor, int column) {
    switch (column) {
    case NoiseTable::Operator: return qt(tensor.operatorName);
    case NoiseTable::Name: return qtName(tensor.name);
    case NoiseTable::Ratio: return qt(formatDecibels(tensor.snr));
    case NoiseTable::Drop: return tensor.cause.empty() ? QString() : qt(formatDecibels(tensor.drop));
    case NoiseTable::Alone: return tensor.alone ? qt(formatDecibels(*tensor.alone)) : QString();
    default: return capitalizeText(qt(tensor.cause));
    }
}

double sortKeyOf(const TensorLoss& tensor, int column) {
    switch (column) {
    case NoiseTable::Ratio: return tensor.snr;
    case NoiseTable::Drop: return tensor.cause.empty() ? 0 : tensor.drop;
    case NoiseTable::Alone: return tensor.alone.value_or(exactDecibels);
    default: return 0;
    }
}

} // namespace

void NoiseTable::show(Shared<Measurements> measurements) {
    if (measurements == _measurements)
        return;
    _measurements = std::move(measurements);
    sort(_sortColumn, _sortOrder);
}

void NoiseTable::sort(int column, Qt::SortOrder order) {
    beginResetModel();
    _sortColumn = column;
    _sortOrder = order;
    _rows.clear();
    if (_measurements)
        for (const TensorLoss& tensor : _measurements->tensors)
            _rows.push_back(&tensor);
    const double sign = order == Qt::AscendingOrder ? 1 : -1;
    std::ranges::stable_sort(_rows, {}, [&](const TensorLoss* tensor) { return sign * sortKeyOf(*tensor, column); });
    endResetModel();
}

QVariant NoiseTable::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    if (role == Qt::DisplayRole && index.column() == Name)
        return _document.shortName(tensorAt(index.row()).name, 22);
    const QString text = textOfCell(tensorAt(index.row()), index.column());
    if (role == Qt::ToolTipRole && !text.isEmpty())
        return toolTipFor(text);
    return role == Qt::DisplayRole ? text : QVariant();
}

QVariant NoiseTable::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal)
        return {};
    if (role == Qt::ToolTipRole)
        return QStringList{"", "", "The signal-to-noise ratio of the tensor, along the run",
                           "How much lower the ratio is than that of the operator’s noisiest input",
                           "The ratio if this operator alone is given the first model’s values"}
            .value(section);
    return role == Qt::DisplayRole
               ? QStringList{"Operator", "Tensor", "Ratio", "Loses", "Alone", "Likely cause"}.value(section)
               : QVariant();
}

} // namespace gs::views
