#include "core/debugger/options.h"

#include "core/base/words.h"
#include "core/formats/disk.h"
#include "core/target/target_file.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace gs {
namespace {

using Values = std::vector<std::string>;

/// Spaces around the number, and a plus in front of it, do no harm.
template <class T>
std::optional<T> parseNumber(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t+"), text.size()));
    text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
    T number{};
    const auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
    return problem == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

Result<void> parseState(std::string_view value, const PassRegistry& /*registry*/, RunRequest& request) {
    request.plan.options.state = stateNamed(value);
    if (!request.plan.options.state)
        return error("--state is reset, keep or io, not {}", inQuotes(value));
    return {};
}

Values spellState(const Plan& plan, const Model& /*original*/) {
    return plan.options.state ? Values{std::string(toString(*plan.options.state))} : Values();
}

Result<void> parseDisabledRule(std::string_view value, const PassRegistry& registry, RunRequest& request) {
    GS_TRY(rule, registry.findRule(value, request.ownPasses));
    request.plan.options.disabled.insert(rule);
    return {};
}

Values spellDisabledRules(const Plan& plan, const Model& /*original*/) {
    Values names;
    for (const Rule* rule : plan.options.disabled)
        names.push_back(rule->name);
    std::ranges::sort(names);
    return names;
}

Result<void> parseSkip(std::string_view value, const PassRegistry& /*registry*/, RunRequest& request) {
    GS_TRY(number, parseStepNumber("skip", value, 1));
    request.plan.options.skip.insert(number);
    return {};
}

Values spellSkips(const Plan& plan, const Model& /*original*/) {
    Values numbers;
    for (const StepNumber number : plan.options.skip)
        numbers.push_back(std::to_string(toCount(number)));
    return numbers;
}

Result<void> parseHandStep(std::string_view value, const PassRegistry& registry, RunRequest& request) {
    const std::size_t equals = value.find('=');
    const std::size_t at = value.find('@', equals);
    if (equals == std::string_view::npos)
        return error("--apply takes N=RULE@NODE, such as 1=mul-into-conv@scaled, not {}", inQuotes(value));
    GS_TRY(rule, registry.findRule(value.substr(equals + 1, at - equals - 1), request.ownPasses));
    GS_TRY(number, parseStepNumber("apply", value.substr(0, equals), 1));
    if (request.plan.options.byHand.contains(number))
        return error("--apply names step {} twice", toCount(number));
    request.plan.options.byHand[number] = {rule, std::string(at == std::string_view::npos ? "" : value.substr(at + 1))};
    return {};
}

Values spellHandSteps(const Plan& plan, const Model& /*original*/) {
    Values steps;
    for (const auto& [number, step] : plan.options.byHand)
        steps.push_back(
            fmt::format("{}={}{}{}", toCount(number), step.rule->name, step.node.empty() ? "" : "@", step.node));
    return steps;
}

Result<void> parseAllowLoss(std::string_view /*value*/, const PassRegistry& /*registry*/, RunRequest& request) {
    request.plan.options.allowsLoss = true;
    return {};
}

Values spellAllowLoss(const Plan& plan, const Model& /*original*/) {
    return plan.options.allowsLoss ? Values{""} : Values();
}

/// A type may be spelled as in the text form or as in the schema: "i8" or "int8".
Result<void> parsePortType(std::string_view value, const PassRegistry& /*registry*/, RunRequest& request) {
    const std::size_t equals = value.rfind('=');
    const std::string name(equals == std::string_view::npos ? "" : value.substr(0, equals));
    const std::string_view type = value.substr(equals + 1);
    const auto* element = std::ranges::find_if(portElements, [&](ElementType one) {
        return equalIgnoringCase(info(one).name, type) || equalIgnoringCase(info(one).symbol, type);
    });
    if (element == portElements.end())
        return error("--port-type is f32, i8, u8 or i16, not {}", inQuotes(type));
    if (!request.plan.options.portTypes.emplace(name, *element).second)
        return error("--port-type is given twice for {}", name.empty() ? "all ports" : inQuotes(name));
    return {};
}

Values spellPortTypes(const Plan& plan, const Model& /*original*/) {
    Values types;
    for (const auto& [name, element] : plan.options.portTypes)
        types.push_back(fmt::format("{}{}{}", name, name.empty() ? "" : "=", info(element).name));
    return types;
}

Result<void> parseTargetOption(std::string_view value, const PassRegistry& /*registry*/, RunRequest& request) {
    GS_TRY(target, openTarget(std::string(value)));
    request.plan.options.target = target;
    return {};
}

Values spellTarget(const Plan& plan, const Model& /*original*/) {
    return plan.options.target ? Values{plan.options.target->origin} : Values();
}

Result<void> parseStrip(std::string_view /*value*/, const PassRegistry& /*registry*/, RunRequest& request) {
    request.plan.options.strips = true;
    return {};
}

Values spellStrip(const Plan& plan, const Model& /*original*/) {
    return plan.options.strips ? Values{""} : Values();
}

/// The file is read once the model is there.
Result<void> parseFeed(std::string_view value, const PassRegistry& /*registry*/, RunRequest& request) {
    request.feeds.emplace_back(value);
    return {};
}

/// Files without a name go to the inputs in order, so names are needed only behind a gap.
Values spellFeed(const Plan& plan, const Model& original) {
    const auto& files = plan.options.feedFiles;
    const auto isArchive = [](const auto& entry) { return !hasSuffix(entry.second, ".npy"); };
    bool needsNames = files.size() > 1 && std::ranges::any_of(files, isArchive);
    Values feeds;
    for (const ValueId input : original[original.mainGraph()].inputs) {
        if (files.contains(input))
            feeds.push_back((needsNames ? original[input].name + '=' : "") + files.at(input).string());
        else
            needsNames = true;
    }
    return feeds;
}

Result<void> parseLabels(std::string_view value, const PassRegistry& /*registry*/, RunRequest& request) {
    request.labels = value;
    return {};
}

Values spellLabels(const Plan& plan, const Model& /*original*/) {
    return plan.options.dataSet.labels.empty() ? Values() : Values{plan.options.dataSet.labels};
}

Result<void> parseLeastSnr(std::string_view value, const PassRegistry& /*registry*/, RunRequest& request) {
    GS_TRY(decibels, parseDecibels(value));
    request.plan.options.leastSnr = decibels;
    return {};
}

Values spellLeastSnr(const Plan& plan, const Model& /*original*/) {
    return plan.options.leastSnr ? Values{fmt::to_string(*plan.options.leastSnr)} : Values();
}

Result<void> parseToleranceOption(std::string_view value, const PassRegistry& /*registry*/, RunRequest& request) {
    GS_TRY(tolerance, parseTolerance(value));
    request.plan.options.tolerance = tolerance;
    return {};
}

Values spellTolerance(const Plan& plan, const Model& /*original*/) {
    return plan.options.tolerance ? Values{fmt::to_string(*plan.options.tolerance)} : Values();
}

Result<void> parseNoVerify(std::string_view /*value*/, const PassRegistry& /*registry*/, RunRequest& request) {
    request.plan.options.verifies = false;
    return {};
}

Values spellNoVerify(const Plan& plan, const Model& /*original*/) {
    return plan.options.verifies ? Values() : Values{""};
}

} // namespace

std::span<const RunOption> runOptionTable() {
    using enum RunOption::Form;
    using enum RunOption::Changes;
    static constexpr auto table = std::to_array<RunOption>({
        {&RunOptions::state, Steps, "state", "state", Single, "reset|keep|io",
         "What an unrolled layer does with its state. The default is reset.", parseState, spellState},
        {&RunOptions::allowsLoss, Steps, "allows_loss", "allow-loss", Switch, "",
         "Let passes use their rules that lose accuracy.", parseAllowLoss, spellAllowLoss},
        {&RunOptions::portTypes, Steps, "port_types", "port-type", Repeated, "[NAME=]TYPE",
         "Make a port, or all ports, f32, i8, u8 or i16. May be repeated.", parsePortType, spellPortTypes},
        {&RunOptions::target, Steps, "target", "target", Single, "NAME|FILE",
         "Fail unless the result fits tflite, tflite-micro, ethos-u55 or a .gstarget file.", parseTargetOption,
         spellTarget},
        {&RunOptions::strips, Export, "strips", "strip", Switch, "", "Save without inner names and debug data.",
         parseStrip, spellStrip},
        {&RunOptions::disabled, Steps, "disabled", "disable-rules", List, "LIST", "Run the passes without these rules.",
         parseDisabledRule, spellDisabledRules},
        {&RunOptions::skip, Steps, "skip", "skip", List, "N,...", "Leave these steps out.", parseSkip, spellSkips},
        {&RunOptions::byHand, Steps, "by_hand", "apply", Repeated, "N=RULE[@NODE]",
         "Make step N this rule, at this node or at the step's own. May be repeated.", parseHandStep, spellHandSteps},
        {&RunOptions::feed, Verdicts, "feed", "feed", Repeated, "[NAME=]PATH",
         "Real data to check and calibrate on, by name or in order: a .npy or .npz file, or a folder of them.",
         parseFeed, spellFeed},
        {&RunOptions::dataSet, Verdicts, "data_set", "labels", Single, "FILE.npy",
         "The class of each sample, for top-1 accuracy.", parseLabels, spellLabels},
        {&RunOptions::leastSnr, Verdicts, "least_snr", "min-snr", Single, "DB",
         "Fail if the whole model's signal-to-noise ratio is lower.", parseLeastSnr, spellLeastSnr},
        {&RunOptions::tolerance, Verdicts, "tolerance", "tolerance", Single, "X",
         "The relative error to allow. The default is 1e-4.", parseToleranceOption, spellTolerance},
        {&RunOptions::verifies, Verdicts, "verifies", "no-verify", Switch, "", "Do not check the numbers.",
         parseNoVerify, spellNoVerify},
    });
    return table;
}

bool RunOption::isSameIn(const RunOptions& one, const RunOptions& other) const {
    return std::visit([&](auto field) { return one.*field == other.*field; }, member);
}

void RunOption::merge(RunOptions& options, const RunOptions& wanted) const {
    if (isSameIn(wanted, RunOptions()))
        return;
    const auto mergeField = [&](auto field) {
        constexpr bool isReplacedWhole = std::is_same_v<decltype(field), PortTypes RunOptions::*>;
        if constexpr (!isReplacedWhole && requires { (options.*field).begin(); })
            (options.*field).insert((wanted.*field).begin(), (wanted.*field).end());
        else
            options.*field = wanted.*field;
    };
    std::visit(mergeField, member);
}

Result<StepNumber> parseStepNumber(std::string_view flag, std::string_view text, std::size_t least) {
    const std::optional<std::int64_t> number = parseNumber<std::int64_t>(text);
    if (!number || std::cmp_less(*number, least))
        return error("--{} takes step numbers from {}, not {}", flag, least, inQuotes(text));
    return static_cast<StepNumber>(*number);
}

Result<double> parseDecibels(std::string_view text) {
    if (text.size() > 2 && equalIgnoringCase(text.substr(text.size() - 2), "dB"))
        text.remove_suffix(text.ends_with(" dB") ? 3 : 2);
    const std::optional<double> decibels = parseNumber<double>(text);
    if (!decibels || !(std::abs(*decibels) <= exactDecibels))
        return error("a signal-to-noise ratio is a number of decibels up to {}, such as 30, not {}", exactDecibels,
                     inQuotes(text));
    return *decibels;
}

Result<double> parseTolerance(std::string_view text) {
    const std::optional<double> tolerance = parseNumber<double>(text);
    if (!tolerance || !std::isfinite(*tolerance) || *tolerance < 0)
        return error("the tolerance is a number from 0, such as 1e-3, not {}", inQuotes(text));
    return *tolerance;
}

} // namespace gs
