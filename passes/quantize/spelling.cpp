// Some operators have no integer form, but are easily spelled with ones that do.

#include "core/language/rule_file.h"
#include "passes/rules.h"

namespace gs::passes {
namespace {

Rule squareIntoProduct() {
    return language::builtIn(R"(rule square-into-mul "x² = x * x" {
  match { y = SQUARE(x) }
  replace { y = MUL(x, x) }
})",
                             R"(graph main(x: f32[2,3]) -> (y) {
  y = SQUARE(x)
})");
}

Rule negationIntoProduct() {
    return language::builtIn(R"(rule neg-into-mul "-x = x * -1" {
  match { y = NEG(x) }
  replace {
    minus_one = const -1.0
    y = MUL(x, minus_one)
  }
})",
                             R"(graph main(x: f32[2,3]) -> (y) {
  y = NEG(x)
})");
}

Rule quotientIntoProduct() {
    return language::builtIn(R"(rule div-into-mul "x / c = x * c⁻¹" {
  match { y = DIV(x, c) fused_activation_function=$activation }
  where constant(c), value(c) * value(c) > 1e-30, value(c) * value(c) < 1e30
  replace {
    one = const 1.0
    inverse = DIV(one, c)
    y = MUL(x, inverse) fused_activation_function=$activation
  }
})",
                             R"(graph main(x: f32[2,3]) -> (y) {
  c = const f32[3] [2, -4, 0.1]
  y = DIV(x, c)
})");
}

/// What is not spelled out has a miss of its own, since it stays in float.
Rule withoutMisses(Rule rule) {
    rule.propose = [propose = rule.propose](NodeRef root, Builder& builder) {
        return propose(root, builder).map_error(asUnrelated);
    };
    return rule;
}

} // namespace

Rules integerSpellingRules() {
    return {withoutMisses(squareIntoProduct()), withoutMisses(negationIntoProduct()),
            withoutMisses(quotientIntoProduct())};
}

} // namespace gs::passes
