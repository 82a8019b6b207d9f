#pragma once

#include "core/ops/op.h"

#include <unordered_map>

namespace gs {

class Call;
using Kernel = void (*)(Call&);

/// A plain kernel may take quantized or hybrid operands too, as one that only moves data does.
enum class Arithmetic : std::uint8_t { Plain, Quantized, Hybrid };

/// The KernelTable finds a kernel by the operator, the element type of its data, and the kind of arithmetic.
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
    /// These kernels are for data with a scale. They give whichever element type their result is declared with.
    void addQuantized(std::span<const ElementType> elements, std::initializer_list<Row> rows);
    /// These kernels are for float data and integer weights.
    void addHybrid(std::initializer_list<Row> rows);

    /// This tells whether the operator, or its twin, has a kernel for at least one element type.
    bool has(Op op) const { return _kernels.contains(info(op).twin); }
    /// The result is null if there is no such kernel.
    Kernel find(Op op, ElementType element, Arithmetic arithmetic) const;

private:
    struct Entry {
        /// An entry without an element type takes any.
        std::optional<ElementType> element;
        Kernel kernel;
        Arithmetic arithmetic = Arithmetic::Plain;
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
void addScattering(KernelTable& table);
void addSequences(KernelTable& table);
void addSpectra(KernelTable& table);
void addTensorFlow(KernelTable& table);

namespace onnx {
void addControlFlow(KernelTable& table);
void addFormulas(KernelTable& table);
void addLayers(KernelTable& table);
void addLookups(KernelTable& table);
void addMovers(KernelTable& table);
void addQuantization(KernelTable& table);
void addRecurrentLayers(KernelTable& table);
void addResizing(KernelTable& table);
void addStatistics(KernelTable& table);
} // namespace onnx

namespace quantized {
void addActivations(KernelTable& table);
void addArithmetic(KernelTable& table);
void addAverages(KernelTable& table);
void addLayers(KernelTable& table);
void addNormalizations(KernelTable& table);
void addRecurrentLayers(KernelTable& table);
} // namespace quantized

} // namespace kernels
} // namespace gs
