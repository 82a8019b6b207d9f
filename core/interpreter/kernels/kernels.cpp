#include "core/interpreter/kernels/kernels.h"

namespace gs {

Kernel kernelFor(Op op) {
    static const std::unordered_map<Op, Kernel> table = [] {
        using namespace kernels;
        std::unordered_map<Op, Kernel> all;
        for (const auto rows : {elementwise, conversions, reductions, layers, contractions, movement, indexing,
                                recurrent, control, normalization})
            for (const Row& row : rows())
                all[row.op] = row.kernel;
        return all;
    }();
    const auto found = table.find(info(op).twin);
    return found == table.end() ? nullptr : found->second;
}

} // namespace gs
