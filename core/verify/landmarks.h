#pragma once

#include "core/interpreter/program.h"

namespace gs {

/// Landmarks are the numbers at which some programs may change their behaviour. Random inputs seldom meet them, so a
/// check aims at them.
class Landmarks {
public:
    explicit Landmarks(std::span<const Program* const> programs);

    /// The result has each landmark that the type can hold and its neighbours on both sides, as elements of that type.
    const Bytes& elementsAround(ElementType type) const;
    /// The result has the ends of the type's range, and the numbers next to zero. For floats it has the ends only if
    /// nothing is computed, since right programs may overflow in different places.
    Bytes endsOf(ElementType type) const;

    /// This is the largest magnitude that anything is compared with or clamped to.
    double farthestThreshold() const { return _farthestThreshold; }
    /// This tells whether some operator's result jumps where its input crosses a number.
    bool hasJumps() const { return _hasJumps; }

private:
    void noteInstruction(const Program& program, const Program::Instruction& instruction);
    void noteConstant(const Tensor& constant, bool isThreshold);

    std::set<double> _numbers;
    std::set<double> _thresholds;
    double _farthestThreshold = 0;
    bool _hasJumps = false;
    bool _rounds = false;
    mutable std::map<ElementType, Bytes> _elements;
};

} // namespace gs
