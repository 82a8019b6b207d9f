#pragma once

#include "core/base/bytes.h"
#include "core/base/result.h"

struct zip;

namespace gs {

/// A ZipReader reads an archive in memory. The names of its entries are text from a stranger, and never paths.
class ZipReader {
public:
    struct Entry {
        std::string name;
        /// This is the size that the archive claims.
        std::uint64_t size = 0;
    };

    static Result<ZipReader> open(Bytes archive);

    const std::vector<Entry>& entries() const { return _entries; }
    /// An entry that claims more than `mostBytes` is refused at once.
    Result<Bytes> extract(std::string_view name, std::size_t mostBytes) const;

private:
    Bytes _archive;
    std::shared_ptr<zip> _handle;
    std::vector<Entry> _entries;
};

struct ZipMember {
    const char* name;
    Pieces contents;
    bool isCompressed = true;
};

/// The same members give the same bytes.
Result<Bytes> zipOf(std::span<const ZipMember> members);

} // namespace gs
