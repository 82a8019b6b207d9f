#include "views/timeline/state_choice.h"

#include "core/debugger/replanning.h"
#include "core/ops/effects.h"
#include "views/drawing/words.h"
#include "views/panels/labels.h"

#include <QComboBox>
#include <QVBoxLayout>

namespace gs::views {
namespace {

struct StateOption {
    std::optional<State> state;
    const char* title;
};

constexpr auto stateOptions = std::to_array<StateOption>({{std::nullopt, "Not chosen"},
                                                          {State::Reset, "Reset at each invocation"},
                                                          {State::Keep, "Keep in variables"},
                                                          {State::Io, "Pass in and out as ports"}});

constexpr const char* whenNotChosen =
    "The unrolled layer starts each invocation from zero. A layer of one timestep is left alone.";

bool meetsState(const Model& model, const std::vector<PipelineEntry>& pipeline) {
    std::set<Op> layers;
    for (const PipelineEntry& entry : pipeline)
        for (const Rule* rule : entry.rules())
            if (rule->handlesState)
                layers.insert(rule->roots.begin(), rule->roots.end());
    return std::ranges::any_of(model.graphs(), [&](GraphId graph) {
        return std::ranges::any_of(model.nodesOf(graph), [&](NodeId id) {
            return info(model[id].op).family == Family::Recurrent && layers.contains(model[id].op) &&
                   touchesState(model, model[id]);
        });
    });
}

} // namespace

StateChoice::StateChoice(Document& document) {
    auto* choices = styledComboBox();
    choices->setAccessibleName("Recurrent state");
    choices->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (const StateOption& option : stateOptions)
        choices->addItem(option.title);
    QLabel* consequence = plainLabel({}, "muted");
    consequence->setWordWrap(true);

    auto* inner = new QVBoxLayout;
    inner->setContentsMargins(14, 2, 12, 12);
    inner->setSpacing(8);
    inner->addWidget(choices);
    inner->addWidget(consequence);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(headingLabel("Recurrent state"));
    layout->addLayout(inner);

    connect(choices, &QComboBox::activated, this, [&document](int index) {
        replan::chooseState(document, stateOptions[static_cast<std::size_t>(index)].state);
    });
    connect(&document, &Document::replanned, this, [=, this, &document] {
        const std::optional<State> state = document.plan().options.state;
        choices->setCurrentIndex(
            static_cast<int>(std::ranges::find(stateOptions, state, &StateOption::state) - stateOptions.begin()));
        consequence->setText(state ? qt(consequenceOf(*state)) : whenNotChosen);
        setVisible(!document.comparison() && meetsState(*document.original(), document.plan().pipeline));
    });
}

} // namespace gs::views
