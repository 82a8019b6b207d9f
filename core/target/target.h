#pragma once

#include "core/expressions/expression.h"
#include "core/ops/tflite/versions.h"

#include <map>
#include <set>

namespace gs {

/// An OperatorKey is a builtin operator, or a custom one with its name.
struct OperatorKey {
    Op op{};
    std::string customCode;

    static OperatorKey of(const Node& node) { return {node.op, node.op == Op::Custom ? node.customCode : ""}; }
    auto operator<=>(const OperatorKey&) const = default;
};

/// A Refusal says why a target does not take an operator.
struct Refusal {
    /// Each kind is further from fitting than those before it.
    enum class Kind : std::uint8_t { Limit, ElementType, NoSuchOperator };

    Kind kind = Kind::Limit;
    /// The reason is safe to print.
    std::string reason;
};

/// A Target is what a runtime or an accelerator accepts, and what memory it takes. docs/targets.md describes its file.
struct Target {
    /// A Test holds if all the conditions of any one of its alternatives do. Without any, it holds.
    using Test = std::vector<std::vector<expressions::Condition>>;

    struct Limit {
        Test test;
        std::string reason;
    };

    /// A Charge is memory that an operator takes beside its tensors, where the test holds.
    struct Charge {
        enum class Span : bool { WhileItRuns, ForGood };

        Span span = Span::ForGood;
        expressions::Expression bytes;
        Test test;
    };

    /// A Kernel is all that the target says of an operator that it accepts.
    struct Kernel {
        /// These are the types that its data may have. An empty set allows all.
        std::set<ElementType> elements;
        std::vector<Shared<Limit>> limits;
        std::vector<Shared<Charge>> charges;
        /// A program calls this function to link the kernel in, unless its name follows from the operator's.
        std::string registration;
    };

    /// The Overheads are the bytes that the runtime takes for each of these things.
    struct Overheads {
        double model = 0;
        double tensor = 0;
        double operation = 0;
        double port = 0;
        /// This is for each tensor, and is free again once the memory is planned.
        double planning = 0;
    };

    // These two are safe to print.
    std::string name;
    std::string description;
    /// This is the name of a built-in target, or the absolute path of the user's file.
    std::string origin;
    /// These are the texts of that file and of the files that it extends, by their paths.
    std::map<std::string, std::string> texts;

    std::map<OperatorKey, Kernel> kernels;
    /// A reason may be given for an operator that has no kernel.
    std::map<OperatorKey, std::string> excuses;
    /// The expressions ask about the tensors of these names.
    std::vector<std::string> tensorNames;
    /// Versions of operators that came after this release of TensorFlow Lite are refused.
    std::optional<tflite::Release> release;
    /// If this is set, the runtime takes each tensor to have the shape that is stored for it.
    bool hasFixedShapes = false;
    /// If this is set, the runtime does not find constants that are stored behind the flatbuffer.
    bool needsWeightsInside = false;
    std::optional<double> memory;
    Overheads overheads;

    /// The result is empty if the target accepts the node.
    std::optional<Refusal> refusalOf(const Overlay& model, const Node& node) const;
    double bytesChargedFor(const Overlay& model, const Node& node, Charge::Span span) const;
    /// This tells whether the target can add or convolve numbers of that type.
    bool computesIn(ElementType element) const;
};

/// A ChosenTarget is a target or none. Two are equal if they were read from the same texts.
struct ChosenTarget {
    Shared<Target> target;

    explicit operator bool() const { return target != nullptr; }
    const Target* operator->() const { return target.get(); }
    const Target& operator*() const { return *target; }
    bool operator==(const ChosenTarget& other) const {
        return target && other ? target->origin == other->origin && target->texts == other->texts : !target && !other;
    }
};

} // namespace gs
