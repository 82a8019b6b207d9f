#include "core/formats/npy.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace gs;
    if (const Result<npy::Array> array = npy::read(Bytes::from(std::vector(data, data + size))))
        if (const npy::Array again = orFail(npy::read(joinPieces(orFail(npy::write(*array)))));
            again.type != array->type || again.data != array->data)
            fail("the array changed in writing");
    return 0;
}
