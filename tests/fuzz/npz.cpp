#include "core/base/limits.h"
#include "core/data/array_reader.h"
#include "core/formats/zip.h"

#include <sys/mman.h>
#include <unistd.h>

/// A checksum would stop nearly any change to an archive. So an input that is none becomes the one array of a new one.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace gs;
    Bytes archive = Bytes::from(std::vector(data, data + size));
    if (!archive.view().starts_with("PK"))
        archive = orFail(zipOf(std::array{ZipMember{"x.npy", {archive}, false}}));

    static const int file = memfd_create("npz", 0);
    if (ftruncate(file, 0) != 0 || pwrite(file, archive.data(), archive.size(), 0) < 0)
        fail("the input cannot be stored");
    const std::string path = fmt::format("/proc/self/fd/{}", file);
    std::ignore = capture([&] {
        for (const std::string& name : arraysIn(path)) {
            ArrayReader reader(path, name);
            if (reader.type().byteSize().value_or(SIZE_MAX) < limits::mebibyte)
                reader.next(*reader.type().shape);
        }
    });
    return 0;
}
