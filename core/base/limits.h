#pragma once

#include <cstddef>
#include <cstdint>

/// What Graphstep refuses to go beyond. docs/formats.md states these for users.
namespace gs::limits {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

constexpr std::size_t fileBytes = 16384 * mebibyte;
constexpr std::size_t rank = 32;
constexpr std::int64_t elements = std::int64_t{1} << 48;
constexpr std::size_t operators = 1'000'000;
constexpr std::size_t tensors = 2'000'000;
/// Of subgraphs that call each other, and of brackets in the text form.
constexpr std::size_t nesting = 64;
/// Memory for a file's tables, apart from weights. Tables may point at each other many times over.
constexpr std::size_t structureBytes = 768 * mebibyte;
/// All `random(…)` constants of one text file.
constexpr std::size_t randomBytes = 256 * mebibyte;
/// A GraphDef's constants that list only some of their values.
constexpr std::size_t filledBytes = 512 * mebibyte;
/// What protobuf can address.
constexpr std::size_t graphDefBytes = 2047 * mebibyte;

constexpr std::size_t ruleFileBytes = mebibyte;
constexpr std::size_t lessonBytes = mebibyte;
/// In the match or the replacement of a written rule.
constexpr std::size_t ruleStatements = 256;

/// How far one run of passes may grow a model.
constexpr std::size_t addedOperators = 250'000;
constexpr std::size_t addedBytes = 512 * mebibyte;
constexpr std::size_t steps = 1'000'000;

} // namespace gs::limits
