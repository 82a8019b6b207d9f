#pragma once

#include "core/rewrite/builder.h"

// What the unrolling of every kind of layer shares.

namespace gs::passes {

/// Misses, naming the variant, unless the layer computes in float32 throughout.
OrMiss<void> isFloatLayer(NodeRef layer);

/// A layer's axis of time. An input of rank 2 is a single timestep, and has none.
class TimeAxis {
public:
    /// `operatorsPerStep` is about what a timestep comes to in the end.
    static OrMiss<TimeAxis> of(NodeRef layer, Builder& builder, bool isTimeMajor, double operatorsPerStep);

    Dim steps() const { return _steps; }
    std::vector<ValueRef> split(ValueRef sequence, std::string_view name) const;
    Draft stack(std::span<const ValueRef> timesteps) const;
    /// Makes the timesteps the value of a layer's result.
    void give(ValueRef result, std::span<const ValueRef> timesteps) const;
    /// The same for a bidirectional layer, which has a result for each direction, or one for both.
    void give(NodeRef layer, std::span<const ValueRef> forward, std::span<const ValueRef> backward) const;

private:
    TimeAxis(Builder& builder, std::optional<Dim> axis, Dim steps) : _builder(&builder), _axis(axis), _steps(steps) {}

    Builder* _builder;
    std::optional<Dim> _axis;
    Dim _steps;
};

enum class Direction : std::uint8_t { Only, Forward, Backward };

/// "forward/", for names.
std::string prefixOf(Direction direction);

/// One copy of the cell for each input. A cell takes its input, then its states, and gives the new states, h first.
/// Leaves the last ones in `states`, and gives each timestep's h.
std::vector<ValueRef> chainCells(Builder& builder, Draft cell, std::span<const ValueRef> inputs,
                                 std::span<ValueRef> states, Direction direction = Direction::Only);

/// The weights joined along an axis: as one constant if they are constants, and still float16 if they were.
ValueRef joinWeights(Builder& builder, std::span<const ValueRef> parts, Dim axis, const std::string& name);

/// The input of a bidirectional layer's cells. A weighted auxiliary input is joined to it, as its weights are to
/// theirs.
struct BidirectionalInputs {
    std::vector<ValueRef> forward;
    std::vector<ValueRef> backward;
};
OrMiss<BidirectionalInputs> splitInputs(NodeRef layer, Builder& builder, const TimeAxis& time, Slot auxiliary,
                                        Slot auxiliaryWeights);

/// Operands from `first` on, without the omitted ones.
std::vector<ValueRef> givenOperands(NodeRef layer, Slot first, std::size_t count);

ValueRef zeros(Builder& builder, const std::string& name, const Shape& shape);

} // namespace gs::passes
