#pragma once

#include "core/formats/format.h"
#include "core/ir/overlay.h"

/// The text form. docs/text-form.md has its grammar.
namespace gs::text {

constexpr std::int64_t version = 1;

/// An error starts with the line and the column, as in "3:14: ", and shows that line.
Result<Model> parse(std::string_view source);

/// Whether the text starts as a model does.
bool looksLikeModel(std::string_view source);

enum class Detail : std::uint8_t {
    /// Everything, so that the text reads back as the same model.
    Exact,
    /// For people: without large data, and without what only spells a thing in another way.
    Brief,
    /// Brief, but it reads back: large constants are `random(…)`.
    Sketch,
};

Pieces print(const Model& model, Detail detail);

std::string toString(const Overlay& model, const Attribute& attribute);

} // namespace gs::text
