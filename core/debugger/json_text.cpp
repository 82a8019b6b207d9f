#include "core/debugger/json_text.h"

#include <nlohmann/json.hpp>

#include <array>
#include <charconv>
#include <cmath>

namespace gs {
namespace {

std::string formatScalar(const nlohmann::json& json) {
    if (!json.is_number_float() || !std::isfinite(json.get<double>()))
        return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    const double number = json.get<double>();
    if (number == std::trunc(number) && std::abs(number) <= 0x1p53)
        return std::to_string(static_cast<std::int64_t>(number));
    std::array<char, 32> digits{};
    return {digits.begin(), std::to_chars(digits.begin(), digits.end(), number).ptr};
}

void appendJson(std::string& text, const nlohmann::json& json, std::size_t indent) {
    constexpr std::size_t step = 4;
    if (!json.is_structured()) {
        text += formatScalar(json);
        return;
    }
    text += json.is_object() ? "{\n" : "[\n";
    for (auto item = json.begin(); item != json.end(); ++item) {
        text.append(indent + step, ' ');
        if (json.is_object())
            text += formatScalar(item.key()) + ": ";
        appendJson(text, *item, indent + step);
        text += std::next(item) == json.end() ? "\n" : ",\n";
    }
    text.append(indent, ' ');
    text += json.is_object() ? '}' : ']';
}

} // namespace

std::string formatJson(const nlohmann::json& json) {
    std::string text;
    appendJson(text, json, 0);
    return text + '\n';
}

} // namespace gs
