#include "views/panels/difference_table.h"

#include "core/ir/elements.h"
#include "views/drawing/theme.h"
#include "views/drawing/words.h"

namespace gs::views {
namespace {

/// While a model runs, an element that is no plain number stands as one of its width.
double elementAt(const Tensor& tensor, std::size_t index) {
    const ElementType element = tensor.type.element;
    const ElementType raw = widthOf(element) == 1 ? ElementType::Int8 : ElementType::Int64;
    return toDouble(numberAt(holdsNumbers(element) ? element : raw, tensor.data, index));
}

} // namespace

void DifferenceTable::show(Shared<Difference> difference) {
    beginResetModel();
    _difference = std::move(difference);
    _first = _difference ? _difference->index - std::min(_difference->index, mostRows / 2) : 0;
    endResetModel();
}

QModelIndex DifferenceTable::worst() const {
    return _difference ? index(static_cast<int>(_difference->index - _first), Element) : QModelIndex();
}

int DifferenceTable::rowCount(const QModelIndex& parent) const {
    return parent.isValid() || !_difference
               ? 0
               : static_cast<int>(std::min(_difference->before.count() - _first, mostRows));
}

QVariant DifferenceTable::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const std::size_t element = _first + static_cast<std::size_t>(index.row());
    if (role == Qt::BackgroundRole && element == _difference->index)
        return theme().removed.pale;
    if (role != Qt::DisplayRole)
        return {};
    const double before = elementAt(_difference->before, element);
    const double after = elementAt(_difference->after, element);
    switch (index.column()) {
    case Element:
        return qt(positionOf(element, _difference->before.shape())) +
               (element == _difference->index ? "  furthest off" : "");
    case Before: return QString::number(before, 'g', 8);
    case After: return QString::number(after, 'g', 8);
    default: return after == before ? QString() : QString::number(after - before, 'g', 3);
    }
}

QVariant DifferenceTable::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole || !_difference)
        return {};
    return QStringList{"Element of " + qtName(_difference->name, 32), "Before", "After", "Difference"}.value(section);
}

} // namespace gs::views
