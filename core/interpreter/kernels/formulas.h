#pragma once

#include <cmath>
#include <numbers>

// Float kernels compute these functions, and quantized ones make their tables of them.
namespace gs::kernels::formulas {

inline float logistic(float x) {
    return 1 / (1 + std::exp(-x));
}

inline float elu(float x) {
    return x < 0 ? std::expm1(x) : x;
}

inline float softplus(float x) {
    return x > 32 ? x : std::log1p(std::exp(x));
}

inline float softsign(float x) {
    return x / (1 + std::abs(x));
}

inline float gelu(float x) {
    return x / 2 * std::erfc(-x / std::numbers::sqrt2_v<float>);
}

inline float approximateGelu(float x) {
    constexpr float root2OverPi = std::numbers::sqrt2_v<float> * std::numbers::inv_sqrtpi_v<float>;
    return x / 2 * (1 + std::tanh(root2OverPi * (x + 0.044715F * x * x * x)));
}

} // namespace gs::kernels::formulas
