#pragma once

#include "core/ir/type.h"

#include <limits>

// The plain values that a model is made of. Each has `details`: the fields of its file that Graphstep only carries
// along, under their names in the schema. docs/text-form.md lists them.

namespace gs {

/// Defined by the operator table, in core/ops.
enum class Op : std::int32_t;

/// A place in the file. Things with the same key are ordered by id, which is the order they were made in.
enum class Order : std::uint32_t { Last = std::numeric_limits<std::uint32_t>::max() };

/// A tensor: an input, a constant, a variable, or the result of a node.
struct Value {
    GraphId graph;
    std::string name;
    TensorType type;
    Quantization quantization;
    /// Present for constants alone.
    std::optional<Bytes> data;
    /// State, which operators change in place and which lasts between invocations.
    bool isVariable = false;
    Order order = Order::Last;
    Record details;

    /// Whether the data is something other than the elements in a row: sparse, compressed or in another file.
    bool isEncoded() const {
        return details.has("sparsity") || details.has("compression_type") || details.has("lookup_table") ||
               details.has("external_buffer");
    }
    bool isPlainConstant() const { return data && !isEncoded(); }
    bool operator==(const Value&) const = default;
};

struct Node {
    GraphId graph;
    Op op{};
    std::string customCode;
    /// An omitted operand is an empty id.
    std::vector<ValueId> operands;
    std::vector<ValueId> results;
    /// Tensors that only carry the quantization of the operator's inner steps.
    std::vector<ValueId> intermediates;
    /// Those that differ from their defaults.
    Record attributes;
    /// Nothing stands for the lowest version that can do the job.
    std::optional<std::int32_t> version;
    Order order = Order::Last;
    /// The positions of the file's operators that this one came from. Kept only where metadata refers to them.
    Ints origins;
    Record details;

    bool operator==(const Node&) const = default;
};

struct Graph {
    std::string name;
    std::vector<ValueId> inputs;
    std::vector<ValueId> outputs;
    Record details;

    bool operator==(const Graph&) const = default;
};

struct Signature {
    struct Port {
        std::string name;
        ValueId value;
        bool operator==(const Port&) const = default;
    };

    std::string key;
    GraphId graph;
    std::vector<Port> inputs;
    std::vector<Port> outputs;
    Record details;

    bool operator==(const Signature&) const = default;
};

struct Metadata {
    /// Nothing for an entry of the older, unnamed list.
    std::optional<std::string> name;
    Bytes data;
    /// If present, the data is true only of a model whose structure has this fingerprint.
    std::optional<std::int64_t> structure;

    bool operator==(const Metadata&) const = default;
};

/// What follows the model in its file, most often a zip of associated files.
struct Trailer {
    /// Where it began. Offsets inside it may count from the start of the file.
    std::uint64_t offset = 0;
    Bytes data;

    bool operator==(const Trailer&) const = default;
};

/// Everything in a model that is not part of a graph.
struct Manifest {
    std::string description;
    std::vector<Signature> signatures;
    std::vector<Metadata> metadata;
    Trailer trailer;
    /// Whether constants are stored behind the flatbuffer, as files over 2 GiB must do.
    bool storesDataOutside = false;
    /// What the file holds from a newer schema. It could not be read, so saving the model would lose it.
    std::vector<std::string> unreadable;
    Record details;

    bool operator==(const Manifest&) const = default;
};

} // namespace gs
