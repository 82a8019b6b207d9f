#include "core/formats/tflite/options.h"

#include "core/ops/op.h"

namespace gs::tflite {
namespace {

struct OptionsUnion {
    std::string_view tag;
    std::string_view table;
};

constexpr OptionsUnion firstUnion{"builtin_options_type", "builtin_options"};
constexpr OptionsUnion secondUnion{"builtin_options_2_type", "builtin_options_2"};

const OptionsUnion& unionOf(const TableSpec& options, const Schema& schema) {
    const TableSpec& operatorTable = *schema.root().find("subgraphs")->table->find("operators")->table;
    return operatorTable.find(secondUnion.tag)->enumeration->find(options.name) ? secondUnion : firstUnion;
}

} // namespace

void liftOptions(Node& node) {
    const TableSpec* options = info(node.op).options;
    if (!options)
        return;
    const OptionsUnion& place = unionOf(*options, Schema::tflite());
    const auto* tag = node.details.get<Symbol>(place.tag);
    if (tag && tag->name == options->name && node.details.has(place.table)) {
        node.details.erase(place.tag);
        node.attributes = *node.details.take<Record>(place.table);
    } else if (!node.details.has(place.tag)) {
        node.details.set(place.tag, Symbol{"NONE"});
    }
}

Record lowerOptions(const Node& node, const Flavour& flavour) {
    Record table = node.details;
    if (const TableSpec* options = info(node.op).options) {
        const OptionsUnion& place = unionOf(*options, flavour.schema());
        if (!node.attributes.empty() || !table.has(place.tag)) {
            table.set(place.tag, Symbol{std::string(options->name)});
            table.set(place.table, node.attributes);
        }
    }
    return table;
}

} // namespace gs::tflite
