#include "core/interpreter/kernels/dense.h"

namespace gs::kernels {

void multiply(Call& call, const Product& product) {
    // With few rows, the time goes into fetching the weights.
    constexpr Dim leastRows = 8;
    call.interpreter().spend(static_cast<double>(std::max(product.rows, leastRows)) *
                             static_cast<double>(product.columns) * static_cast<double>(product.depth + 1));
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return multiplyWithAvx2(product);
#endif
    multiplyPortably(product);
}

void addBias(std::span<float> rows, std::span<const float> bias) {
    for (std::size_t start = 0; !bias.empty() && start < rows.size(); start += bias.size())
        for (std::size_t column = 0; column < bias.size(); ++column)
            rows[start + column] += bias[column];
}

void dense(Call& call, std::span<const float> input, std::span<const float> weights, std::span<const float> bias,
           Dim columns, std::span<float> result) {
    if (result.empty())
        return;
    multiply(call, {input.data(), weights.data(), result.data(), std::ssize(result) / columns, columns,
                    std::ssize(weights) / columns, columns});
    addBias(result, bias);
}

} // namespace gs::kernels
