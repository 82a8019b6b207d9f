#pragma once

#include "core/ops/schema.h"

/// This namespace reads and writes flatbuffers as trees of records, by reflection.
namespace gs::flat {

struct Decoded {
    /// Scalars that have their default are left out. A reference holds the index that the file gives, unchecked.
    Record root;
    /// This is the first byte behind everything that was read.
    std::size_t end = 0;
    /// These describe, in words, the kinds of field that the file has and the schema lacks.
    std::vector<std::string> unreadable;
};

/// `decode` checks every offset, and fails with the place of the first bad one. Byte vectors are slices of the file.
Decoded decode(const Bytes& file, const TableSpec& root);

/// This check fails unless the file has these bytes.
void expectInFile(const Bytes& file, std::uint64_t offset, std::uint64_t size, std::string_view place);

/// `takeTables` removes a vector of tables from a decoded record, and returns it.
std::vector<Record> takeTables(Record& record, std::string_view name);

} // namespace gs::flat
