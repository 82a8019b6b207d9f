#pragma once

#include "core/ops/schema.h"

namespace gs::flat {

/// Byte vectors are aligned to this, and are not copied: they follow the tables as pieces of their own.
constexpr std::size_t dataAlignment = 16;

/// The reverse of `decode`, with references given as integers. Fails on what the schema cannot hold.
Pieces encode(const Record& root, const TableSpec& spec, const char* identifier);

/// How many bytes lead from `position` to the next one that leaves `remainder` when divided by `alignment`.
Bytes paddingAfter(std::size_t position, std::size_t alignment, std::size_t remainder = 0);

} // namespace gs::flat
