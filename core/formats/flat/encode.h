#pragma once

#include "core/ops/schema.h"

namespace gs::flat {

/// Byte vectors are aligned to this, and are not copied: they follow the tables as pieces of their own.
constexpr std::size_t dataAlignment = 16;

/// The Encoder is the reverse of `decode`, with references given as integers. It fails on what the schema cannot hold.
/// Tables are added from the leaves up, so that a large file is never in memory as records.
class Encoder {
public:
    using Table = Id<struct EncodedTable>;
    /// Children fill a field with tables that were added before.
    struct Children {
        std::string_view field;
        std::vector<Table> tables;
    };

    Encoder();
    ~Encoder();
    Table add(const Record& record, const TableSpec& spec, std::span<const Children> children = {});
    Pieces finish(Table root, const char* identifier);

private:
    class Writer;
    std::unique_ptr<Writer> _writer;
};

Pieces encode(const Record& root, const TableSpec& spec, const char* identifier);

/// The padding leads from `position` to the next position that leaves `remainder` when divided by `alignment`.
Bytes paddingAfter(std::size_t position, std::size_t alignment, std::size_t remainder = 0);

} // namespace gs::flat
