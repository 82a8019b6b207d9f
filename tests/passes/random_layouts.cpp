#include "tests/passes/random_layouts.h"

#include "core/ops/permutation.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace gs::test {
namespace {

class LayoutMaker {
public:
    LayoutMaker(Random& random, Arithmetic arithmetic) : _random(random), _isInt8(arithmetic == Arithmetic::Int8) {}

    std::string run() {
        const Known input{"x", {upTo(2), 2 * upTo(2), 1 + upTo(3), 1 + upTo(4)}, anyScale()};
        _tensors.push_back(input);
        using Self = LayoutMaker;
        constexpr std::array moves{&Self::convolve, &Self::convolve, &Self::convolve,   &Self::pool,    &Self::activate,
                                   &Self::activate, &Self::combine,  &Self::combine,    &Self::scale,   &Self::padded,
                                   &Self::join,     &Self::slice,    &Self::splitApart, &Self::reduce,  &Self::regroup,
                                   &Self::shuffle,  &Self::stack,    &Self::turnAround, &Self::product, &Self::resize};
        for (Dim count = 2 + upTo(16); count > 0; --count) {
            const Known source = oneIn(5) ? any(_tensors) : _tensors.back();
            const Known result = (this->*any(moves))(source);
            if (sizeOf(result.shape) <= 2000)
                _tensors.push_back(result);
        }
        std::string outputs = oneIn(3) ? classify(_tensors.back()).name : activate(_tensors.back()).name;
        for (const Known& tensor : std::span(_tensors).subspan(1))
            if (oneIn(12) && outputs.find(tensor.name + ',') == std::string::npos && !outputs.ends_with(tensor.name))
                outputs += ", " + tensor.name;
        return fmt::format("graph main({}) -> ({}) {{\n{}}}\n", declarationOf(input), outputs, _body);
    }

private:
    struct Scale {
        float step = 1;
        Dim zeroPoint = 0;
        bool operator==(const Scale&) const = default;
    };
    struct Known {
        std::string name;
        Shape shape;
        Scale scale;
    };

    Dim upTo(Dim most) { return 1 + static_cast<Dim>(_random.below(static_cast<std::uint64_t>(most))); }
    bool oneIn(Dim odds) { return upTo(odds) == 1; }
    std::size_t anyAxis() { return _random.below(4); }
    template <class Items>
    typename Items::value_type any(const Items& items) {
        return items[_random.below(items.size())];
    }
    Scale anyScale() { return {any(std::array{0.02F, 0.035F, 0.05F}), any(std::array<Dim, 4>{-128, -20, 0, 9})}; }

    std::string typeOf(const Shape& shape, Scale scale) const {
        return _isInt8
                   ? fmt::format("i8{} quant(scale={}, zero_point={})", toString(shape), scale.step, scale.zeroPoint)
                   : "f32" + toString(shape);
    }
    std::string declarationOf(const Known& tensor) const {
        return tensor.name + ": " + typeOf(tensor.shape, tensor.scale);
    }
    std::string freshName() { return fmt::format("v{}", _names++); }
    std::string constant(const std::string& text) {
        std::string name = freshName();
        _body += fmt::format("  {} = const {}\n", name, text);
        return name;
    }
    std::string integers(const Ints& values, const Shape& shape) {
        return constant(fmt::format("i32{} [{}]", toString(shape), fmt::join(values, ", ")));
    }
    std::string integers(const Ints& values) { return integers(values, {std::ssize(values)}); }
    std::string levels(const std::string& type, Dim count) {
        Ints values;
        std::generate_n(std::back_inserter(values), count, [&] { return upTo(255) - 128; });
        return constant(fmt::format("{} [{}]", type, fmt::join(values, ", ")));
    }
    static constexpr float weightStep = 1.0F / 256;
    std::string weights(const Shape& shape) {
        return _isInt8 ? levels(typeOf(shape, {weightStep, 0}), sizeOf(shape))
                       : constant(fmt::format("f32{} random({})", toString(shape), _random.below(1000)));
    }
    std::string biasFor(const Known& x, Dim count) {
        return _isInt8 ? levels(fmt::format("i32[{}] quant(scale={}, zero_point=0)", count, x.scale.step * weightStep),
                                count)
                       : weights({count});
    }

