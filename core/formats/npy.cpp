#include "core/formats/npy.h"

#include "core/base/limits.h"
#include "core/base/words.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace gs::npy {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

constexpr auto typeCodes = std::to_array<std::pair<ElementType, std::string_view>>({
    {ElementType::Float16, "f2"},
    {ElementType::Float32, "f4"},
    {ElementType::Float64, "f8"},
    {ElementType::Int8, "i1"},
    {ElementType::Int16, "i2"},
    {ElementType::Int32, "i4"},
    {ElementType::Int64, "i8"},
    {ElementType::UInt8, "u1"},
    {ElementType::UInt16, "u2"},
    {ElementType::UInt32, "u4"},
    {ElementType::UInt64, "u8"},
    {ElementType::Bool, "b1"},
    {ElementType::Complex64, "c8"},
    {ElementType::Complex128, "c16"},
});

/// The header is a Python dictionary. This gives what follows a key, from the first of `open` up to one of `close`.
std::string_view entryOf(std::string_view header, std::string_view key, std::string_view open, std::string_view close) {
    const std::size_t start = header.find_first_of(open, header.find(':', header.find(key)));
    const std::size_t end = start == std::string_view::npos ? start : header.find_first_of(close, start + 1);
    if (end == std::string_view::npos)
        fail("its header has no {}", key);
    return header.substr(start + 1, end - start - 1);
}

Shape parseShape(std::string_view text) {
    Shape shape;
    constexpr std::string_view separators = ", L";
    std::size_t next = text.find_first_not_of(separators);
    while (next != std::string_view::npos) {
        const auto [end, problem] = std::from_chars(&text[next], text.data() + text.size(), shape.emplace_back());
        if (problem != std::errc() || shape.size() > limits::rank || !elementCount(shape))
            fail("its shape ({}) is impossible", shortenText(text));
        next = text.find_first_not_of(separators, static_cast<std::size_t>(end - text.data()));
    }
    return shape;
}

/// `data` is in column-major order.
std::vector<std::uint8_t> toRowMajor(const Bytes& data, const Shape& shape, std::size_t width) {
    std::vector<std::uint8_t> elements(data.size());
    for (std::size_t stored = 0; stored < data.size() / width; ++stored) {
        std::size_t index = 0;
        for (std::size_t rest = stored; const Dim dim : shape) {
            index = index * static_cast<std::size_t>(dim) + rest % static_cast<std::size_t>(dim);
            rest /= static_cast<std::size_t>(dim);
        }
        std::copy_n(data.data() + stored * width, width, &elements[index * width]);
    }
    return elements;
}

} // namespace

Result<Header> readHeader(const std::function<Bytes(std::size_t)>& take) {
    return capture([&] {
        const Bytes start = take(magic.size() + 2);
        if (start.view().starts_with("PK"))
            fail("this is a zip file. If numpy.savez wrote it, its name must end in .npz");
        const bool isFirstVersion = start.size() > magic.size() && start.view()[magic.size()] == 1;
        const Bytes lengthField = take(isFirstVersion ? 2 : 4);
        if (!start.view().starts_with(magic) || lengthField.size() < (isFirstVersion ? 2 : 4))
            fail("this is no .npy file, as numpy.save writes it");
        const std::size_t length =
            isFirstVersion ? lengthField.load<std::uint16_t>(0) : lengthField.load<std::uint32_t>(0);
        const Bytes text = take(std::min(length, limits::mebibyte));
        if (text.size() < length)
            fail("the file ends at byte {}, inside its header", start.size() + lengthField.size() + text.size());

        const std::string_view description = entryOf(text.view(), "descr", "'\"", "'\"");
        const auto* const code = std::ranges::find_if(typeCodes, [&](const auto& entry) {
            return !description.empty() && description.substr(1) == entry.second;
        });
        if (code == typeCodes.end())
            fail("its elements are {}, and not numbers", inQuotes(description));
        const Shape shape = parseShape(entryOf(text.view(), "shape", "(", ")"));
        const bool isColumnMajor =
            entryOf(text.view(), "fortran_order", ":", ",}").find("True") != std::string_view::npos;
        return Header{{code->first, shape}, description[0] == '>', isColumnMajor};
    });
}

Array decode(const Header& header, const Bytes& data) {
    const ElementType element = header.type.element;
    const std::size_t width = info(element).bits / 8;
    std::vector<std::uint8_t> elements =
        header.isColumnMajor ? toRowMajor(data, *header.type.shape, width) : data.elements<std::uint8_t>(data.size());
    const bool isComplex = element == ElementType::Complex64 || element == ElementType::Complex128;
    const auto numberWidth = static_cast<std::ptrdiff_t>(isComplex ? width / 2 : width);
    for (auto number = elements.begin(); header.isBigEndian && number != elements.end(); number += numberWidth)
        std::reverse(number, number + numberWidth);
    return {header.type, Bytes::from(std::move(elements))};
}

Result<Array> read(const Bytes& file) {
    std::size_t position = 0;
    const auto take = [&](std::size_t size) {
        Bytes part = file.slice(position, std::min(size, file.size() - position));
        position += part.size();
        return part;
    };
    GS_TRY(header, readHeader(take));
    if (!file.holds(position, *header.type.byteSize()))
        return error("the file ends at byte {}, inside the data of its {}", file.size(), toString(header.type));
    return decode(header, take(*header.type.byteSize()));
}

Result<Pieces> write(const Array& array) {
    const auto* const code =
        std::ranges::find_if(typeCodes, [&](const auto& entry) { return entry.first == array.type.element; });
    if (code == typeCodes.end())
        return error("a .npy file cannot hold {}", toString(array.type));
    std::string dictionary = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': (",
                                         info(code->first).bits == 8 ? '|' : '<', code->second);
    for (const Dim dim : *array.type.shape)
        dictionary += fmt::format("{},", dim);
    dictionary += "), }";
    constexpr std::size_t alignment = 64;
    dictionary.append(alignment - (10 + dictionary.size()) % alignment - 1, ' ').push_back('\n');
    std::string header = std::string(magic) + '\1' + '\0';
    appendRaw(header, static_cast<std::uint16_t>(dictionary.size()));
    return Pieces{Bytes::from(header + dictionary), array.data};
}

} // namespace gs::npy
