#include "core/ops/op.h"

#include "core/base/words.h"
#include "core/ops/infer/functions.h"

#include <algorithm>
#include <array>

namespace gs {
namespace {

struct OpRow {
    Op op;
    const char* title;
    const char* name;
    Family family;
    Effect effect;
    const char* options;
    std::vector<TensorType> (*infer)(const Operation&);
    const char* operands;
    const char* results;
    std::optional<Op> twin;
};

constexpr auto opRows = std::to_array<OpRow>({
#define GS_OP(identifier, code, name, family, effect, options, inference, operands, results)                           \
    {Op::identifier, #identifier, name, Family::family, Effect::effect, options, infer::inference, operands, results},
#include "core/ops/operators.def"
#undef GS_OP
#define GS_TF_OP(name, number, family, effect, options, inference, operands, results, twin)                            \
    {Op::Tf##name, "tf." #name,      "tf." #name, Family::family, Effect::effect,                                      \
     options,      infer::inference, operands,    results,        Op::twin},
#include "core/ops/tensorflow.def"
#undef GS_TF_OP
});

std::vector<Parameter> parseParameters(std::string_view list) {
    std::vector<Parameter> parameters;
    while (!list.empty()) {
        const std::string_view word = list.substr(0, list.find(' '));
        const auto arity = word.ends_with('?')   ? Parameter::Arity::Optional
                           : word.ends_with('.') ? Parameter::Arity::Variadic
                                                 : Parameter::Arity::One;
        parameters.push_back({word.substr(0, word.find_first_of("?.")), arity});
        list.remove_prefix(std::min(word.size() + 1, list.size()));
    }
    return parameters;
}

const OpInfo* findRow(Op op) {
    static const auto table = operatorTable();
    // The codes of the two file formats are dense, so a row is nearly always where its code says.
    if (const auto place = static_cast<std::size_t>(std::int64_t{codeOf(op)} - codeOf(table[0].op));
        place < table.size() && table[place].op == op)
        return &table[place];
    const auto found = std::ranges::lower_bound(table, op, {}, &OpInfo::op);
    return found != table.end() && found->op == op ? &*found : nullptr;
}

} // namespace

std::span<const OpInfo> operatorTable() {
    static const std::vector<OpInfo> table = [] {
        std::vector<OpInfo> rows;
        rows.reserve(opRows.size());
        for (const OpRow& row : opRows)
            rows.push_back({row.op, row.title, row.name, row.family, row.effect, Schema::attributes().find(row.options),
                            row.infer, parseParameters(row.operands), parseParameters(row.results),
                            row.twin.value_or(row.op)});
        std::ranges::sort(rows, {}, &OpInfo::op);
        return rows;
    }();
    return table;
}

const OpInfo& info(Op op) {
    const OpInfo* row = findRow(op);
    return row ? *row : *findRow(Op::Custom);
}

bool isKnown(Op op) {
    return findRow(op) != nullptr;
}

std::optional<Op> operatorNamed(std::string_view name) {
    for (const OpInfo& row : operatorTable())
        if (row.name == name)
            return row.op;
    return std::nullopt;
}

Result<Op> expectOperator(std::string_view name) {
    if (const std::optional<Op> op = operatorNamed(name))
        return *op;
    std::vector<std::string_view> names;
    for (const OpInfo& row : operatorTable())
        names.push_back(row.name);
    return error("there is no operator {}.{}", shortenText(name), suggestion(name, names));
}

std::string titleOf(const Node& node) {
    if (!isKnown(node.op))
        return fmt::format("Operator {}", codeOf(node.op));
    if (node.op == Op::Custom && !node.customCode.empty())
        return shortenText(node.customCode);
    if (node.op == Op::TfUnknown)
        return "tf." + shortenText(node.customCode);
    return std::string(info(node.op).title);
}

std::string operatorNameOf(const Node& node) {
    return isKnown(node.op) && node.op != Op::Custom && node.op != Op::TfUnknown ? std::string(info(node.op).name)
                                                                                 : titleOf(node);
}

std::string nameOf(const Overlay& model, const Node& node) {
    const bool isNamed = !node.results.empty() && !model[node.results[0]].name.empty();
    return isNamed ? model[node.results[0]].name : titleOf(node);
}

std::string parameterName(std::span<const Parameter> parameters, std::size_t position) {
    const bool repeats = !parameters.empty() && parameters.back().arity == Parameter::Arity::Variadic;
    if (repeats && position + 1 >= parameters.size())
        return fmt::format("{} {}", parameters.back().name, position + 1 - parameters.size());
    return position < parameters.size() ? std::string(parameters[position].name) : std::to_string(position);
}

} // namespace gs
