#include "core/debugger/workspace/workspace_file.h"
#include "core/formats/zip.h"
#include "passes/catalog.h"

/// A checksum would stop nearly any change to an archive. So the input is a workspace's structure and, behind a mark,
/// its data.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace gs;
    constexpr std::string_view mark = "<data>";
    static const std::unique_ptr<PassRegistry> registry = makeBuiltInRegistry();
    const Bytes input = Bytes::from(std::vector(data, data + size));
    const std::size_t end = std::min(input.view().find(mark), size);
    const std::size_t rest = std::min(end + mark.size(), size);
    const Bytes label = Bytes::from(std::string(R"({"format": "Graphstep workspace", "version": 2})"));
    const Bytes file = orFail(zipOf(std::array{ZipMember{"graphstep.json", {label}, false},
                                               ZipMember{"workspace.cbor", {input.slice(0, end)}, false},
                                               ZipMember{"data.bin", {input.slice(rest, size - rest)}, false}}));
    std::ignore = workspace::read(file, *registry);
    return 0;
}