    std::vector<Known> addMany(const std::string& operation, std::size_t count, const Shape& shape, Scale scale) {
        std::vector<Known> results;
        std::vector<std::string> declarations;
        while (results.size() < count)
            declarations.push_back(declarationOf(results.emplace_back(Known{freshName(), shape, scale})));
        _body += fmt::format("  {} = {}\n", fmt::join(declarations, ", "), operation);
        return results;
    }
    Known add(const std::string& operation, const Shape& shape, Scale scale) {
        return addMany(operation, 1, shape, scale)[0];
    }
    Known transpose(const Known& x, const Permutation& order) {
        return add(fmt::format("TRANSPOSE({}, {})", x.name, integers(order)), permuted(x.shape, order), x.scale);
    }
    Known reshape(const Known& x, const Shape& shape) {
        return add(fmt::format("RESHAPE({}, {})", x.name, integers(shape)), shape, x.scale);
    }
    Known toLast(const Known& x) { return transpose(x, channelsLastOfRank(4)); }
    Known toFirst(const Known& x) { return transpose(x, inverseOf(channelsLastOfRank(4))); }

    Known pad(const Known& x, const Ints& margins) {
        Shape shape = x.shape;
        for (std::size_t axis = 0; axis < shape.size(); ++axis)
            shape[axis] += margins[2 * axis] + margins[2 * axis + 1];
        return add(fmt::format("PAD({}, {})", x.name, integers(margins, {4, 2})), shape, x.scale);
    }

    /// The window is 3 by 3, and the result has its channels last.
    Known slideOver(const Known& x, Dim channels, Scale scale, const std::function<std::string(const Known&)>& call) {
        const Dim before = oneIn(4) ? 0 : 1;
        const Known image = toLast(pad(x, {0, 0, 0, 0, before, 2 - before, before, 2 - before}));
        const Dim stride = oneIn(4) ? 2 : 1;
        const Shape shape{x.shape[0], (x.shape[2] - 1) / stride + 1, (x.shape[3] - 1) / stride + 1, channels};
        return add(fmt::format("{} padding=VALID stride_h={} stride_w={}", call(image), stride, stride), shape, scale);
    }

    Known convolve(const Known& x) { return convolveInto(any(std::array<Dim, 4>{1, 2, 4, x.shape[1]}), x); }

    Known convolveInto(Dim channels, const Known& x) {
        const bool isDepthwise = channels == x.shape[1] && oneIn(2);
        const std::string filter = weights(isDepthwise ? Shape{1, 3, 3, channels} : Shape{channels, 3, 3, x.shape[1]});
        const std::string bias = biasFor(x, channels);
        return toFirst(slideOver(x, channels, anyScale(), [&](const Known& image) {
            return fmt::format(
                fmt::runtime(isDepthwise ? "DEPTHWISE_CONV_2D({}, {}, {}) depth_multiplier=1" : "CONV_2D({}, {}, {})"),
                image.name, filter, bias);
        }));
    }

    Known pool(const Known& x) {
        const char* kind = oneIn(3) ? "AVERAGE" : "MAX";
        return toFirst(slideOver(x, x.shape[1], x.scale, [&](const Known& image) {
            return fmt::format("{}_POOL_2D({}) filter_height=3 filter_width=3", kind, image.name);
        }));
    }

