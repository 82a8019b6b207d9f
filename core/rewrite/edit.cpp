#include "core/rewrite/edit.h"

#include <array>

namespace gs {
namespace {

struct EditWords {
    std::string_view name;
    std::string_view summary;
};

/// These are in the order of EditKind.
constexpr auto editWords = std::to_array<EditWords>({
    {"delete", "Removes operators. The loose ends become inputs and outputs."},
    {"bypass", "Lets an operator's readers read its input."},
    {"rewire", "Lets an operand read another tensor."},
    {"insert", "Puts a new operator on an edge."},
    {"duplicate", "Adds a copy of operators, which reads the same tensors."},
    {"paste", "Adds operators from the text form."},
    {"set-attribute", "Changes one of an operator's attributes."},
    {"rename", "Renames a tensor, and its entries in signatures."},
    {"set-type", "Declares another element type or shape."},
    {"set-quantization", "Declares another scale or zero point."},
    {"set-values", "Gives a constant other values."},
    {"set-ports", "Adds, removes or reorders inputs and outputs."},
    {"cut", "Keeps what it takes to compute these outputs from these inputs."},
    {"set-batch", "Does for each sample of another batch what the model did for one."},
    {"channels-last", "Turns inputs and outputs from channels first to channels last."},
    {"keep-signature", "Keeps one signature as the main graph, and drops all others."},
    {"pin", "Makes an input a constant."},
});
static_assert(editWords.size() == static_cast<std::size_t>(EditKind::Pin) + 1);

} // namespace

std::string_view toString(EditKind kind) {
    return editWords[static_cast<std::size_t>(kind)].name;
}

std::optional<EditKind> editKindNamed(std::string_view name) {
    for (std::size_t index = 0; index < editWords.size(); ++index)
        if (editWords[index].name == name)
            return static_cast<EditKind>(index);
    return std::nullopt;
}

std::string_view summaryOf(EditKind kind) {
    return editWords[static_cast<std::size_t>(kind)].summary;
}

} // namespace gs
