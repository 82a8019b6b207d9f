#include "tests/passes/random_graph.h"

#include "core/ir/type.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

namespace gs::test {
namespace {

class GraphMaker {
public:
    explicit GraphMaker(Random& random) : _random(random) {}

    std::string run() {
        const Shape input{upTo(2), upTo(3), upTo(3), upTo(4)};
        _tensors.push_back({"x", input});
        constexpr std::array moves{&GraphMaker::norm,       &GraphMaker::norm,      &GraphMaker::norm,
                                   &GraphMaker::layer,      &GraphMaker::layer,     &GraphMaker::reshape,
                                   &GraphMaker::reshape,    &GraphMaker::transpose, &GraphMaker::transpose,
                                   &GraphMaker::clamp,      &GraphMaker::clamp,     &GraphMaker::combine,
                                   &GraphMaker::cutAndJoin, &GraphMaker::concat,    &GraphMaker::recurrent};
        for (Dim count = 3 + upTo(14); count > 0; --count) {
            // Mostly a chain, so that patterns are long.
            const Known source = oneIn(6) ? any(_tensors) : _tensors.back();
            (this->*any(moves))(source);
        }
        std::string outputs = _tensors.back().name;
        for (const Known& tensor : std::span(_tensors).first(_tensors.size() - 1))
            if (oneIn(10))
                outputs += ", " + tensor.name;
        return fmt::format("graph main(x: f32{}) -> ({}) {{\n{}}}\n", toString(input), outputs, _body);
    }

private:
    struct Known {
        std::string name;
        Shape shape;
    };

    Dim upTo(Dim most) { return 1 + static_cast<Dim>(_random.below(static_cast<std::uint64_t>(most))); }
    bool oneIn(Dim odds) { return upTo(odds) == 1; }
    template <class Items>
    typename Items::value_type any(const Items& items) {
        return items[_random.below(items.size())];
    }

    std::string define(const std::string& text) {
        std::string name = fmt::format("v{}", _names++);
        _body += fmt::format("  {} = {}\n", name, text);
        return name;
    }
    void add(const std::string& operation, Shape shape) { _tensors.push_back({define(operation), std::move(shape)}); }
    std::string weights(const Shape& shape) {
        return define(fmt::format("const f32{} random({})", toString(shape), _random.below(1000)));
    }
    std::string integers(const Shape& values) {
        return define(fmt::format("const i32[{}] [{}]", values.size(), fmt::join(values, ", ")));
    }
    std::string scalar() { return define(fmt::format("const f32[] [{}]", any(std::array{0.0, 1.0, 6.0, -1.0, 0.5}))); }
    std::string fused() {
        return oneIn(4) ? fmt::format(" fused_activation_function={}", any(std::array{"RELU", "RELU6", "RELU_N1_TO_1"}))
                        : "";
    }

    void norm(const Known& x) {
        Shape shape(static_cast<std::size_t>(upTo(std::ssize(x.shape))), 1);
        const auto fromEnd = oneIn(5) ? upTo(std::ssize(shape)) : 1;
        shape.end()[-fromEnd] = x.shape.end()[-fromEnd];
        std::array operands{x.name, oneIn(4)   ? scalar()
                                    : oneIn(8) ? define("ABS(" + weights(shape) + ")")
                                               : weights(shape)};
        if (oneIn(3))
            std::swap(operands[0], operands[1]);
        const char* name = any(std::array{"MUL", "ADD", "SUB"});
        add(fmt::format("{}({}){}", name, fmt::join(operands, ", "), fused()), x.shape);
    }

    void layer(const Known& x) {
        const Dim size = upTo(2);
        const bool isDense = x.shape.size() != 4 || oneIn(4);
        const bool isDepthwise = !isDense && oneIn(3);
        Shape result = x.shape;
        result.back() = isDepthwise ? x.shape.back() * upTo(2) : upTo(4);
        const std::string filter = weights(isDense       ? Shape{result.back(), x.shape.back()}
                                           : isDepthwise ? Shape{1, size, size, result.back()}
                                                         : Shape{result.back(), size, size, x.shape.back()});
        const std::string operands =
            fmt::format("({}, {}, {})", x.name, filter, isDense && oneIn(2) ? "_" : weights({result.back()}));
        if (isDense)
            return add("FULLY_CONNECTED" + operands + " keep_num_dims=true" + fused(), result);
        const bool isValid = x.shape[1] >= size && x.shape[2] >= size && oneIn(2);
        for (const std::size_t axis : {1, 2})
            result[axis] -= isValid ? size - 1 : 0;
        const std::string multiplier =
            isDepthwise ? fmt::format(" depth_multiplier={}", result.back() / x.shape.back()) : "";
        add(fmt::format("{}CONV_2D{} padding={} stride_h=1 stride_w=1{}{}", isDepthwise ? "DEPTHWISE_" : "", operands,
                        isValid ? "VALID" : "SAME", multiplier, fused()),
            result);
    }

