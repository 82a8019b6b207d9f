#pragma once

#include "core/ops/op.h"

#include <unordered_map>

namespace gs {

class Call;
using Kernel = void (*)(Call&);

/// The KernelTable finds a kernel by the operator and by the element type of its data.
class KernelTable {
public:
    struct Row {
        Op op;
        Kernel kernel;
    };

    static const KernelTable& builtIn();

    void add(std::span<const ElementType> elements, std::initializer_list<Row> rows);
    void add(ElementType element, std::initializer_list<Row> rows) { add({&element, 1}, rows); }
    /// These kernels take any element type, or find out for themselves which they cannot.
    void addForAnyElement(std::initializer_list<Row> rows);

    /// This tells whether the operator, or its twin, has a kernel for at least one element type.
    bool has(Op op) const { return _kernels.contains(info(op).twin); }
    /// The result is null if there is no such kernel.
    Kernel find(Op op, ElementType element) const;

private:
    struct Entry {
        /// An entry without an element type takes any.
        std::optional<ElementType> element;
        Kernel kernel;
    };

    std::unordered_map<Op, std::vector<Entry>> _kernels;
};

inline bool hasKernel(Op op) {
    return KernelTable::builtIn().has(op);
}

namespace kernels {

inline constexpr std::array arithmeticTypes{ElementType::Float32, ElementType::Int32, ElementType::Int64};

// Each file of kernels ends with one of these functions.
void addElementwise(KernelTable& table);
void addConversions(KernelTable& table);
void addSparse(KernelTable& table);
void addReductions(KernelTable& table);
void addConvolutions(KernelTable& table);
void addDense(KernelTable& table);
void addResizes(KernelTable& table);
void addContractions(KernelTable& table);
void addMovement(KernelTable& table);
void addIndexing(KernelTable& table);
void addRecurrent(KernelTable& table);
void addControl(KernelTable& table);
void addNormalization(KernelTable& table);

} // namespace kernels
} // namespace gs
