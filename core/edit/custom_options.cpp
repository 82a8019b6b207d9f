#include "core/edit/custom_options.h"

#include "core/base/words.h"

#include <flatbuffers/flexbuffers.h>

#include <charconv>

namespace gs::edit {
namespace {

/// FlexBuffers reads aligned numbers, so the bytes are copied.
class OptionMap {
public:
    explicit OptionMap(const Node& node) {
        constexpr std::size_t mostBytes = 1 << 20;
        if (const auto* bytes = node.details.get<Bytes>(customOptions); bytes && bytes->size() <= mostBytes)
            _bytes.assign(bytes->data(), bytes->data() + bytes->size());
        std::vector<std::uint8_t> visited;
        if (_bytes.empty() || !flexbuffers::VerifyBuffer(_bytes.data(), _bytes.size(), &visited))
            return;
        const flexbuffers::Map map = flexbuffers::GetRoot(_bytes).AsMap();
        const bool areKeysTexts = map.Keys().size() == map.size();
        for (std::size_t index = 0; areKeysTexts && index < map.size(); ++index)
            _entries.emplace_back(map.Keys()[index].AsKey(), map.Values()[index]);
    }
    OptionMap(const OptionMap&) = delete;
    OptionMap& operator=(const OptionMap&) = delete;
    ~OptionMap() = default;

    const auto& entries() const { return _entries; }

private:
    std::vector<std::uint8_t> _bytes;
    std::vector<std::pair<std::string, flexbuffers::Reference>> _entries;
};

bool isScalar(flexbuffers::Reference value) {
    return value.IsNumeric() || value.IsBool() || value.IsString();
}

std::string spellOption(flexbuffers::Reference value) {
    if (value.IsFloat() && static_cast<double>(value.AsFloat()) == value.AsDouble())
        return fmt::format("{}", value.AsFloat());
    if (value.IsFloat())
        return fmt::format("{}", value.AsDouble());
    if (isScalar(value))
        return value.ToString();
    if (value.IsBlob())
        return formatCount(value.AsBlob().size(), "byte");
    return value.IsNull() ? "none" : value.IsMap() ? "a table" : "a list";
}

template <class Number>
Number parseOptionNumber(std::string_view typed, std::string_view kind) {
    Number number{};
    const auto [end, problem] = std::from_chars(typed.begin(), typed.end(), number);
    if (problem != std::errc() || end != typed.end())
        fail("this option takes {}", kind);
    return number;
}

void addTyped(flexbuffers::Builder& builder, flexbuffers::Reference old, const std::string& typed) {
    if (old.IsBool() && typed != "true" && typed != "false")
        fail("this option takes true or false");
    if (old.IsBool())
        builder.Bool(typed == "true");
    else if (old.IsInt())
        builder.Int(parseOptionNumber<std::int64_t>(typed, "a whole number"));
    else if (old.IsUInt())
        builder.UInt(parseOptionNumber<std::uint64_t>(typed, "a whole number that is not negative"));
    else if (old.IsFloat())
        builder.Double(parseOptionNumber<double>(typed, "a number"));
    else
        builder.String(typed);
}

/// `room` counts down the values that may yet be copied, since a small buffer can name one list many times.
void addCopy(flexbuffers::Builder& builder, flexbuffers::Reference value, std::size_t& room) {
    const auto addItems = [&](const auto& items) {
        for (std::size_t index = 0; index < items.size(); ++index)
            addCopy(builder, items[index], room);
    };
    const std::size_t size = 1 + (value.IsString() || value.IsBlob() ? value.AsBlob().size() : 0);
    if (size > room)
        fail("its options are too large to be written again");
    room -= size;
    if (value.IsNull())
        builder.Null();
    else if (value.IsBool())
        builder.Bool(value.AsBool());
    else if (value.IsInt())
        builder.Int(value.AsInt64());
    else if (value.IsUInt())
        builder.UInt(value.AsUInt64());
    else if (value.IsFloat())
        builder.Double(value.AsDouble());
    else if (value.IsString())
        builder.String(value.AsString().str());
    else if (value.IsBlob())
        builder.Blob(value.AsBlob().data(), value.AsBlob().size());
    else if (value.IsUntypedVector())
        builder.Vector([&] { addItems(value.AsVector()); });
    else if (value.IsTypedVector() && value.AsTypedVector().size() > 0 && value.AsTypedVector()[0].IsNumeric())
        builder.TypedVector([&] { addItems(value.AsTypedVector()); });
    else
        fail("another of its options has a form that Graphstep cannot write again");
}

} // namespace

std::vector<CustomOption> customOptionsOf(const Node& node) {
    const OptionMap map(node);
    std::vector<CustomOption> options;
    options.reserve(map.entries().size());
    for (const auto& [name, value] : map.entries())
        options.push_back({name, spellOption(value), isScalar(value)});
    return options;
}

Result<Edit> setCustomOption(const Model& model, NodeId id, const std::string& name, const std::string& typed) {
    const auto rebuild = [&] {
        const OptionMap map(model[id]);
        if (std::ranges::none_of(map.entries(),
                                 [&](const auto& entry) { return entry.first == name && isScalar(entry.second); }))
            fail("it has no option {} that can be typed", inQuotes(name));
        flexbuffers::Builder builder;
        std::size_t room = 4 << 20;
        const std::size_t start = builder.StartMap();
        for (const auto& [key, value] : map.entries()) {
            builder.Key(key);
            if (key == name)
                addTyped(builder, value, typed);
            else
                addCopy(builder, value, room);
        }
        builder.EndMap(start);
        builder.Finish();
        return Bytes::from(builder.GetBuffer());
    };
    GS_TRY(bytes, capture(rebuild));
    return setAttribute(model, id, customOptions, bytes);
}

} // namespace gs::edit
