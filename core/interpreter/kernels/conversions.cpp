#include "core/base/words.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"
#include "core/ir/elements.h"

namespace gs::kernels {
namespace {

template <class To>
To converted(Number number) {
    const double real = toDouble(number);
    if constexpr (std::is_same_v<To, Flag>) {
        return real != 0 ? 1 : 0;
    } else {
        if (std::holds_alternative<std::int64_t>(number))
            return static_cast<To>(std::get<std::int64_t>(number));
        if (std::is_integral_v<To> && !(std::abs(real) < static_cast<double>(std::numeric_limits<To>::max())))
            unsupported("a CAST of {} to an integer depends on the device", real);
        return static_cast<To>(real);
    }
}

template <class To>
void castTo(Call& call) {
    const Tensor& input = call.tensor(0);
    for (std::size_t index = 0; To & element : call.out<To>())
        element = converted<To>(numberAt(input.type.element, input.data, index++));
}

void cast(Call& call) {
    if (!holdsNumbers(call.element(0)))
        call.reject(call.element(0));
    switch (call.resultType().element) {
    case ElementType::Int32: return castTo<std::int32_t>(call);
    case ElementType::Int64: return castTo<std::int64_t>(call);
    case ElementType::Bool: return castTo<Flag>(call);
    default: return castTo<float>(call);
    }
}

void dequantize(Call& call) {
    const ElementType element = call.element(0);
    if (element == ElementType::Float16)
        return castTo<float>(call);
    const Quantization& quantization = call.operandValue(0).quantization;
    const std::size_t channels = quantization.scale.size();
    const bool isNarrow =
        element == ElementType::Int8 || element == ElementType::UInt8 || element == ElementType::Int16;
    if (!isNarrow || channels == 0 || quantization.zeroPoint.size() != channels || quantization.more.has("details"))
        call.reject(element);
    std::size_t inner = 1;
    if (channels > 1) {
        const AroundAxis around(call.shape(0), axisIn(quantization.axis, call.shape(0).size()));
        unifyDims(around.size, static_cast<Dim>(channels), "the number of scales");
        inner = static_cast<std::size_t>(around.inner);
    }
    const Bytes& data = call.tensor(0).data;
    for (std::size_t index = 0; float& real : call.out<float>()) {
        const std::size_t channel = index / inner % channels;
        const double stored = toDouble(numberAt(element, data, index++));
        real = static_cast<float>(quantization.scale[channel] *
                                  (stored - static_cast<double>(quantization.zeroPoint[channel])));
    }
}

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
        if (depth == _levels.size())
            return place();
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
        std::copy_n(_stored.data() + std::exchange(_taken, _taken + _width), _width, &_dense[offset * _width]);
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
    const Value& sparse = call.operandValue(0);
    if (!sparse.data || !sparse.details.has("sparsity") || !isStatic(call.shape(0)))
        fail("its input is no sparse constant");
    if (!isStoredAsIs(sparse.type.element) || sparse.details.has("compression_type") ||
        sparse.details.has("lookup_table"))
        call.reject(sparse.type.element);
    const auto dense = call.rawOut();
    std::ranges::fill(dense, 0);
    Densifier(sparse, dense, call.interpreter()).fill(0, 0);
}

} // namespace

std::vector<Row> conversions() {
    return {{Op::Cast, cast}, {Op::Dequantize, dequantize}, {Op::Densify, densify}};
}

} // namespace gs::kernels
