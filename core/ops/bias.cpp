#include "core/ops/bias.h"

#include "core/ops/op.h"

namespace gs {

Slot biasSlotOf(Op layer) {
    return info(layer).twin == Op::TransposeConv ? transposeConv::bias : conv2d::bias;
}

Value zeroBiasFor(const Value& input, const Value& weights, Dim channels) {
    Value bias{.type = {ElementType::Float32, Shape{channels}}};
    if (input.type.element != ElementType::Float32) {
        bias.type.element = input.type.element == ElementType::Int16 ? ElementType::Int64 : ElementType::Int32;
        for (const float scale : weights.quantization.scale)
            bias.quantization.scale.push_back(scale * input.quantization.scale.at(0));
        bias.quantization.zeroPoint.resize(bias.quantization.scale.size());
    }
    bias.data = Bytes::from(std::string(*bias.type.byteSize(), '\0'));
    return bias;
}

} // namespace gs