    Known resize(const Known& x) {
        const Permutation order = oneIn(2) ? Permutation{0, 2, 3, 1} : Permutation{0, 1, 3, 2};
        const Known image = transpose(x, oneIn(2) ? order : Permutation{0, 2, 1, 3});
        const Shape shape{image.shape[0], 2 * image.shape[1], image.shape[2] + 1, image.shape[3]};
        const std::string size = integers({shape[1], shape[2]});
        const char* kind = oneIn(2) ? "NEAREST_NEIGHBOR" : "BILINEAR";
        return transpose(add(fmt::format("RESIZE_{}({}, {})", kind, image.name, size), shape, x.scale),
                         inverseOf(order));
    }

    Known activate(const Known& x) {
        switch (upTo(5)) {
        case 1: return add("LOGISTIC(" + x.name + ")", x.shape, {1.0F / 256, -128});
        case 2: return add("SOFTMAX(" + x.name + ") beta=1", x.shape, {1.0F / 256, -128});
        case 3: return add("LEAKY_RELU(" + x.name + ") alpha=0.2", x.shape, anyScale());
        case 4: return add(fmt::format("MAXIMUM({0}, {1})", x.name, scaleBy(x, {}, x.scale).name), x.shape, x.scale);
        default: return add("RELU(" + x.name + ")", x.shape, x.scale);
        }
    }

    Known alike(const Known& x, bool needsScale) {
        std::vector<Known> found{x};
        std::ranges::copy_if(_tensors, std::back_inserter(found), [&](const Known& other) {
            return other.shape == x.shape && other.name != x.name &&
                   (!needsScale || !_isInt8 || other.scale == x.scale);
        });
        return any(found);
    }

    Known combine(const Known& x) {
        const Known other = alike(x, false);
        const char* name = any(std::array{"ADD", "SUB", "MUL"});
        return add(fmt::format("{}({}, {})", name, x.name, other.name), x.shape, anyScale());
    }

    Known scaleBy(const Known& x, const Shape& shape, Scale result) {
        return add(fmt::format("MUL({}, {})", x.name, weights(shape)), x.shape, result);
    }

    Known scale(const Known& x) {
        Shape shape(x.shape.end() - upTo(4), x.shape.end());
        for (Dim& size : shape)
            size = oneIn(2) ? 1 : size;
        return scaleBy(x, shape, anyScale());
    }

    Known padded(const Known& x) {
        Ints margins(8);
        margins[2 + _random.below(6)] = upTo(2);
        return pad(x, margins);
    }

    Known join(const Known& x) {
        const std::size_t axis = anyAxis();
        Shape shape = x.shape;
        shape[axis] *= 2;
        const std::string other = alike(x, true).name;
        return add(
            fmt::format("CONCATENATION({}, {}) axis={}", x.name, other, static_cast<Dim>(axis) - (oneIn(2) ? 4 : 0)),
            shape, x.scale);
    }

    Known slice(const Known& x) {
        const std::size_t axis = anyAxis();
        Ints begin(4);
        begin[axis] = upTo(x.shape[axis]) - 1;
        Shape shape = x.shape;
        shape[axis] -= begin[axis];
        const std::string from = integers(begin);
        if (oneIn(2))
            return add(fmt::format("SLICE({}, {}, {})", x.name, from, integers(shape)), shape, x.scale);
        Ints steps(4, 1);
        const std::size_t backwards = (axis + 1) % 4;
        steps[backwards] = -1;
        const std::string to = integers(Ints(4));
        return add(fmt::format("STRIDED_SLICE({}, {}, {}, {}) begin_mask={} end_mask=15", x.name, from, to,
                               integers(steps), 1 << backwards),
                   shape, x.scale);
    }

    Known splitApart(const Known& x) {
        const std::size_t axis = anyAxis();
        if (x.shape[axis] % 2 != 0)
            return activate(x);
        Shape shape = x.shape;
        shape[axis] /= 2;
        const auto halves =
            addMany(fmt::format("SPLIT({}, {}) num_splits=2", integers({static_cast<Dim>(axis)}, {}), x.name), 2, shape,
                    x.scale);
        _tensors.push_back(halves[0]);
        return halves[1];
    }

