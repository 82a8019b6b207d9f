#include "core/interpreter/kernels/quantized/hybrid.h"

namespace gs::kernels::quantized {

float quantizeAtRunTime(std::span<const float> values, bool isAsymmetric, std::span<float> centred) {
    float least = 0;
    float most = 0;
    for (const float value : values) {
        least = std::min(least, value);
        most = std::max(most, value);
    }
    const auto isNotFinite = [](float value) { return !std::isfinite(value); };
    if (std::ranges::any_of(values, isNotFinite))
        failUnsupported("what a hybrid operator makes of infinity and NaN depends on the device");
    const float magnitude = std::max(most, -least);
    if (magnitude < 256 * std::numeric_limits<float>::min()) {
        std::ranges::fill(centred, 0);
        return 1;
    }
    if (!isAsymmetric) {
        std::ranges::transform(values, centred.begin(),
                               [steps = 127 / magnitude](float value) { return std::round(value * steps); });
        return magnitude / 127;
    }
    const double exactScale = (double{most} - least) / 255;
    const auto scale = static_cast<float>(exactScale);
    const auto zeroPoint = static_cast<float>(std::round(-128 - least / exactScale));
    std::ranges::transform(values, centred.begin(), [&, steps = 1 / scale](float value) {
        return std::clamp(std::round(zeroPoint + value * steps), -128.0F, 127.0F) - zeroPoint;
    });
    return scale;
}

Centred hybridWeights(Call& call, Slot weights) {
    const Tensor& tensor = call.tensor(weights);
    if (tensor.type.element != ElementType::UInt8 && tensor.type.element != ElementType::Int8)
        return centre(call, weights);
    const auto numbers = call.uncleared<float>(tensor.shape());
    mapElements(call, tensor.as<std::int8_t>(), numbers, [](std::int8_t stored) { return static_cast<float>(stored); });
    return {numbers, 128};
}

} // namespace gs::kernels::quantized
