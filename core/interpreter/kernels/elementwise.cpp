#include "core/interpreter/kernels/formulas.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/mapping.h"

#include <algorithm>

namespace gs::kernels {
namespace {

template <auto function>
void unaryArithmetic(Call& call) {
    withArithmeticType(call, [&]<class T>(T) {
        const auto input = call.in<T>(unary::input);
        mapElements(call, input, call.out<T>(), function);
    });
}

template <class In, class Out, class Function>
std::span<Out> combine(Call& call, Function function) {
    const auto a = call.in<In>(binary::lhs);
    const auto b = call.in<In>(binary::rhs);
    const auto result = call.out<Out>();
    mapPairs(call, a, b, result, function);
    return result;
}

template <auto function>
void arithmetic(Call& call) {
    withArithmeticType(call,
                       [&]<class T>(T) { activate(combine<T, T>(call, function), fusedActivationOf(call.node())); });
}

template <auto function>
void binary(Call& call) {
    combine<float, float>(call, function);
}

template <class Relation>
void comparison(Call& call) {
    if (call.element(binary::lhs) == ElementType::Bool)
        combine<Flag, Flag>(call, [](Flag a, Flag b) { return Relation()(a != 0, b != 0); });
    else
        withOrderedType(call, [&]<class T>(T) {
            mapPairs(call, call.stored<T>(binary::lhs), call.stored<T>(binary::rhs), call.out<Flag>(), Relation());
        });
}

template <class Connective>
void logical(Call& call) {
    combine<Flag, Flag>(call, Connective());
}

constexpr auto plus = []<class T>(T a, T b) { return applyWrapping(a, b, std::plus()); };
constexpr auto minus = []<class T>(T a, T b) { return applyWrapping(a, b, std::minus()); };
constexpr auto times = []<class T>(T a, T b) { return applyWrapping(a, b, std::multiplies()); };
constexpr auto negative = []<class T>(T a) { return std::is_integral_v<T> ? minus(T{0}, a) : times(a, T{-1}); };

constexpr auto quotient = []<class T>(T a, T b) {
    if (std::is_integral_v<T> && b == 0)
        fail("it divides by zero");
    return b == -1 ? negative(a) : a / b;
};

/// With the sign of the divisor.
constexpr auto floorRemainder = []<class T>(T a, T b) {
    T remainder = minus(a, times(quotient(a, b), b));
    if constexpr (std::is_floating_point_v<T>)
        remainder = std::fmod(a, b);
    return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
};

constexpr auto floorQuotient = []<class T>(T a, T b) {
    if constexpr (std::is_floating_point_v<T>)
        return static_cast<T>(std::floor(double{a} / b));
    else
        return static_cast<T>(quotient(a, b) - (floorRemainder(a, b) != 0 && (a < 0) != (b < 0) ? 1 : 0));
};

void gelu(Call& call) {
    mapFloats(call, call[attr::approximate] ? formulas::approximateGelu : formulas::gelu);
}

template <auto function>
void pickOne(Call& call) {
    withOrderedType(call, [&]<class T>(T) {
        mapPairs(call, call.stored<T>(binary::lhs), call.stored<T>(binary::rhs), call.out<T>(), function);
    });
}

void leakyRelu(Call& call) {
    mapFloats(call, [alpha = call[attr::alpha]](float x) { return x > 0 ? x : x * alpha; });
}

void logicalNot(Call& call) {
    const auto input = call.in<Flag>(unary::input);
    std::ranges::transform(input, call.out<Flag>().begin(), std::logical_not());
}

void addN(Call& call) {
    withArithmeticType(call, [&]<class T>(T) {
        const auto sum = call.out<T>();
        call.interpreter().spend(workPerElement * static_cast<double>(sum.size() * call.operandCount()));
        std::ranges::copy(call.in<T>(variadic::first), sum.begin());
        for (std::size_t index = 1; index < call.operandCount(); ++index)
            std::ranges::transform(sum, call.in<T>(variadic::first + index), sum.begin(), plus);
    });
}

void selectElements(Call& call) {
    const Shape& shape = call.resultShape();
    Shape conditionShape = call.shape(choice::condition);
    // The older operator lines its condition up with the first axis, not the last.
    if (call.actsAs(Op::Select))
        conditionShape.resize(shape.size(), 1);
    const auto condition = call.in<Flag>(choice::condition);
    const std::array sources{call.tensor(choice::whenTrue).data.data(), call.tensor(choice::whenFalse).data.data()};
    const auto width = static_cast<Dim>(widthOf(call.element(choice::whenTrue)));
    std::uint8_t* next = call.rawOut().data();
    walk<3>(shape,
            {broadcastStrides(conditionShape, shape), broadcastStrides(call.shape(choice::whenTrue), shape),
             broadcastStrides(call.shape(choice::whenFalse), shape)},
            [&](const auto& at) {
                next = std::copy_n(condition[at[0]] ? sources[0] + at[1] * width : sources[1] + at[2] * width, width,
                                   next);
            });
}

} // namespace

void addElementwise(KernelTable& table) {
    // As in TFLite, a comparison with NaN picks the second operand.
    static constexpr auto larger = []<class T>(T a, T b) { return a > b ? a : b; };
    static constexpr auto smaller = []<class T>(T a, T b) { return a < b ? a : b; };
    static constexpr auto square = []<class T>(T a) { return times(a, a); };
    static constexpr auto squaredDifference = []<class T>(T a, T b) { return square(minus(a, b)); };
    static constexpr auto magnitude = []<class T>(T a) { return std::signbit(a) ? negative(a) : a; };
    table.add(arithmeticTypes,
              {
                  {Op::Add, arithmetic<plus>},
                  {Op::Sub, arithmetic<minus>},
                  {Op::Mul, arithmetic<times>},
                  {Op::Div, arithmetic<quotient>},
                  {Op::FloorDiv, arithmetic<floorQuotient>},
                  {Op::FloorMod, arithmetic<floorRemainder>},

                  {Op::SquaredDifference, arithmetic<squaredDifference>},
                  {Op::AddN, addN},
                  {Op::Neg, unaryArithmetic<negative>},
                  {Op::Abs, unaryArithmetic<magnitude>},
                  {Op::Square, unaryArithmetic<square>},
                  {Op::Sign, unaryArithmetic<[]<class T>(T a) { return static_cast<T>((a > 0) - (a < 0)); }>},
              });
    table.add(ElementType::Float32,
              {
                  {Op::Pow, binary<[](float a, float b) { return std::pow(a, b); }>},
                  {Op::Atan2, binary<[](float y, float x) { return std::atan2(y, x); }>},
                  {Op::PRelu, binary<[](float x, float alpha) { return x >= 0 ? x : x * alpha; }>},
                  {Op::Sqrt, unary<[](float x) { return std::sqrt(x); }>},
                  {Op::Rsqrt, unary<[](float x) { return 1 / std::sqrt(x); }>},
                  {Op::Exp, unary<[](float x) { return std::exp(x); }>},
                  {Op::Log, unary<[](float x) { return std::log(x); }>},
                  {Op::Sin, unary<[](float x) { return std::sin(x); }>},
                  {Op::Cos, unary<[](float x) { return std::cos(x); }>},
                  {Op::Floor, unary<[](float x) { return std::floor(x); }>},
                  {Op::Ceil, unary<[](float x) { return std::ceil(x); }>},
                  {Op::Round, unary<[](float x) { return std::nearbyint(x); }>},
                  {Op::Tanh, unary<[](float x) { return std::tanh(x); }>},
                  {Op::Logistic, unary<formulas::logistic>},
                  {Op::Relu, unary<[](float x) { return Range<float>{.least = 0}.clamp(x); }>},
                  {Op::Relu6, unary<[](float x) {
                       return Range<float>{0, 6}.clamp(x);
                   }>},
                  {Op::ReluN1To1, unary<[](float x) {
                       return Range<float>{-1, 1}.clamp(x);
                   }>},
                  {Op::Relu0To1, unary<[](float x) {
                       return Range<float>{0, 1}.clamp(x);
                   }>},
                  {Op::Elu, unary<formulas::elu>},
                  {Op::HardSwish, unary<[](float x) { return x * std::clamp(x + 3, 0.0F, 6.0F) / 6; }>},
                  {Op::LeakyRelu, leakyRelu},
                  {Op::Gelu, gelu},
                  {Op::Erf, unary<[](float x) { return std::erf(x); }>},
                  {Op::Erfc, unary<[](float x) { return std::erfc(x); }>},
              });
    table.addForAnyElement({
        {Op::Maximum, pickOne<larger>},
        {Op::Minimum, pickOne<smaller>},
        {Op::Equal, comparison<std::equal_to<>>},
        {Op::NotEqual, comparison<std::not_equal_to<>>},
        {Op::Less, comparison<std::less<>>},
        {Op::LessEqual, comparison<std::less_equal<>>},
        {Op::Greater, comparison<std::greater<>>},
        {Op::GreaterEqual, comparison<std::greater_equal<>>},
        {Op::Select, selectElements},
        {Op::SelectV2, selectElements},
    });
    table.add(ElementType::Bool, {
                                     {Op::LogicalAnd, logical<std::logical_and<>>},
                                     {Op::LogicalOr, logical<std::logical_or<>>},
                                     {Op::LogicalNot, logicalNot},
                                 });
}

} // namespace gs::kernels
