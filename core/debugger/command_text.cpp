#include "core/debugger/command_text.h"

#include "core/debugger/options.h"

#include <algorithm>

namespace gs {
namespace {

using Words = std::vector<std::string>;

std::string quoteForShell(std::string_view word) {
    const auto isPlain = [](char letter) {
        constexpr std::string_view plainMarks = "-_./,:=@+";
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
               plainMarks.find(letter) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, isPlain))
        return std::string(word);
    std::string quoted = "'";
    for (const char letter : word)
        quoted += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
    return quoted + '\'';
}

void addFlag(Words& words, const std::string& flag, RunOption::Form form, Words values) {
    if (form == RunOption::Form::List && !values.empty())
        values = {fmt::to_string(fmt::join(values, ","))};
    for (std::string& value : values) {
        words.push_back("--" + flag);
        if (form != RunOption::Form::Switch)
            words.push_back(std::move(value));
    }
}

/// The pass for steps by hand goes without saying where it is the only one.
Words spellPipeline(const Plan& plan) {
    Words names;
    bool isOnlyByHand = true;
    for (const PipelineEntry& entry : plan.pipeline) {
        if (!entry.isEnabled || entry.edits())
            continue;
        isOnlyByHand &= names.empty() && entry.pass() && entry.pass()->role == Pass::Role::ByHand && !entry.mostSteps;
        names.push_back(std::string(entry.name()) + (entry.mostSteps ? fmt::format(":{}", *entry.mostSteps) : ""));
    }
    return isOnlyByHand ? Words() : names;
}

/// The result has the names of the ports that the plan begins by turning, if that is the whole of its first entry.
Words turnedPortsOf(const Plan& plan, const Model& original) {
    const PipelineEntry* first = plan.pipeline.empty() ? nullptr : &plan.pipeline.front();
    if (!first || !first->isEnabled || first->mostSteps || !first->edits() || first->edits()->size() != 1)
        return {};
    const Edit& edit = *first->edits()->front();
    if (edit.kind != EditKind::ChannelsLast || edit.graph != original.mainGraph())
        return {};
    Words names;
    const Change<Graph>& change = edit.patch.graphs.front();
    for (const auto ports : {&Graph::inputs, &Graph::outputs})
        for (const ValueId port : *change.before.*ports)
            if (std::ranges::count(*change.after.*ports, port) == 0)
                names.push_back(original[port].name);
    return names;
}

} // namespace

bool hasFlagsFor(const Plan& plan, const Model& original) {
    const auto entriesWithEdits =
        std::ranges::count_if(plan.pipeline, [](const PipelineEntry& entry) { return entry.edits() != nullptr; });
    return !plan.hasEdits() ||
           (entriesWithEdits == 1 && plan.options.feed.empty() && !turnedPortsOf(plan, original).empty());
}

std::string commandFor(const std::filesystem::path& file, const Model& original, const Plan& plan,
                       const std::vector<std::string>& more) {
    Words words{"graphstep", file.string()};
    for (const Pass* own : plan.ownPasses())
        addFlag(words, "rules", RunOption::Form::Repeated, {own->file});
    // Without the equals sign, a name that is also a file's would be taken for the model.
    if (const Words ports = turnedPortsOf(plan, original); !ports.empty())
        words.push_back(fmt::format("--channels-last={}", fmt::join(ports, ",")));
    addFlag(words, "apply-passes", RunOption::Form::List, spellPipeline(plan));
    for (const RunOption& option : runOptionTable())
        addFlag(words, option.flag, option.form, option.spell(plan, original));
    words.insert(words.end(), more.begin(), more.end());

    std::ranges::transform(words, words.begin(), quoteForShell);
    return fmt::to_string(fmt::join(words, " "));
}

} // namespace gs
