#include "passes/quantize/saturation.h"

#include "passes/common/clamps.h"
#include "passes/common/conversions.h"
#include "passes/quantize/forms.h"

#include <algorithm>

namespace gs::passes {
namespace {

constexpr int deepestSearchForBounds = 6;

/// No input takes the value beyond these. They are wider than need be where the search ends.
Interval boundsOf(ValueRef value, int depth = deepestSearchForBounds) {
    const NodeRef producer = value.producer();
    if (!producer || depth == 0)
        return allNumbers;
    if (producer.is(Op::Dequantize)) {
        const std::optional<Storage> stored = Storage::of(*producer.input());
        return stored && !stored->isFloat() ? stored->range() : allNumbers;
    }
    if (const OrMiss<Clamping> clamping = asClamping(producer))
        return boundsOf(clamping->input, depth - 1).within({clamping->clamp.least, clamping->clamp.most});

    const IntegerForm* form = integerFormOf(producer.op());
    if (const std::optional<Interval> fixed = form ? form->fixedRange(ElementType::Int16) : std::nullopt)
        return {form->resultScale == ResultScale::ZeroToOne ? 0 : fixed->least, 1};
    Interval bounds = allNumbers;
    if (form && form->resultScale == ResultScale::Tied) {
        bounds = {};
        for (const ValueRef operand : producer.operands())
            if (operand && operand.element() == ElementType::Float32)
                bounds = bounds.joinedWith(boundsOf(operand, depth - 1));
    }
    const Clamp fused = Clamp::of(producer.activation()).value_or(Clamp());
    return bounds.within({fused.least, fused.most});
}

/// All readers of the floats share one such operator.
ValueRef bounded(Op op, ValueRef floats, float bound, Builder& builder) {
    const ValueRef constant = builder.scalar(bound);
    for (const NodeRef user : builder.usersOf(floats))
        if (user.is(op) && user.operands() == std::vector{floats, constant})
            return user.result();
    const std::string name = floats->name + (op == Op::Minimum ? "_capped" : "_floored");
    return builder.define(builder.declare(name, Storage().declare(floats->type.shape)), {op, {floats, constant}});
}

} // namespace

ValueRef Unrounding::floatsOf(ValueRef integers) {
    std::vector<Storage> passed;
    ValueRef source = integers;
    while (isConversion(_builder.model(), source.producer().id()) && source.producer().is(Op::Quantize)) {
        passed.insert(passed.begin(), Storage::of(*source).value());
        source = source.producer().input();
    }
    ValueRef floats = converted(source, Storage(), _builder);
    if (_saturation == Saturation::Dropped)
        return floats;

    // What comes before is only looked at, and must not become part of the step's check.
    PatchOverlay aside(_builder.model(), source->graph);
    Interval possible = floats == source ? boundsOf({aside, source.id()}) : Storage::of(*source).value().range();
    for (const Storage& storage : passed) {
        floats = heldTo(storage, floats, possible);
        possible = possible.within(storage.range());
    }
    return floats;
}

/// To go one step past an end is no more than rounding.
ValueRef Unrounding::heldTo(const Storage& storage, ValueRef floats, Interval possible) {
    const Interval range = storage.range();
    const float slack = 1.01F * storage.scale;
    ValueRef held = floats;
    if (possible.most > range.most + slack)
        held = bounded(Op::Minimum, held, range.most, _builder);
    if (possible.least < range.least - slack)
        held = bounded(Op::Maximum, held, range.least, _builder);
    _hasClamped |= held != floats;
    return held;
}

} // namespace gs::passes
