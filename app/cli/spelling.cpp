#include "app/cli/spelling.h"

#include "passes/catalog.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace gs::cli {
namespace {

std::string shellWord(std::string_view word) {
    const auto isPlain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("-_./,:=@+").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, isPlain))
        return std::string(word);
    std::string quoted = "'";
    for (const char letter : word)
        quoted += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
    return quoted + '\'';
}

} // namespace

std::string commandFor(const std::filesystem::path& file, const Model& model, const Plan& plan,
                       const std::vector<std::string>& more) {
    std::vector<std::string> words{"graphstep", file.string()};
    const auto addList = [&](const char* option, const std::vector<std::string>& items) {
        if (!items.empty())
            words.insert(words.end(), {option, fmt::to_string(fmt::join(items, ","))});
    };
    const RunOptions& options = plan.options;

    for (const Pass* own : plan.ownPasses())
        addList("--rules", {own->file});
    std::vector<std::string> items;
    for (const PipelineEntry& entry : plan.pipeline)
        if (entry.isEnabled)
            items.push_back(std::string(entry.pass->name) +
                            (entry.mostSteps ? fmt::format(":{}", *entry.mostSteps) : ""));
    addList("--apply-passes",
            items == std::vector{std::string(byHandPass().name)} ? std::vector<std::string>() : items);
    if (options.state)
        addList("--state", {std::string(toString(*options.state))});
    items.clear();
    for (const Rule* rule : options.disabled)
        items.emplace_back(rule->name);
    std::ranges::sort(items);
    addList("--disable-rules", items);
    items.clear();
    for (const StepNumber number : options.skip)
        items.push_back(std::to_string(toCount(number)));
    addList("--skip", items);
    for (const auto& [number, step] : options.byHand)
        addList("--apply", {fmt::format("{}={}@{}", toCount(number), step.rule->name, step.node)});

    // Files without a name go to the inputs in order.
    bool needsNames = false;
    for (const ValueId input : model[model.graphs()[0]].inputs) {
        if (plan.feedFiles.contains(input))
            addList("--feed", {(needsNames ? model[input].name + '=' : "") + plan.feedFiles.at(input).string()});
        else
            needsNames = true;
    }
    if (options.check.tolerance)
        addList("--tolerance", {fmt::to_string(*options.check.tolerance)});
    if (!options.verifies)
        words.emplace_back("--no-verify");
    words.insert(words.end(), more.begin(), more.end());
    std::ranges::transform(words, words.begin(), shellWord);
    return fmt::to_string(fmt::join(words, " "));
}

} // namespace gs::cli
