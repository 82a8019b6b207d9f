#pragma once

#include "core/interpreter/tensor.h"
#include "core/ir/model.h"
#include "core/ops/op.h"
#include "core/rewrite/edit.h"

#include <map>
#include <set>

/// These functions are what a user can do to a model. Each gives an edit that keeps the structure valid, or the reason
/// why there is none. Types are inferred again downstream. A conflict of types does not refuse the edit: it becomes a
/// Problem, for a later edit to mend.
namespace gs::edit {

/// A Socket is where a tensor is read: as a node's operand, or without a node, as an output of its graph.
struct Socket {
    NodeId node;
    std::size_t position = 0;

    bool operator==(const Socket&) const = default;
};

// These edits change the wiring.
Result<Edit> erase(const Model& model, const std::set<NodeId>& nodes);
Result<Edit> bypass(const Model& model, const std::set<NodeId>& nodes);
Result<Edit> rewire(const Model& model, Socket socket, ValueId source);
/// This leaves an optional operand out.
Result<Edit> disconnect(const Model& model, Socket socket);
/// This gives the operand a constant of its own, for the user to fill in.
Result<Edit> connectConstant(const Model& model, Socket socket);

/// These are the operators that `insert` can put into the graph.
std::vector<Op> insertableOperators(const Model& model, GraphId graph);

// These edits add operators.
/// The operator goes between the tensor and that reader, or all its readers if none is given. At first, it does as
/// little as it can.
Result<Edit> insert(const Model& model, Op op, ValueId tensor, std::optional<Socket> reader = {});
Result<Edit> duplicate(const Model& model, const std::set<NodeId>& nodes);
/// The fragment's first input reads `preferred`. Others read the tensor of their name, or else become inputs.
Result<Edit> paste(const Model& model, GraphId graph, const Model& fragment, ValueId preferred = {});

// These edits change properties.
constexpr std::string_view customOptions = "custom_options";
/// The name is that of an attribute, or `customOptions` for a custom operator.
Result<Edit> setAttribute(const Model& model, NodeId id, std::string_view name, const Attribute& value);
Result<Edit> rename(const Model& model, ValueId tensor, const std::string& name);
/// A constant's numbers are converted, and must keep their count. A new shape for an input is followed through the
/// model.
Result<Edit> setType(const Model& model, ValueId tensor, const TensorType& type);
/// Zero points are repeated or cut to match the scales.
Result<Edit> setQuantization(const Model& model, ValueId tensor, Quantization quantization);
Result<Edit> setValues(const Model& model, ValueId constant, const TensorType& type, const Bytes& data);

// These edits change a graph's inputs and outputs. Signatures and metadata follow.
enum class PortKind : bool { Input, Output };

/// When a tensor becomes an input, all that only served to compute it is removed.
Result<Edit> addPort(const Model& model, PortKind kind, ValueId tensor);
/// When an output is removed, so is all that only served to compute it.
Result<Edit> removePort(const Model& model, PortKind kind, ValueId tensor);
Result<Edit> movePort(const Model& model, PortKind kind, ValueId tensor, std::ptrdiff_t by);
/// Inputs that are not listed stay as far as they are needed. Without outputs, the old ones stay.
Result<Edit> cut(const Model& model, GraphId graph, const std::vector<ValueId>& inputs,
                 const std::vector<ValueId>& outputs);
/// This cuts the node off, with all that lies before it or all that lies behind it, whichever is less.
Result<Edit> cutOff(const Model& model, NodeId id);
/// The signature's graph becomes the main one. All other signatures go, with the graphs that only they need.
Result<Edit> keepSignature(const Model& model, std::string_view key);
/// The input becomes a constant, and so may any other tensor that is no output. One number stands for all elements.
Result<Edit> pin(const Model& model, ValueId tensor, const Tensor& numbers);
/// The text is a number, true or false, or a list of them.
Result<Edit> pin(const Model& model, ValueId tensor, std::string_view text);
/// The size may be dynamic. This is refused if the model would mix the samples.
Result<Edit> setBatchSize(const Model& model, GraphId graph, Dim size);
using InputShapes = std::map<ValueId, Shape>;
/// The sizes that operators have written into them follow. A new batch is an edit of its own.
Result<std::vector<Edit>> setInputShapes(const Model& original, GraphId graph, const InputShapes& shapes);
/// A port counts if a Transpose near it moves its channels to the end, or from there.
std::vector<ValueId> portsWithChannelsFirst(const Model& model, GraphId graph);
/// Each port's second axis becomes its last. A Transpose that did just that goes, and elsewhere a new one is put in.
Result<Edit> putChannelsLast(const Model& model, GraphId graph, const std::vector<ValueId>& ports);
/// The result is a model of these nodes alone. If they come from a model's only entry, they take their share of its
/// signatures and metadata along.
Result<Model> extract(const Model& model, const std::set<NodeId>& nodes);

} // namespace gs::edit
