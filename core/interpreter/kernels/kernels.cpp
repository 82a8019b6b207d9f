#include "core/interpreter/kernels/kernels.h"

namespace gs {

const KernelTable& KernelTable::builtIn() {
    static const KernelTable table = [] {
        using namespace kernels;
        KernelTable all;
        for (const auto addFamily :
             {addElementwise, addConversions, addSparse, addReductions, addConvolutions, addDense, addResizes,
              addContractions, addMovement, addIndexing, addRecurrent, addControl, addNormalization, addScattering,
              addSequences, addSpectra, addTensorFlow})
            addFamily(all);
        for (const auto addFamily :
             {kernels::onnx::addControlFlow, kernels::onnx::addFormulas, kernels::onnx::addLayers,
              kernels::onnx::addLookups, kernels::onnx::addMovers, kernels::onnx::addQuantization,
              kernels::onnx::addRecurrentLayers, kernels::onnx::addResizing, kernels::onnx::addStatistics})
            addFamily(all);
        using namespace quantized;
        for (const auto addFamily :
             {addActivations, addArithmetic, addAverages, addLayers, addNormalizations, addRecurrentLayers})
            addFamily(all);
        return all;
    }();
    return table;
}

void KernelTable::add(std::span<const ElementType> elements, std::initializer_list<Row> rows) {
    for (const Row& row : rows)
        for (const ElementType element : elements)
            _kernels[row.op].push_back({element, row.kernel});
}

void KernelTable::addForAnyElement(std::initializer_list<Row> rows) {
    for (const Row& row : rows)
        _kernels[row.op].push_back({std::nullopt, row.kernel});
}

void KernelTable::addQuantized(std::span<const ElementType> elements, std::initializer_list<Row> rows) {
    for (const Row& row : rows)
        for (const ElementType element : elements)
            _kernels[row.op].push_back({element, row.kernel, Arithmetic::Quantized});
}

void KernelTable::addHybrid(std::initializer_list<Row> rows) {
    for (const Row& row : rows)
        _kernels[row.op].push_back({ElementType::Float32, row.kernel, Arithmetic::Hybrid});
}

Kernel KernelTable::find(Op op, ElementType element, Arithmetic arithmetic) const {
    const auto entries = _kernels.find(info(op).twin);
    if (entries == _kernels.end())
        return nullptr;
    for (const Entry& entry : entries->second)
        if (entry.element.value_or(element) == element && entry.arithmetic == arithmetic)
            return entry.kernel;
    return nullptr;
}

} // namespace gs
