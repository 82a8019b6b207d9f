#include "core/interpreter/kernels/mapping.h"

namespace gs::kernels {

Broadcast::Broadcast(const Shape& left, const Shape& right, Shape result) : _rows(std::move(result)) {
    if (left == right) {
        _rowSize = sizeOf(_rows);
        _rows.clear();
        _moves = {true, true};
        return;
    }
    _strides = {broadcastStrides(left, _rows), broadcastStrides(right, _rows)};
    for (; !_rows.empty(); _rows.pop_back()) {
        const std::size_t axis = _rows.size() - 1;
        if (_rows[axis] == 1)
            continue;
        const std::array moves{_strides[0][axis] != 0, _strides[1][axis] != 0};
        if (_rowSize > 1 && moves != _moves)
            break;
        _moves = moves;
        _rowSize *= _rows[axis];
    }
}

std::array<Dim, 2> Broadcast::startsOf(Dim row) const {
    std::array<Dim, 2> starts{};
    for (std::size_t axis = _rows.size(); axis-- > 0 && row > 0; row /= _rows[axis]) {
        starts[0] += row % _rows[axis] * _strides[0][axis];
        starts[1] += row % _rows[axis] * _strides[1][axis];
    }
    return starts;
}

} // namespace gs::kernels
