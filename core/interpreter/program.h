#pragma once

#include "core/interpreter/tensor.h"
#include "core/ir/model.h"

#include <map>

namespace gs {

/// A Program is nodes in running order with all that they need, so that they can run while the model changes or is
/// gone.
class Program {
public:
    using Register = Id<struct ProgramRegister>;

    struct Cell {
        ValueId id;
        Shared<Value> value;
        Shared<Quantization> scales;
        /// Only a plain constant has this.
        std::optional<Tensor> constant;
        /// Blockwise weights without zero points keep their scales in this constant.
        Shared<Value> blockScales;
    };

    struct Instruction {
        Shared<Node> node;

        std::vector<Register> operands;
        std::vector<Register> results;
        /// Nothing needs these registers afterwards.
        std::vector<Register> lastUses;
        std::vector<Shared<Value>> intermediates;
    };

    /// These fail if there is an operator without a kernel.
    static Program ofGraph(const Model& model, GraphId graph) { return ofGraph(model, graph, model[graph].outputs); }
    static Program ofGraph(const Model& model, GraphId graph, std::span<const ValueId> outputs);
    /// This program's inputs are the values that enter the nodes, or are asked for and come from elsewhere.
    static Program ofNodes(const Model& model, const std::set<NodeId>& nodes, std::span<const ValueId> outputs);

    const Cell& operator[](Register place) const { return _cells[place.index()]; }
    const std::vector<Cell>& cells() const { return _cells; }
    const std::vector<Instruction>& instructions() const { return _instructions; }
    const std::vector<Register>& inputs() const { return _inputs; }
    const std::vector<Register>& outputs() const { return _outputs; }
    const Program& body(GraphId graph) const;
    /// The result has this program, and once each program that it runs at any depth.
    std::vector<const Program*> withBodies() const;

private:
    using Bodies = std::map<GraphId, Shared<Program>>;

    class Compiler;

    void findLastUses();

    std::vector<Cell> _cells;
    std::vector<Instruction> _instructions;
    std::vector<Register> _inputs;
    std::vector<Register> _outputs;
    Bodies _bodies;
};

} // namespace gs
