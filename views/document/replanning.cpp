#include "views/document/replanning.h"

#include "core/rewrite/address.h"
#include "views/drawing/words.h"

namespace gs::views::replan {
namespace {

/// `alter` changes the plan, and gives the new future's label.
void change(Document& document, const std::function<std::string(Plan&)>& alter, std::optional<StepNumber> target = {}) {
    Plan plan = document.plan();
    const std::string label = alter(plan);
    document.changePlan(std::move(plan), qt(label), target);
}

void takeBackEdit(Document& document, StepNumber number) {
    const std::vector<std::size_t> counts = stepsPerEntry(document.results(), number);
    change(
        document,
        [&](Plan& plan) {
            const auto entry = plan.pipeline.begin() + std::ssize(counts) - 1;
            entry->edits.erase(entry->edits.begin() + static_cast<std::ptrdiff_t>(counts.back()) - 1);
            if (entry->edits.empty())
                plan.pipeline.erase(entry);
            return fmt::format("Took back step {}", toCount(number));
        },
        StepNumber{toCount(number) - 1});
}

} // namespace

void addPass(Document& document, const Pass& pass) {
    change(document, [&](Plan& plan) {
        plan.pipeline.push_back({&pass});
        return fmt::format("Added {}", pass.name);
    });
}

void takeRules(Document& document, const Pass& pass) {
    const auto isEarlier = [&](const Pass* other) {
        return other && !other->source.empty() && other->name == pass.name;
    };
    if (std::ranges::none_of(document.plan().pipeline, isEarlier, &PipelineEntry::pass))
        return addPass(document, pass);
    change(document, [&](Plan& plan) {
        for (PipelineEntry& entry : plan.pipeline)
            entry.pass = isEarlier(entry.pass) ? &pass : entry.pass;
        for (const Rule* rule : std::exchange(plan.options.disabled, {}))
            if (const auto heir = std::ranges::find(pass.rules, rule->name, &Rule::name);
                !isEarlier(rule->home) || heir != pass.rules.end())
                plan.options.disabled.insert(isEarlier(rule->home) ? *heir : rule);
        return fmt::format("Reloaded {}", pass.name);
    });
}

void removePass(Document& document, std::size_t index) {
    change(document, [&](Plan& plan) {
        const Pass* pass = plan.pipeline[index].pass;
        plan.pipeline.erase(plan.pipeline.begin() + static_cast<std::ptrdiff_t>(index));
        return fmt::format("Removed {}", pass->name);
    });
}

void swapPasses(Document& document, std::size_t index, std::size_t neighbour) {
    change(document, [&](Plan& plan) {
        std::swap(plan.pipeline[index], plan.pipeline[neighbour]);
        return fmt::format("Moved {} {}", plan.pipeline[neighbour].pass->name, neighbour < index ? "up" : "down");
    });
    document.select({.pass = neighbour});
}

void togglePass(Document& document, std::size_t index) {
    change(document, [&](Plan& plan) {
        PipelineEntry& entry = plan.pipeline[index];
        entry.isEnabled = !entry.isEnabled;
        return fmt::format("{} {}", entry.isEnabled ? "Enabled" : "Disabled", entry.pass->name);
    });
}

void limitPass(Document& document, std::size_t index, std::optional<std::size_t> mostSteps) {
    change(document, [&](Plan& plan) {
        plan.pipeline[index].mostSteps = mostSteps;
        return fmt::format("{} for {}", mostSteps ? formatCount(*mostSteps, "step") : "No limit",
                           plan.pipeline[index].pass->name);
    });
}

void toggleRule(Document& document, const Rule& rule) {
    change(document, [&](Plan& plan) {
        const bool wasDisabled = plan.options.disabled.erase(&rule) > 0;
        if (!wasDisabled)
            plan.options.disabled.insert(&rule);
        return fmt::format("{} {}", wasDisabled ? "Enabled" : "Disabled", rule.name);
    });
}

void chooseState(Document& document, std::optional<State> state) {
    change(document, [&](Plan& plan) {
        plan.options.state = state;
        return fmt::format("State: {}", state ? toString(*state) : "default");
    });
}

void toggleStep(Document& document, StepNumber number) {
    if (document.step(number).isEdit())
        return takeBackEdit(document, number);
    const bool isByHand = document.step(number).isByHand;
    change(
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
    change(
        document,
        [&](Plan& plan) {
            const auto takesSteps = [](const PipelineEntry& entry) {
                return entry.isEnabled && !entry.mostSteps && entry.pass != &editPass();
            };
            if (document.nextStep() && document.nextStep()->isEdit())
                plan = endingAfter(plan, document.results(), document.position());
            if (std::ranges::none_of(plan.pipeline, takesSteps) ||
                ((!document.nextStep() || document.nextStep()->isEdit()) && !takesSteps(plan.pipeline.back())))
                plan.pipeline.push_back({&holder});
            plan.options.skip.erase(next);
            plan.options.byHand[next] = {&rule, addressOf(document.model(), root)};
            return fmt::format("Applied {} as step {}", rule.name, toCount(next));
        },
        next);
}

void toggleChecks(Document& document) {
    change(document, [&](Plan& plan) {
        plan.options.verifies = !plan.options.verifies;
        return plan.options.verifies ? "With checks" : "Without checks";
    });
}

void setTolerance(Document& document, std::optional<double> tolerance) {
    change(document, [&](Plan& plan) {
        plan.options.check.tolerance = tolerance;
        return tolerance ? fmt::format("Tolerance {}", *tolerance) : "Default tolerance";
    });
}

void forgetFeed(Document& document) {
    change(document, [&](Plan& plan) {
        plan.options.feed.clear();
        plan.feedFiles.clear();
        return "With random data";
    });
}

} // namespace gs::views::replan
