#include "tests/fuzz/exercise.h"

#include "core/formats/files.h"
#include "core/formats/text/text.h"
#include "core/language/rule_file.h"
#include "core/rewrite/runner.h"
#include "passes/catalog.h"

namespace gs::test {
namespace {

/// A writer may refuse, but what it writes must read again.
std::string faultInSaving(const Model& model) {
    for (const Format format : {Format::TFLite, Format::Onnx, Format::Text})
        if (const Result<Saved> saved = writeModel(model, format))
            if (const Result<Opened> read =
                    readModel(joinPieces(saved->pieces), fmt::format("saved{}", info(format).extensions[0]));
                !read)
                return read.error().message;
    return {};
}

std::string faultUnder(const Model& model, std::span<const Pass* const> passes) {
    constexpr std::size_t mostSteps = 40;
    // A reader sees a hundred times as many inputs without the passes behind it.
    if (std::getenv("GRAPHSTEP_FUZZ_ALONE"))
        return {};
    if (std::string fault = faultInSaving(model); !fault.empty())
        return fault;
    Model rewritten = model;
    Runner runner(rewritten, {.state = static_cast<State>(model.nextValueId().index() % 3),
                              .budget = {.work = 2e7, .bytes = 8 * limits::mebibyte},
                              .growthBudget = {.operators = 2000, .bytes = 8 * limits::mebibyte}});
    std::vector<Patch> patches;
    for (const Pass* pass : passes) {
        const PassResult result = runner.run({pass}, [&](Step step) {
            patches.push_back(std::move(step.patch));
            return patches.size() < mostSteps ? Runner::Flow::GoOn : Runner::Flow::Stop;
        });
        if (!result.bugs.empty())
            return result.bugs[0];
    }
    runner.checkWholeModel(model);
    if (std::string fault = patches.empty() ? "" : faultInSaving(rewritten); !fault.empty())
        return "after the passes: " + fault;
    for (auto patch = patches.rbegin(); patch != patches.rend(); ++patch)
        rewritten.revert(*patch);
    return rewritten == model ? "" : "undo does not restore the model";
}

} // namespace

std::string exercise(const Model& model) {
    static const std::unique_ptr<PassRegistry> registry = makeBuiltInRegistry();
    return faultUnder(model, registry->catalog());
}

std::string exerciseRules(std::string_view graph, std::string_view rules) {
    // A registry would keep the rules of every input.
    const Result<std::vector<Rule>> parsed = language::rulesFrom(rules);
    const Result<Model> model = text::parse(graph);
    if (!parsed || !model)
        return {};
    Pass pass{.source = Bytes::from(std::string(rules))};
    for (const Rule& rule : *parsed)
        pass.rules.push_back(&rule);
    return faultUnder(*model, std::array<const Pass*, 1>{&pass});
}

} // namespace gs::test
