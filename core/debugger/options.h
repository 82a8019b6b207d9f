#pragma once

#include "core/debugger/request.h"

namespace gs {

/// A RunOption describes one of the user's options for a run, once. From it come the option's flag, its place in a
/// workspace, its part in comparing plans, and its spelling in "Copy as command".
struct RunOption {
    enum class Form : std::uint8_t {
        /// The flag stands alone.
        Switch,
        /// The flag has one value, and may be given once.
        Single,
        /// The flag has values that commas separate.
        List,
        /// The flag has one value, and may be given again.
        Repeated,
    };
    /// An option changes which steps are made, only how they are judged, or only what is written of them.
    enum class Changes : std::uint8_t { Steps, Verdicts, Export };

    template <class... Types>
    using MemberOfOneOf = std::variant<Types RunOptions::*...>;
    using Member =
        MemberOfOneOf<bool, std::optional<double>, std::optional<State>, std::set<StepNumber>, std::set<const Rule*>,
                      std::map<StepNumber, HandStep>, Feed, DataFiles, PortTypes, ChosenTarget>;

    Member member;
    Changes changes;
    const char* workspaceKey;
    const char* flag;
    Form form;
    /// The help shows this after the flag.
    const char* valueName;
    const char* help;
    /// This takes in one value of the flag.
    Result<void> (*parse)(std::string_view value, const PassRegistry& registry, RunRequest& request);
    /// This gives the values of the flag that reproduce the plan's option. A switch that is on has one, which is empty.
    std::vector<std::string> (*spell)(const Plan& plan, const Model& original);

    bool isSameIn(const RunOptions& one, const RunOptions& other) const;
    /// Whatever `wanted` sets is added to `options`, or takes the place of what they had.
    void merge(RunOptions& options, const RunOptions& wanted) const;
};

/// The options are in the order in which a command spells them.
std::span<const RunOption> runOptionTable();

/// The error names the flag.
Result<StepNumber> parseStepNumber(std::string_view flag, std::string_view text, std::size_t least);
/// A port can be given these types.
inline constexpr std::array portElements{ElementType::Float32, ElementType::Int8, ElementType::UInt8,
                                         ElementType::Int16};

Result<double> parseTolerance(std::string_view text);
Result<double> parseDecibels(std::string_view text);

} // namespace gs
