#pragma once

#include "core/ops/attributes.h"

namespace gs::onnx {

/// The schema's enum has ONNX's numbers for the element types.
inline const FieldSpec& elementField() {
    return *info(Op::OnnxCast).options->find("to");
}

/// The result is `Unknown` for a type that Graphstep lacks.
inline ElementType elementNumbered(std::int32_t number) {
    return elementIn(elementField().fromNumber(number));
}

inline std::int32_t numberOf(ElementType element) {
    const EnumSpec::Member* member = elementField().enumeration->find(info(element).symbol);
    if (!member)
        fail("ONNX has no element type {}", info(element).name);
    return static_cast<std::int32_t>(member->number);
}

} // namespace gs::onnx
