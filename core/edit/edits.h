#pragma once

#include "core/ir/model.h"
#include "core/ops/op.h"
#include "core/rewrite/edit.h"

#include <set>

/// What a user can do to a model. Each gives an edit that keeps the structure valid, or the reason why there is none.
/// Types are inferred again downstream. A conflict is no reason: it becomes a Problem, for a later edit to mend.
namespace gs::edit {

/// Where a tensor is read: as a node's operand, or without a node, as an output of its graph.
struct Socket {
    NodeId node;
    std::size_t position = 0;

    bool operator==(const Socket&) const = default;
};

// Wiring.
Result<Edit> erase(const Model& model, const std::set<NodeId>& nodes);
Result<Edit> bypass(const Model& model, const std::set<NodeId>& nodes);
Result<Edit> rewire(const Model& model, Socket socket, ValueId source);
/// Leaves an optional operand out.
Result<Edit> disconnect(const Model& model, Socket socket);
/// Gives the operand a constant of its own, for the user to fill in.
Result<Edit> connectConstant(const Model& model, Socket socket);

// Adding operators.
bool canBeInserted(Op op);
/// Between the tensor and that reader, or without one, all its readers. It starts out as near to doing nothing as it
/// can.
Result<Edit> insert(const Model& model, Op op, ValueId tensor, std::optional<Socket> reader = {});
Result<Edit> duplicate(const Model& model, const std::set<NodeId>& nodes);
/// The fragment's first input reads `preferred`. Others read the tensor of their name, or else become inputs.
Result<Edit> paste(const Model& model, GraphId graph, const Model& fragment, ValueId preferred = {});

// Properties.
constexpr std::string_view customOptions = "custom_options";
/// An attribute, or a custom operator's `customOptions`.
Result<Edit> setAttribute(const Model& model, NodeId id, std::string_view name, const Attribute& value);
Result<Edit> rename(const Model& model, ValueId tensor, const std::string& name);
/// A constant's numbers are converted, and must keep their count.
Result<Edit> setType(const Model& model, ValueId tensor, const TensorType& type);
/// Zero points are repeated or cut to match the scales.
Result<Edit> setQuantization(const Model& model, ValueId tensor, Quantization quantization);
Result<Edit> setValues(const Model& model, ValueId constant, const TensorType& type, const Bytes& data);

// The interface. Signatures and metadata follow.
enum class PortKind : bool { Input, Output };

/// Of an input, what only served to compute it goes.
Result<Edit> addPort(const Model& model, PortKind kind, ValueId tensor);
/// Of an output, what only served to compute it goes.
Result<Edit> removePort(const Model& model, PortKind kind, ValueId tensor);
Result<Edit> movePort(const Model& model, PortKind kind, ValueId tensor, std::ptrdiff_t by);
/// Inputs that are not listed stay as far as they are needed. Without outputs, the old ones stay.
Result<Edit> cut(const Model& model, GraphId graph, const std::vector<ValueId>& inputs,
                 const std::vector<ValueId>& outputs);
Result<Edit> setBatchSize(const Model& model, GraphId graph, Dim size);
/// The nodes alone. From the only entry of a model, they take their share of its signatures and metadata along.
Result<Model> extract(const Model& model, const std::set<NodeId>& nodes);

} // namespace gs::edit
