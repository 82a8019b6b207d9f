#include "core/ops/op.h"

#include "core/base/words.h"
#include "core/ops/graphstep/dialect.h"
#include "core/ops/infer/functions.h"
#include "core/ops/tensorflow/dialect.h"
#include "core/ops/tensorflow/inference.h"
#include "core/ops/tflite/dialect.h"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace gs {
namespace {

/// A row of a dialect's operators.def is
///   GS_OP(identifier, number, name, family, effect, traits, options table, inference, operands, results[, twin])
/// Among operands and results, a trailing `?` marks one that may be omitted, and `...` one that repeats. A leading `*`
/// marks the data where that is not the first operand, `#` sizes or positions, `@` axes, and `~` the state of a
/// recurrent layer.
/// An operator that touches a variable has an effect, whatever its row says.
struct OpRow {
    Op op;
    const char* identifier;
    const char* name;
    Family family;
    Effect effect;
    Trait traits;
    const char* options;
    std::vector<TensorType> (*infer)(const Operation&);
    const char* operands;
    const char* results;
    std::optional<Op> twin;
};

namespace rows {
using enum Trait;

#define GS_OP(identifier, number, name, family, effect, traits, options, inference, ...)                               \
    {Op::identifier, #identifier, name, Family::family, Effect::effect, traits, options, infer::inference, __VA_ARGS__},

constexpr auto ofTfLite = std::to_array<OpRow>({
#include "core/ops/tflite/operators.def"
});
constexpr auto ofGraphstep = std::to_array<OpRow>({
#include "core/ops/graphstep/operators.def"
});
constexpr auto ofTensorFlow = std::to_array<OpRow>({
#include "core/ops/onnx/dialect.h"
#include "core/ops/onnx/inference.h"
#include "core/ops/tensorflow/operators.def"
});
constexpr auto ofOnnx = std::to_array<OpRow>({
#include "core/ops/onnx/operators.def"
});

#undef GS_OP
} // namespace rows

Parameter parseParameter(std::string_view word) {
    Parameter parameter;
    if (word.ends_with('?'))
        parameter.arity = Parameter::Arity::Optional;
    else if (word.ends_with("..."))
        parameter.arity = Parameter::Arity::Variadic;

    if (word.starts_with('*'))
        parameter.role = Parameter::Role::Data;
    else if (word.starts_with('#'))
        parameter.role = Parameter::Role::Geometry;
    else if (word.starts_with('@'))
        parameter.role = Parameter::Role::Axes;
    else if (word.starts_with('~'))
        parameter.role = Parameter::Role::State;

    word.remove_prefix(word.find_first_not_of("*#@~"));
    parameter.name = word.substr(0, word.find_first_of("?."));
    return parameter;
}

std::vector<Parameter> parseParameters(std::string_view list) {
    std::vector<Parameter> parameters;
    while (!list.empty()) {
        const std::string_view word = list.substr(0, list.find(' '));
        parameters.push_back(parseParameter(word));
        list.remove_prefix(std::min(word.size() + 1, list.size()));
    }
    return parameters;
}

void addRows(std::vector<OpInfo>& table, const Dialect& dialect, std::span<const OpRow> rows) {
    for (const OpRow& row : rows) {
        // A name with a prefix, such as "tf.Conv2D", is also the best title.
        const bool hasPrefix = std::string_view(row.name).find('.') != std::string_view::npos;
        table.push_back({.op = row.op,
                         .dialect = &dialect,
                         .title = hasPrefix ? row.name : row.identifier,
                         .name = row.name,
                         .family = row.family,
                         .effect = row.effect,
                         .traits = row.traits,
                         .options = Schema::attributes().find(row.options),
                         .infer = row.infer,
                         .operands = parseParameters(row.operands),
                         .results = parseParameters(row.results),
                         .twin = row.twin.value_or(row.op)});
    }
}

std::vector<OpInfo> makeTable() {
    std::vector<OpInfo> table;
    addRows(table, tflite::dialect(), rows::ofTfLite);
    addRows(table, graphstep::dialect(), rows::ofGraphstep);
    addRows(table, tf::dialect(), rows::ofTensorFlow);
    addRows(table, onnx::dialect(), rows::ofOnnx);
    std::ranges::sort(table, {}, &OpInfo::op);
    return table;
}

const OpInfo* findRow(Op op) {
    static const auto table = operatorTable();
    // The codes of the two file formats are dense, so a row is nearly always where its code says.
    if (const auto place = static_cast<std::size_t>(std::int64_t{numberOf(op)} - numberOf(table[0].op));
        place < table.size() && table[place].op == op)
        return &table[place];
    const auto found = std::ranges::lower_bound(table, op, {}, &OpInfo::op);
    return found != table.end() && found->op == op ? &*found : nullptr;
}

} // namespace

std::optional<Slot> OpInfo::slotWith(Parameter::Role role) const {
    const auto found = std::ranges::find(operands, role, &Parameter::role);
    return found == operands.end() ? std::nullopt : std::optional(Slot() + (found - operands.begin()));
}

bool OpInfo::holdsGeometry(Slot slot) const {
    const Parameter::Role role = slot < operands.size() ? operands[slot].role : Parameter::Role::Other;
    return role == Parameter::Role::Geometry || role == Parameter::Role::Axes;
}

std::span<const OpInfo> operatorTable() {
    static const std::vector<OpInfo> table = makeTable();
    return table;
}

const OpInfo& info(Op op) {
    const OpInfo* row = findRow(op);
    return row ? *row : *findRow(Op::Custom);
}

bool isKnown(Op op) {
    return findRow(op) != nullptr;
}

std::vector<Op> withUnsavedTwins(std::vector<Op> ops) {
    for (const OpInfo& row : operatorTable())
        if (row.twin != row.op && !row.dialect->canBeSaved() && std::ranges::count(ops, row.twin) > 0)
            ops.push_back(row.op);
    return ops;
}

std::optional<Op> operatorNamed(std::string_view name) {
    static const auto byName = [] {
        std::unordered_map<std::string_view, Op> ops;
        for (const OpInfo& row : operatorTable())
            ops.emplace(row.name, row.op);
        return ops;
    }();
    const auto found = byName.find(name);
    return found == byName.end() ? std::nullopt : std::optional(found->second);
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
    return dialectOf(node).customTitle(node).value_or(std::string(info(node.op).title));
}

std::string operatorNameOf(const Node& node) {
    return dialectOf(node).customTitle(node).value_or(std::string(info(node.op).name));
}

std::string nameOf(const Overlay& model, const Node& node) {
    const bool isNamed = !node.results.empty() && !model[node.results[0]].name.empty();
    return isNamed ? model[node.results[0]].name : titleOf(node);
}

bool isVariadic(std::span<const Parameter> parameters) {
    return !parameters.empty() && parameters.back().arity == Parameter::Arity::Variadic;
}

std::string parameterName(std::span<const Parameter> parameters, std::size_t position) {
    if (isVariadic(parameters) && position + 1 >= parameters.size())
        return fmt::format("{} {}", parameters.back().name, position + 1 - parameters.size());
    return position < parameters.size() ? std::string(parameters[position].name) : std::to_string(position);
}

} // namespace gs
