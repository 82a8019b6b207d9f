#pragma once

#include "core/rewrite/builder.h"
#include "passes/common/guards.h"
#include "passes/common/storage.h"

// The unrolling of every kind of layer shares these parts.

namespace gs::passes {

/// This checks that the layer computes in float32 throughout. A miss names the variant that it is instead.
OrMiss<void> isFloatLayer(NodeRef layer);
inline const Guards floatLayerGuards = {
    "it is an {int8} layer, whose rounding no separate operators reproduce",
    "it is a hybrid layer: its weights are {i8}, and it quantizes its input as it runs",
    "its weights are sparse or compressed",
    "the rank of one of its operands is unknown",
};

/// A layer of a single timestep has no such attribute, and is not time-major.
bool isTimeMajor(NodeRef layer);

/// A TimeAxis is a layer's axis of time. An input of rank 2 is a single timestep, and has none.
class TimeAxis {
public:
    /// `operatorsPerStep` is about what a timestep comes to in the end.
    static OrMiss<TimeAxis> of(NodeRef layer, Builder& builder, bool isTimeMajor, double operatorsPerStep);

    Dim steps() const { return _steps; }
    std::vector<ValueRef> split(ValueRef sequence, std::string_view name) const;
    Draft stack(std::span<const ValueRef> timesteps) const;
    /// This makes the timesteps the value of a layer's result.
    void give(ValueRef result, std::span<const ValueRef> timesteps) const;
    /// This does the same for a bidirectional layer, which has a result for each direction, or one for both.
    void give(NodeRef layer, std::span<const ValueRef> forward, std::span<const ValueRef> backward) const;

private:
    TimeAxis(Builder& builder, std::optional<Dim> axis, Dim steps) : _builder(&builder), _axis(axis), _steps(steps) {}

    Builder* _builder;
    std::optional<Dim> _axis;
    Dim _steps;
};
inline const Guards timeAxisGuards =
    Guards{"its number of timesteps is known only when the model runs", "it has no timesteps"} + budgetGuards;

enum class Direction : std::uint8_t { Only, Forward, Backward };

/// The prefix, such as "forward/", goes into the names of tensors.
std::string prefixOf(Direction direction);

/// This adds a copy of the cell for each input. A cell takes its input, then its states, and gives the new states, h
/// first. The last ones are left in `states`, and the result has each timestep's h.
std::vector<ValueRef> chainCells(Builder& builder, Draft cell, std::span<const ValueRef> inputs,
                                 std::span<ValueRef> states, Direction direction = Direction::Only);

/// The weights are joined along an axis: as one constant if they are constants, and still float16 if they were.
ValueRef joinWeights(Builder& builder, std::span<const ValueRef> parts, Dim axis, const std::string& name);

/// These are the inputs of a bidirectional layer's cells. A weighted auxiliary input is joined to them, as its weights
/// are to theirs.
struct BidirectionalInputs {
    std::vector<ValueRef> forward;
    std::vector<ValueRef> backward;
};
OrMiss<BidirectionalInputs> splitInputs(NodeRef layer, Builder& builder, const TimeAxis& time, Slot auxiliary,
                                        Slot auxiliaryWeights);

/// The result has the operands from `first` on, without the omitted ones.
std::vector<ValueRef> givenOperands(NodeRef layer, Slot first, std::size_t count);

ValueRef zeros(Builder& builder, const std::string& name, const Shape& shape, const Storage& storage = {});

} // namespace gs::passes
