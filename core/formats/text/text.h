#pragma once

#include "core/formats/format.h"
#include "core/ir/overlay.h"

/// This namespace reads and writes the text form. docs/text-form.md has its grammar.
namespace gs::text {

constexpr std::int64_t version = 1;

/// An error starts with the line and the column, as in "3:14: ", and shows that line.
Result<Model> parse(std::string_view source);

/// The result is true if the text starts as a model does.
bool looksLikeModel(std::string_view source);

enum class Detail : std::uint8_t {
    /// Everything is printed, so that the text reads back as the same model.
    Exact,
    /// This is for people. It leaves out large data, and details that only spell a thing in another way.
    Brief,
    /// A sketch is brief, but it reads back: large constants become `random(…)`.
    Sketch,
};

Pieces print(const Model& model, Detail detail);

std::string toString(const Overlay& model, const Attribute& attribute);

} // namespace gs::text
