#pragma once

#include "passes/common/storage.h"

/// These functions give tensors another storage, and put conversions where the readers still need the old one.
namespace gs::passes {

/// This tells whether the node is a Quantize or a Dequantize between two storages.
bool isConversion(const Model& model, NodeId node);

/// The result has the source's real numbers in that storage. A conversion that is there already is used again.
ValueRef converted(ValueRef source, const Storage& storage, Builder& builder);

/// This makes `result`, which has no producer, hold the source's real numbers.
void convertInto(ValueRef result, ValueRef source, Builder& builder);

/// A Retyping moves a tensor's real numbers into another storage. The tensor keeps its id and its name where it can,
/// so that it can be followed through a run.
class Retyping {
public:
    enum class Ports : bool { Stay, Change };

    /// The caller must give `home()` a producer, unless it is an input.
    Retyping(ValueRef value, const Storage& storage, Builder& builder, Ports ports = Ports::Stay);
    /// The numbers are in `home` already.
    Retyping(ValueRef value, ValueRef home, Builder& builder);

    /// This tensor has the new storage.
    ValueRef home() const { return _home; }
    /// Conversions now start from the home, or go. All other readers get the numbers as they did before.
    void serveReaders() const;

private:
    Builder* _builder;
    ValueRef _value;
    Storage _before;
    ValueRef _home;
    std::vector<NodeRef> _readers;
};

/// The draft takes the node's place. A result for which no storage is given stays as it is.
void replaceRetyped(NodeRef node, const Draft& draft, std::span<const std::optional<Storage>> storages,
                    Builder& builder);

} // namespace gs::passes
