#pragma once

#include "core/ops/schema.h"

/// Flatbuffers as trees of records, by reflection.
namespace gs::flat {

struct Decoded {
    /// Without the scalars that have their default. A reference holds the index that the file gives, unchecked.
    Record root;
    /// The first byte behind everything that was read.
    std::size_t end = 0;
    /// The kinds of field that the schema lacks, in words.
    std::vector<std::string> unreadable;
};

/// Checks every offset, and fails with the place of the first bad one. Byte vectors are slices of the file.
Decoded decode(const Bytes& file, const TableSpec& root);

/// Fails unless the file has these bytes.
void expectInFile(const Bytes& file, std::uint64_t offset, std::uint64_t size, std::string_view place);

/// Removes a vector of tables from a decoded record.
std::vector<Record> takeTables(Record& record, std::string_view name);

} // namespace gs::flat