    Known reduce(const Known& x) {
        const Ints axes = oneIn(2) ? Ints{2, 3} : oneIn(2) ? Ints{1, 2} : Ints{static_cast<Dim>(anyAxis())};
        Shape shape = x.shape;
        for (const Dim axis : axes)
            shape[axis] = 1;
        const bool isMean = !oneIn(3);
        const Scale result = isMean ? anyScale() : x.scale;
        const Known reduced =
            add(fmt::format("{}({}, {}) keep_dims=true", isMean ? "MEAN" : "REDUCE_MAX", x.name, integers(axes)), shape,
                result);
        const Known gate = oneIn(2) ? activate(reduced) : reduced;
        return add(fmt::format("ADD({}, {})", x.name, gate.name), x.shape, anyScale());
    }

    Known regroup(const Known& x) {
        const std::size_t axis = _random.below(3);
        Shape shape = x.shape;
        shape[axis] *= shape[axis + 1];
        shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axis) + 1);
        return reshape(activate(reshape(x, shape)), x.shape);
    }

    /// This shuffles either the pixels that a convolution gives, or the channels.
    Known shuffle(const Known& x) {
        if (oneIn(2)) {
            const Known deep = convolveInto(4 * upTo(2), x);
            const Shape& d = deep.shape;
            const Known blocks = transpose(reshape(deep, {d[0], d[1] / 4, 2, 2, d[2], d[3]}), {0, 1, 4, 2, 5, 3});
            return reshape(blocks, {d[0], d[1] / 4, 2 * d[2], 2 * d[3]});
        }
        const Shape& s = x.shape;
        if (s[1] % 2 != 0)
            return scale(x);
        return reshape(transpose(reshape(x, {s[0], 2, s[1] / 2, s[2], s[3]}), {0, 2, 1, 3, 4}), s);
    }

    Known stack(const Known& x) {
        const std::size_t axis = anyAxis();
        Shape stacked = x.shape;
        stacked.insert(stacked.begin() + static_cast<std::ptrdiff_t>(axis) + 1, 2);
        const Known both =
            add(fmt::format("PACK({}, {}) values_count=2 axis={}", x.name, alike(x, true).name, axis + 1), stacked,
                x.scale);
        if (oneIn(2))
            return addMany(fmt::format("UNPACK({}) num=2 axis={}", both.name, axis + 1), 2, x.shape, x.scale)[1];
        Shape shape = x.shape;
        shape[axis] *= 2;
        return reshape(both, shape);
    }

    Known turnAround(const Known& x) {
        Permutation order = identityOfRank(4);
        for (Dim swaps = upTo(3); swaps > 0; --swaps)
            std::swap(order.back(), order[anyAxis()]);
        return transpose(x, order);
    }

    Known product(const Known& x) {
        Shape shape = x.shape;
        shape[3] = oneIn(2) ? x.shape[2] : upTo(4);
        const std::string right = shape[3] == x.shape[2] ? activate(transpose(alike(x, false), {0, 1, 3, 2})).name
                                                         : weights({x.shape[3], shape[3]});
        return add(fmt::format("BATCH_MATMUL({}, {})", x.name, right), shape, {0.1F, 0});
    }

    Known classify(const Known& x) {
        const Dim features = sizeOf(x.shape) / x.shape[0];
        const Known flat = reshape(oneIn(2) ? activate(x) : x, {x.shape[0], features});
        const std::string matrix = weights({3, features});
        return add(fmt::format("FULLY_CONNECTED({}, {}, {})", flat.name, matrix, biasFor(flat, 3)), {x.shape[0], 3},
                   {0.2F, 0});
    }

    Random& _random;
    bool _isInt8;
    std::vector<Known> _tensors;
    std::string _body;
    int _names = 0;
};

} // namespace

std::string randomChannelsFirstGraph(Random& random, Arithmetic arithmetic) {
    return LayoutMaker(random, arithmetic).run();
}

} // namespace gs::test
