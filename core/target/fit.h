#pragma once

#include "core/target/arena.h"

namespace gs {

/// A Misfit is a place where a model does not fit its target.
struct Misfit {
    enum class Kind : std::uint8_t { Operator, StaleShape, OpenShape, WeightsOutside, Memory };

    Kind kind = Kind::Operator;
    NodeId node;
    /// The reason is safe to print.
    std::string reason;
};

/// A Fit is how a model suits a target.
struct Fit {
    /// These are in running order, and the memory comes last.
    std::vector<Misfit> misfits;
    Arena arena;

    bool fits() const { return misfits.empty(); }
};

/// The model must have the shapes that its file would store.
Fit fitOf(const Model& model, const Target& target);

/// Beyond what the target says of the node alone, this refuses a loop whose shapes would have to change.
std::optional<Refusal> refusalInModel(const Model& model, const Node& node, const Target& target);

/// This tells whether the node has floats, of which the target takes none. Only quantizing helps there.
bool awaitsQuantizing(const Model& model, const Node& node, const Target& target);

} // namespace gs
