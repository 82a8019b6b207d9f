#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"

#include <algorithm>

namespace gs::kernels {
namespace {

/// Walks a sparse tensor's tree of dimensions, which a file may have damaged in any way.
class Densifier {
public:
    Densifier(const Value& sparse, std::span<std::uint8_t> dense, Interpreter& interpreter)
        : _stored(*sparse.data), _dense(dense), _width(widthOf(sparse.type.element)), _interpreter(interpreter),
          _shape(*sparse.type.shape), _position(_shape.size()) {
        const Record& sparsity = field<Record>(sparse.details, "sparsity");
        const Ints& order = field<Ints>(sparsity, "traversal_order");
        const Ints blockMap = sparsity.get<Ints>("block_map") ? *sparsity.get<Ints>("block_map") : Ints{};
        const List& dimensions = field<List>(sparsity, "dim_metadata");
        check(order.size() == dimensions.size() && order.size() == _shape.size() + blockMap.size());
        check(order.size() <= 2 * limits::rank);
        for (std::size_t index = 0; index < order.size(); ++index) {
            check(dimensions[index].as<Record>() && order[index] >= 0 && order[index] < std::ssize(order));
            const Record& table = *dimensions[index].as<Record>();
            const auto dimension = static_cast<std::size_t>(order[index]);
            Level& level = _levels.emplace_back();
            level.axis =
                dimension < _shape.size() ? dimension : axisIn(blockMap[dimension - _shape.size()], _shape.size());
            level.isDense = !table.has("format");
            level.size = table.has("dense_size") ? field<std::int64_t>(table, "dense_size") : 0;
            if (!level.isDense) {
                level.segments = indexVector(table, "array_segments");
                level.indices = indexVector(table, "array_indices");
            }
            check(level.isDense || dimension < _shape.size());
            // The level of a whole dimension counts in blocks.
            for (Level& outer : std::span(_levels).first(index)) {
                if (dimension >= _shape.size() && outer.axis == level.axis) {
                    check(level.size > 0 && level.size <= _shape[level.axis] / outer.stride);
                    outer.stride *= level.size;
                }
            }
        }
    }

    void fill(std::size_t depth, Dim parent) {
        _interpreter.spend(4 * workPerElement);
        if (depth == _levels.size()) {
            place();
            return;
        }
        const Level& level = _levels[depth];
        check(level.isDense
                  ? level.size <= _shape[level.axis] && parent <= limits::elements / std::max<Dim>(level.size, 1)
                  : parent + 1 < std::ssize(level.segments));
        const Dim first = level.isDense ? parent * std::max<Dim>(level.size, 0) : level.segments[parent];
        const Dim end = level.isDense ? first + level.size : level.segments[parent + 1];
        for (Dim child = first; child < end; ++child) {
            check(level.isDense || (child >= 0 && child < std::ssize(level.indices)));
            const Dim index = level.isDense ? child - first : level.indices[child];
            check(index >= 0 && index < _shape[level.axis]);
            _position[level.axis] += index * level.stride;
            check(_position[level.axis] < _shape[level.axis]);
            fill(depth + 1, child);
            _position[level.axis] -= index * level.stride;
        }
    }

private:
    struct Level {
        std::size_t axis = 0;
        Dim stride = 1;
        bool isDense = true;
        Dim size = 0;
        Ints segments;
        Ints indices;
    };

    static void check(bool holds) {
        if (!holds)
            fail("the sparsity parameters of its input are damaged");
    }

    template <class T>
    static const T& field(const Record& record, std::string_view name) {
        check(record.get<T>(name) != nullptr);
        return *record.get<T>(name);
    }

    static Ints indexVector(const Record& table, std::string_view name) {
        const Record& vector = field<Record>(table, name);
        if (const auto* bytes = vector.get<Bytes>("values"))
            return {bytes->data(), bytes->data() + bytes->size()};
        return field<Ints>(vector, "values");
    }

    void place() {
        std::size_t offset = 0;
        for (std::size_t axis = 0; axis < _shape.size(); ++axis)
            offset = offset * static_cast<std::size_t>(_shape[axis]) + static_cast<std::size_t>(_position[axis]);
        check(_stored.holds(_taken, _width) && (offset + 1) * _width <= _dense.size());
        std::copy_n(_stored.data() + _taken, _width, &_dense[offset * _width]);
        _taken += _width;
    }

    const Bytes& _stored;
    std::span<std::uint8_t> _dense;
    std::size_t _width;
    Interpreter& _interpreter;
    const Shape& _shape;
    Ints _position;
    std::vector<Level> _levels;
    std::size_t _taken = 0;
};

void densify(Call& call) {
    const Value& sparse = call.operandValue(unary::input);
    if (!sparse.data || !sparse.details.has("sparsity") || !isStatic(call.shape(unary::input)))
        fail("its input is no sparse constant");
    if (!isStoredAsIs(sparse.type.element) || sparse.details.has("compression_type") ||
        sparse.details.has("lookup_table"))
        call.reject(sparse.type.element);
    const auto dense = call.rawOut();
    std::ranges::fill(dense, 0);
    Densifier(sparse, dense, call.interpreter()).fill(0, 0);
}

} // namespace

void addSparse(KernelTable& table) {
    table.addForAnyElement({{Op::Densify, densify}});
}

} // namespace gs::kernels
