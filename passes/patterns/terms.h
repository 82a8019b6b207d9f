#pragma once

#include "core/rewrite/builder.h"

// A formula can be bracketed in many ways. These functions read what it computes, so that a rule need not list them.
namespace gs::passes {

/// This tells whether the node has that operator, or a twin of it, and no fused activation.
bool plainlyIs(NodeRef node, Op op);

/// A Constant has the real values of a stored tensor.
struct Constant {
    Shape shape;
    std::vector<double> numbers;
};

/// The constant may also be quantized, or stand behind a Dequantize.
std::optional<Constant> constantIn(ValueRef value);

/// A WithNumber is a binary operator's two operands, of which one is a single number.
struct WithNumber {
    ValueRef tensor;
    double number = 0;
    bool isNumberLeft = false;
};
std::optional<WithNumber> splitOffNumber(NodeRef node);

/// This tells whether the number is as near as a constant that was typed with seven digits comes.
bool isAbout(double number, double exact);

struct Factor {
    ValueRef base;
    double exponent = 1;
};

/// A Product is a number times powers of tensors. It looks through the operators that nothing else reads.
class Product {
public:
    /// There is none unless the node multiplies, divides or takes a power.
    static std::optional<Product> of(NodeRef node);

    double number() const { return _number; }
    const std::vector<Factor>& factors() const { return _factors; }
    /// The result is the tensor whose power this is, with nothing beside it. It is absent for any other product.
    ValueRef baseOfPower(double exponent) const;

private:
    bool takeApart(NodeRef node, double exponent);
    bool takeApartWithNumber(NodeRef node, const WithNumber& operands, double exponent);
    void multiplyBy(ValueRef value, double exponent);

    double _number = 1;
    std::vector<Factor> _factors;
    int _operatorsLeft = 8;
};

/// The result is the tensor whose square the value is, or absent.
ValueRef rootOfSquare(ValueRef value);

/// This tells whether the node's one reader only goes on to scale its result. A pattern is better fused there.
bool isScaledNext(NodeRef node);

/// The draft, times the number, takes the place of the root, whichever dialect that is in.
Outcome replaceRoot(const Draft& draft, Builder& builder, double factor = 1);

} // namespace gs::passes
