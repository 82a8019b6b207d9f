#include "core/interpreter/tensor.h"

#include <xxhash.h>

namespace gs {
namespace {

Bytes hashStrings(const Bytes& data, std::size_t count) {
    std::vector<std::uint64_t> hashes(count);
    for (std::size_t index = 0; index < count; ++index) {
        const auto start = data.load<std::uint32_t>(4 * (index + 1));
        hashes[index] = XXH64(data.data() + start, data.load<std::uint32_t>(4 * (index + 2)) - start, 0);
    }
    return Bytes::from(std::move(hashes));
}

Bytes widenElements(const Bytes& data, std::size_t count, std::size_t bits) {
    std::vector<std::uint8_t> elements(count);
    for (std::size_t index = 0; index < count; ++index)
        elements[index] = (data.data()[index * bits / 8] >> (index * bits % 8)) & ((1U << bits) - 1);
    return Bytes::from(std::move(elements));
}

} // namespace

const Quantization& Tensor::quantization() const {
    static const Quantization none;
    return scales ? *scales : none;
}

Shared<Quantization> scalesOf(const Value& value) {
    return value.quantization.empty() ? nullptr : share(value.quantization);
}

std::size_t widthOf(ElementType element) {
    if (element == ElementType::String || element == ElementType::Resource)
        return sizeof(std::uint64_t);
    if (info(element).bits == 0)
        failUnsupported("Graphstep cannot compute with {} tensors", info(element).name);
    return (info(element).bits + 7) / 8;
}

bool isStoredAsIs(ElementType element) {
    return info(element).bits >= 8;
}

Tensor tensorOf(const Value& constant) {
    const ElementType element = constant.type.element;
    const std::size_t width = widthOf(element);
    Tensor tensor{constant.type, {}, scalesOf(constant)};
    const Bytes& data = *constant.data;
    if (element == ElementType::Resource)
        failUnsupported("Graphstep cannot compute with a constant resource");
    if (element == ElementType::String)
        tensor.data = hashStrings(data, tensor.count());
    else if (!isStoredAsIs(element))
        tensor.data = widenElements(data, tensor.count(), info(element).bits);
    else if (reinterpret_cast<std::uintptr_t>(data.data()) % width == 0)
        tensor.data = data.slice(0, tensor.count() * width);
    else
        tensor.data = Bytes::from(data.elements<std::uint8_t>(tensor.count() * width));
    return tensor;
}

} // namespace gs
