#include "core/debugger/replanning.h"

#include "core/base/words.h"
#include "core/rewrite/address.h"

#include <algorithm>

namespace gs::replan {
namespace {

template <class T>
void eraseAt(std::vector<T>& items, std::size_t index) {
    items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
}

void takeBackEdit(Debugger& debugger, StepNumber number) {
    const std::vector<Share> shares = debugger.branch().sharesUpTo(number);
    Plan plan = debugger.plan();
    Edits& edits = *plan.pipeline[shares.size() - 1].edits();
    eraseAt(edits, shares.back().steps - 1);
    if (edits.empty())
        eraseAt(plan.pipeline, shares.size() - 1);
    debugger.changePlan(plan, fmt::format("Took back step {}", toCount(number)), stepBefore(number));
}

bool isEarlierReadingOf(const Pass& pass, const Pass* other) {
    return other && !other->source.empty() && other->name == pass.name;
}

/// A rule that the new reading has under the same name stays disabled.
std::set<const Rule*> carryOverDisabled(const std::set<const Rule*>& disabled, const Pass& pass) {
    std::set<const Rule*> carried;
    for (const Rule* rule : disabled) {
        if (!isEarlierReadingOf(pass, rule->home))
            carried.insert(rule);
        else if (const auto heir = std::ranges::find(pass.rules, rule->name, &Rule::name); heir != pass.rules.end())
            carried.insert(*heir);
    }
    return carried;
}

void changeAndStayAtEnd(Debugger& debugger, Plan plan, const std::string& label) {
    const bool wasAtResult = debugger.showsResult();
    debugger.changePlan(std::move(plan), label);
    if (wasAtResult)
        debugger.showResult();
}

bool takesStepsByHand(const PipelineEntry& entry) {
    return entry.isEnabled && !entry.mostSteps && entry.pass();
}

} // namespace

void addPass(Debugger& debugger, const Pass& pass) {
    Plan plan = debugger.plan();
    const bool endsWithPorts = !plan.pipeline.empty() && plan.pipeline.back().setsPortTypes();
    plan.pipeline.insert(plan.pipeline.end() - (endsWithPorts ? 1 : 0), {&pass});
    debugger.changePlan(plan, "Added " + pass.name);
}

void takeRules(Debugger& debugger, const Pass& pass) {
    Plan plan = debugger.plan();
    bool replacesEarlier = false;
    for (PipelineEntry& entry : plan.pipeline) {
        if (isEarlierReadingOf(pass, entry.pass())) {
            entry.work = &pass;
            replacesEarlier = true;
        }
    }
    if (!replacesEarlier) {
        addPass(debugger, pass);
        return;
    }
    plan.options.disabled = carryOverDisabled(plan.options.disabled, pass);
    debugger.changePlan(plan, "Reloaded " + pass.name);
}

void removePass(Debugger& debugger, std::size_t index) {
    Plan plan = debugger.plan();
    const std::string label = fmt::format("Removed {}", plan.pipeline[index].name());
    eraseAt(plan.pipeline, index);
    debugger.changePlan(plan, label);
}

void swapPasses(Debugger& debugger, std::size_t index, std::size_t neighbour) {
    Plan plan = debugger.plan();
    const std::string label =
        fmt::format("Moved {} {}", plan.pipeline[index].name(), neighbour < index ? "up" : "down");
    std::swap(plan.pipeline[index], plan.pipeline[neighbour]);
    debugger.changePlan(plan, label);
}

void togglePass(Debugger& debugger, std::size_t index) {
    Plan plan = debugger.plan();
    PipelineEntry& entry = plan.pipeline[index];
    entry.isEnabled = !entry.isEnabled;
    debugger.changePlan(plan, fmt::format("{} {}", entry.isEnabled ? "Enabled" : "Disabled", entry.name()));
}

void limitPass(Debugger& debugger, std::size_t index, std::optional<std::size_t> mostSteps) {
    Plan plan = debugger.plan();
    plan.pipeline[index].mostSteps = mostSteps;
    const std::string limit = mostSteps ? formatCount(*mostSteps, "step") : "No limit";
    debugger.changePlan(plan, fmt::format("{} for {}", limit, plan.pipeline[index].name()));
}

void toggleRule(Debugger& debugger, const Rule& rule) {
    Plan plan = debugger.plan();
    const bool wasDisabled = plan.options.disabled.contains(&rule);
    if (wasDisabled)
        plan.options.disabled.erase(&rule);
    else
        plan.options.disabled.insert(&rule);
    debugger.changePlan(plan, (wasDisabled ? "Enabled " : "Disabled ") + rule.name);
}

void chooseState(Debugger& debugger, std::optional<State> state) {
    Plan plan = debugger.plan();
    plan.options.state = state;
    debugger.changePlan(plan, fmt::format("State: {}", state ? toString(*state) : "default"));
}

void toggleLoss(Debugger& debugger) {
    Plan plan = debugger.plan();
    plan.options.allowsLoss = !plan.options.allowsLoss;
    debugger.changePlan(plan, plan.options.allowsLoss ? "With lossy rules" : "Without lossy rules");
}

void chooseTarget(Debugger& debugger, ChosenTarget target) {
    Plan plan = debugger.plan();
    const std::string label = target ? "For " + shortenText(target->name, 40) : "Without a target";
    plan.options.target = std::move(target);
    changeAndStayAtEnd(debugger, std::move(plan), label);
}

void toggleStripping(Debugger& debugger) {
    Plan plan = debugger.plan();
    plan.options.strips = !plan.options.strips;
    const char* label = plan.options.strips ? "Stripped for export" : "With names for export";
    changeAndStayAtEnd(debugger, std::move(plan), label);
}

void choosePortType(Debugger& debugger, const std::string& name, std::optional<ElementType> element) {
    Plan plan = debugger.plan();
    PortTypes& types = plan.options.portTypes;
    if (name.empty())
        types.clear();
    types.erase(name);
    if (element)
        types[name] = *element;
    if (types.empty())
        std::erase_if(plan.pipeline, std::mem_fn(&PipelineEntry::setsPortTypes));
    else if (std::ranges::none_of(plan.pipeline, &PipelineEntry::setsPortTypes))
        plan.pipeline.push_back({&debugger.registry().portsPass()});
    debugger.changePlan(plan, fmt::format("{}: {}", name.empty() ? "Ports" : shortenText(name, 40),
                                          element ? info(*element).name : "as they are"));
}

void toggleStep(Debugger& debugger, StepNumber number) {
    const Step& step = debugger.step(number);
    Plan plan = debugger.plan();
    if (step.isEdit()) {
        takeBackEdit(debugger, number);
    } else if (step.isByHand) {
        plan.options.byHand.erase(number);
        plan.options.skip.erase(number);
        debugger.changePlan(plan, fmt::format("Took back step {}", toCount(number)), stepBefore(number));
    } else if (step.isSkipped) {
        plan.options.skip.erase(number);
        debugger.changePlan(plan, fmt::format("Restored step {}", toCount(number)), number);
    } else {
        plan.options.skip.insert(number);
        debugger.changePlan(plan, fmt::format("Skipped step {}", toCount(number)), number);
    }
}

void widen(Debugger& debugger, const Widening& widening) {
    const bool wasAtResult = debugger.isAtEnd();
    Plan plan = debugger.plan();
    for (const Step* step : widening.steps) {
        plan.options.skip.erase(step->number);
        plan.options.byHand.erase(step->number);
        if (widening.type == WiderType::Float)
            plan.options.skip.insert(step->number);
        else
            plan.options.byHand[step->number] = {debugger.registry().findRule(step->rule()->wider->rule).value()};
    }
    const StepNumber first = widening.steps[0]->number;
    const std::size_t others = widening.steps.size() - 1;
    debugger.changeSteps(plan, fmt::format("Step {}{} in {}", toCount(first),
                                           others > 0 ? fmt::format(" and {} more", others) : "",
                                           widening.type == WiderType::Float ? "float" : "int16"));
    if (wasAtResult)
        debugger.showResult();
    else
        debugger.seekOn(first);
}

void applyNow(Debugger& debugger, const Rule& rule, NodeId root) {
    const StepNumber number = stepAfter(debugger.position());
    const bool isBeforeEdit = debugger.nextStep() && debugger.nextStep()->isEdit();
    // The edits behind the cursor were made on a model without this step, and so are dropped.
    Plan plan = isBeforeEdit ? debugger.branch().planEndingAfter(debugger.position()) : debugger.plan();

    const bool isAtEnd = isBeforeEdit || !debugger.nextStep();
    if (std::ranges::none_of(plan.pipeline, takesStepsByHand) || (isAtEnd && !takesStepsByHand(plan.pipeline.back())))
        plan.pipeline.push_back({&debugger.registry().byHandPass()});
    plan.options.skip.erase(number);
    plan.options.byHand[number] = {&rule, addressOf(debugger.model(), root)};
    debugger.changePlan(plan, fmt::format("Applied {} as step {}", rule.name, toCount(number)), number);
}

void toggleChecks(Debugger& debugger) {
    Plan plan = debugger.plan();
    plan.options.verifies = !plan.options.verifies;
    debugger.changePlan(plan, plan.options.verifies ? "With checks" : "Without checks");
}

void setTolerance(Debugger& debugger, std::optional<double> tolerance) {
    Plan plan = debugger.plan();
    plan.options.tolerance = tolerance;
    debugger.changePlan(plan, tolerance ? fmt::format("Tolerance {}", *tolerance) : "Default tolerance");
}

void setLeastSnr(Debugger& debugger, std::optional<double> decibels) {
    Plan plan = debugger.plan();
    plan.options.leastSnr = decibels;
    debugger.changePlan(plan, decibels ? fmt::format("At least {} dB", *decibels) : "Any signal-to-noise ratio");
}

void forgetFeed(Debugger& debugger) {
    Plan plan = debugger.plan();
    plan.options.forgetData();
    debugger.changePlan(plan, "With random data");
}

} // namespace gs::replan
