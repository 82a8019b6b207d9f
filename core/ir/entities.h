#pragma once

#include "core/ir/type.h"

#include <limits>

// A model is made of these plain values. Each has `details`: the fields of its file that Graphstep only carries along,
// under their names in the schema. docs/text-form.md lists them.

namespace gs {

/// The operator table in core/ops defines the members.
enum class Op : std::int32_t;

/// Under this key of its details, a reader keeps what only the writer of its own format needs. Other writers skip it.
constexpr std::string_view asReadDetail = "as_read";

/// An Order is a place in the file. Things with the same Order are sorted by id, which is the order they were made in.
enum class Order : std::uint32_t { Last = std::numeric_limits<std::uint32_t>::max() };

/// A Value is a tensor: an input, a constant, a variable, or the result of a node.
struct Value {
    GraphId graph;
    std::string name;
    TensorType type;
    Quantization quantization;
    /// Only constants have data.
    std::optional<Bytes> data;
    /// A variable is state, which operators change in place and which lasts between invocations.
    bool isVariable = false;
    Order order = Order::Last;
    Record details;

    /// Encoded data is not simply the elements in a row: it is sparse, compressed or in another file.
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
    /// These tensors only carry the quantization of the operator's inner steps.
    std::vector<ValueId> intermediates;
    /// Only the attributes that differ from their defaults are stored.
    Record attributes;
    /// If this is unset, the node gets the lowest version that can do the job. In ONNX, it is the operator set.
    std::optional<std::int32_t> version;
    Order order = Order::Last;
    /// These are the positions of the file's operators that this node came from. They are kept only where metadata
    /// refers to them.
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
    /// An entry of the older, unnamed list has no name.
    std::optional<std::string> name;
    Bytes data;
    /// If this is set, the data is true only of a model whose structure has this fingerprint.
    std::optional<std::int64_t> structure;

    bool operator==(const Metadata&) const = default;
};

/// A Trailer is what follows the model in its file, most often a zip of associated files.
struct Trailer {
    /// The trailer began at this byte. Offsets inside it may count from the start of the file.
    std::uint64_t offset = 0;
    Bytes data;

    bool operator==(const Trailer&) const = default;
};

/// The Manifest holds everything in a model that is not part of a graph.
struct Manifest {
    std::string description;
    std::vector<Signature> signatures;
    std::vector<Metadata> metadata;
    Trailer trailer;
    /// If this is true, constants are stored behind the flatbuffer, as they must be in files over 2 GiB.
    bool storesDataOutside = false;
    /// This lists what the file holds from a newer schema. It could not be read, so saving the model would lose it.
    std::vector<std::string> unreadable;
    Record details;

    bool operator==(const Manifest&) const = default;
};

} // namespace gs
