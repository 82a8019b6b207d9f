#pragma once

#include <cstddef>
#include <cstdint>

/// Graphstep refuses to go beyond these limits. docs/formats.md states them for users.
namespace gs::limits {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

constexpr std::size_t fileBytes = 16384 * mebibyte;
constexpr std::size_t rank = 32;
constexpr std::int64_t elements = std::int64_t{1} << 48;
constexpr std::size_t operators = 1'000'000;
constexpr std::size_t tensors = 2'000'000;
/// This depth applies to subgraphs that call each other, and to brackets in the text form.
constexpr std::size_t nesting = 64;
/// A file's tables may take this much memory, apart from weights. Tables may point at each other many times over.
constexpr std::size_t structureBytes = 768 * mebibyte;
/// All `random(…)` constants of one text file share this limit.
constexpr std::size_t randomBytes = 256 * mebibyte;
/// This limit covers the constants of a GraphDef or an ONNX file that list only some of their values.
constexpr std::size_t filledBytes = 512 * mebibyte;
/// Protobuf cannot address more than this.
constexpr std::size_t protobufBytes = 2047 * mebibyte;

/// A data set may have any size, but one of its samples is held whole.
constexpr std::size_t sampleBytes = 2048 * mebibyte;

constexpr std::size_t ruleFileBytes = mebibyte;
constexpr std::size_t lessonBytes = mebibyte;
/// The match or the replacement of a written rule may have this many statements.
constexpr std::size_t ruleStatements = 256;
/// Swapped operands and lists let a rule fit one place in several ways. It is tried in this many.
constexpr std::size_t ruleTries = 4096;

/// One run of passes may grow a model this far.
constexpr std::size_t addedOperators = 250'000;
constexpr std::size_t addedBytes = 512 * mebibyte;
constexpr std::size_t steps = 1'000'000;

} // namespace gs::limits