    void reshape(const Known& x) {
        Shape shape = oneIn(3) ? any(_tensors).shape : x.shape;
        if (elementCount(shape) != elementCount(x.shape) || oneIn(3))
            shape = {*elementCount(x.shape) / x.shape.back(), x.shape.back()};
        if (shape.size() < 4 && oneIn(2))
            shape.insert(shape.begin() + upTo(std::ssize(shape) + 1) - 1, 1);
        add(fmt::format("RESHAPE({}, {})", x.name,
                        shape == x.shape && oneIn(2) ? define("SHAPE(" + x.name + ")") : integers(shape)),
            shape);
        // Inference cannot tell the result of a computed shape.
        _body.insert(_body.rfind(" = RESHAPE"), ": f32" + toString(shape));
    }

    void transpose(const Known& x) {
        Shape axes(x.shape.size());
        std::iota(axes.begin(), axes.end(), 0);
        for (Dim turns = upTo(3); turns > 0; --turns)
            std::swap(axes.back(), axes[_random.below(axes.size())]);
        if (_inverse.size() == axes.size() && oneIn(2))
            axes = _inverse;
        Shape shape;
        _inverse.resize(axes.size());
        for (const Dim axis : axes) {
            _inverse[axis] = std::ssize(shape);
            shape.push_back(x.shape[axis]);
        }
        add(fmt::format("TRANSPOSE({}, {})", x.name, integers(axes)), shape);
    }

    void clamp(const Known& x) {
        const std::string name = any(std::array{"RELU", "RELU6", "RELU_N1_TO_1", "TANH", "MINIMUM", "MAXIMUM"});
        const std::string operation = name + '(' + x.name + (name[0] == 'M' ? ", " + scalar() : "") + ')';
        for (int copies = oneIn(5) ? 2 : 1; copies > 0; --copies)
            add(operation, x.shape);
    }

    std::string shapedLike(const Known& x) {
        std::vector<Known> alike;
        std::ranges::copy_if(_tensors, std::back_inserter(alike),
                             [&](const Known& other) { return other.shape == x.shape; });
        return any(alike).name;
    }

    void combine(const Known& x) { add("ADD(" + x.name + ", " + shapedLike(x) + ')', x.shape); }

    void cutAndJoin(const Known& x) {
        const std::size_t axis = _random.below(x.shape.size());
        std::vector<std::string> parts;
        for (Dim part = 0; part < x.shape[axis]; ++part)
            parts.push_back(fmt::format("v{}", _names++));
        if (oneIn(2))
            _body +=
                fmt::format("  {} = UNPACK({}) num={} axis={}\n", fmt::join(parts, ", "), x.name, parts.size(), axis);
        else
            for (std::size_t part = 0; part < parts.size(); ++part)
                parts[part] = define(
                    fmt::format("GATHER({}, {}) axis={}", x.name, define(fmt::format("const i32[] [{}]", part)), axis));
        if (oneIn(3))
            std::ranges::reverse(parts);
        add(fmt::format("PACK({}) values_count={} axis={}", fmt::join(parts, ", "), parts.size(), axis), x.shape);
    }

    void concat(const Known& x) {
        const std::size_t axis = _random.below(x.shape.size());
        Shape begin(x.shape.size());
        begin[axis] = oneIn(2) ? x.shape[axis] : upTo(x.shape[axis] * 2) - 1;
        const std::string inner = define(fmt::format("CONCATENATION({}, {}) axis={}", x.name, shapedLike(x), axis));
        const std::string outer = define(fmt::format("CONCATENATION({}, {}) axis={}", inner, shapedLike(x), axis));
        const std::string start = integers(begin);
        add(fmt::format("SLICE({}, {}, {})", outer, start, integers(x.shape)), x.shape);
    }

    void recurrent(const Known& x) {
        if (x.shape.size() != 3 || x.shape[0] * x.shape[1] > 12)
            return reshape(x);
        const bool isTimeMajor = oneIn(2);
        const bool isLstm = oneIn(2);
        const Dim units = upTo(3);
        const auto gates = [&](const Shape& shape) {
            std::string names;
            for (int gate = 0; gate < (isLstm ? 4 : 1); ++gate)
                names += weights(shape) + ", ";
            return names;
        };
        const auto state = [&] { return define(fmt::format("var f32[{},{}]", x.shape[isTimeMajor ? 1 : 0], units)); };
        std::string operands = gates({units, x.shape[2]});
        operands += gates({units, units}) + (isLstm ? "_, _, _, " : "");
        operands += gates({units});
        operands += isLstm ? "_, _, " + state() + ", " : "";
        operands += state();
        add(fmt::format("UNIDIRECTIONAL_SEQUENCE_{}({}, {}) fused_activation_function=TANH time_major={}{}",
                        isLstm ? "LSTM" : "RNN", x.name, operands, isTimeMajor,
                        isLstm && oneIn(2) ? " cell_clip=0.5" : ""),
            {x.shape[0], x.shape[1], units});
    }

    Random& _random;
    std::vector<Known> _tensors;
    /// Of the last transpose.
    Shape _inverse;
    std::string _body;
    int _names = 0;
};

} // namespace

std::string randomGraph(Random& random) {
    return GraphMaker(random).run();
}

} // namespace gs::test
