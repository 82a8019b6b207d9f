#include "views/edits.h"

#include "core/rewrite/address.h"
#include "views/words.h"

namespace gs::views::edits {
namespace {

/// `change` alters the plan, and gives the new future's label.
void edit(Document& document, const std::function<std::string(Plan&)>& change, std::optional<StepNumber> target = {}) {
    Plan plan = document.plan();
    const std::string label = change(plan);
    document.changePlan(std::move(plan), qt(label), target);
}

} // namespace

void addPass(Document& document, const Pass& pass) {
    edit(document, [&](Plan& plan) {
        plan.pipeline.push_back({&pass});
        return fmt::format("Added {}", pass.name);
    });
}

void removePass(Document& document, std::size_t index) {
    edit(document, [&](Plan& plan) {
        const Pass* pass = plan.pipeline[index].pass;
        plan.pipeline.erase(plan.pipeline.begin() + static_cast<std::ptrdiff_t>(index));
        return fmt::format("Removed {}", pass->name);
    });
}

void swapPasses(Document& document, std::size_t index, std::size_t neighbour) {
    edit(document, [&](Plan& plan) {
        std::swap(plan.pipeline[index], plan.pipeline[neighbour]);
        return fmt::format("Moved {} {}", plan.pipeline[neighbour].pass->name, neighbour < index ? "up" : "down");
    });
    document.select({.pass = neighbour});
}

void togglePass(Document& document, std::size_t index) {
    edit(document, [&](Plan& plan) {
        PipelineEntry& entry = plan.pipeline[index];
        entry.isEnabled = !entry.isEnabled;
        return fmt::format("{} {}", entry.isEnabled ? "Enabled" : "Disabled", entry.pass->name);
    });
}

void limitPass(Document& document, std::size_t index, std::optional<std::size_t> mostSteps) {
    edit(document, [&](Plan& plan) {
        plan.pipeline[index].mostSteps = mostSteps;
        return fmt::format("{} for {}", mostSteps ? counted(*mostSteps, "step") : "No limit",
                           plan.pipeline[index].pass->name);
    });
}

void toggleRule(Document& document, const Rule& rule) {
    edit(document, [&](Plan& plan) {
        const bool wasDisabled = plan.options.disabled.erase(&rule) > 0;
        if (!wasDisabled)
            plan.options.disabled.insert(&rule);
        return fmt::format("{} {}", wasDisabled ? "Enabled" : "Disabled", rule.name);
    });
}

void chooseState(Document& document, std::optional<State> state) {
    edit(document, [&](Plan& plan) {
        plan.options.state = state;
        return fmt::format("State: {}", state ? toString(*state) : "default");
    });
}

void toggleStep(Document& document, StepNumber number) {
    const bool isByHand = document.step(number).isByHand;
    edit(
        document,
        [&](Plan& plan) {
            const bool wasSpecial = plan.options.byHand.erase(number) + plan.options.skip.erase(number) > 0;
            if (!wasSpecial)
                plan.options.skip.insert(number);
            return fmt::format("{} step {}",
                               isByHand     ? "Took back"
                               : wasSpecial ? "Restored"
                                            : "Skipped",
                               toCount(number));
        },
        StepNumber{toCount(number) - (isByHand ? 1 : 0)});
}

void applyNow(Document& document, const Rule& rule, NodeId root, const Pass& holder) {
    const StepNumber next{toCount(document.position()) + 1};
    edit(
        document,
        [&](Plan& plan) {
            const auto takesSteps = [](const PipelineEntry& entry) { return entry.isEnabled && !entry.mostSteps; };
            if (std::ranges::none_of(plan.pipeline, takesSteps) ||
                (!document.nextStep() && !takesSteps(plan.pipeline.back())))
                plan.pipeline.push_back({&holder});
            plan.options.skip.erase(next);
            plan.options.byHand[next] = {&rule, addressOf(document.model(), root)};
            return fmt::format("Applied {} as step {}", rule.name, toCount(next));
        },
        next);
}

void toggleChecks(Document& document) {
    edit(document, [&](Plan& plan) {
        plan.options.verifies = !plan.options.verifies;
        return plan.options.verifies ? "With checks" : "Without checks";
    });
}

void setTolerance(Document& document, std::optional<double> tolerance) {
    edit(document, [&](Plan& plan) {
        plan.options.check.tolerance = tolerance;
        return tolerance ? fmt::format("Tolerance {}", *tolerance) : "Default tolerance";
    });
}

void forgetFeed(Document& document) {
    edit(document, [&](Plan& plan) {
        plan.options.feed.clear();
        plan.feedFiles.clear();
        return "With random data";
    });
}

} // namespace gs::views::edits
