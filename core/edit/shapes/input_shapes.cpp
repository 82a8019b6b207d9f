// New input shapes take up to three edits: dimensions get other numbers, then the batch changes, and then dimensions
// are opened. So each is made on shapes that are as static as can be.
#include "core/edit/problems.h"
#include "core/edit/shapes/batch.h"
#include "core/edit/shapes/resizing.h"

namespace gs::edit {
namespace {

/// The inputs have one batch size, and are to get another.
struct BatchChange {
    std::vector<ValueId> inputs;
    Dim size = 1;
};

std::string spellBatch(Dim size) {
    return size == dynamicDim ? "?" : std::to_string(size);
}

Result<Edit> resize(const Model& model, GraphId graph, const InputShapes& shapes, EditKind kind,
                    const std::string& subject) {
    const auto attempt = [&](OddResizes oddResizes) {
        return make(model, graph, kind, subject, [&](Editor& editor) { resizeInputs(editor, shapes, oddResizes); });
    };
    const auto isSound = [&](const Result<Edit>& edit) {
        if (!edit)
            return false;
        Model edited = model;
        edited.apply(edit->patch);
        return problemsIn(edited, model).empty();
    };
    Result<Edit> following = attempt(OddResizes::Follow);
    if (isSound(following))
        return following;
    Result<Edit> keeping = attempt(OddResizes::KeepTheirSize);
    return isSound(keeping) ? keeping : following;
}

Result<Edit> rebatch(const Model& model, GraphId graph, const BatchChange& change) {
    // A model with an open batch has no size built in.
    if (model[change.inputs.front()].type.shape->front() == dynamicDim) {
        InputShapes shapes;
        for (const ValueId input : change.inputs) {
            shapes[input] = *model[input].type.shape;
            shapes[input].front() = change.size;
        }
        return resize(model, graph, shapes, EditKind::SetBatch, spellBatch(change.size));
    }
    return make(model, graph, EditKind::SetBatch, spellBatch(change.size), [&](Editor& editor) {
        if (model[change.inputs.front()].type.shape->front() == change.size)
            return;
        const auto samples = mapSamples(model, graph, change.inputs);
        if (!samples)
            fail("the batch size cannot change: at {}, {}", mention(model, samples.error().node),
                 samples.error().reason);
        changeBatch(editor, *samples, change.size);
    });
}

/// The first dimension is a batch if all inputs that change it do so alike, and no layer takes it for time.
std::optional<BatchChange> batchChangeIn(const Model& model, GraphId graph, const InputShapes& shapes) {
    BatchChange change;
    std::set<std::pair<Dim, Dim>> sizes;
    bool hasMoreAxes = false;
    for (const auto& [input, shape] : shapes) {
        const Shape old = model[input].type.shape.value_or(Shape());
        if (old.empty() || old.size() != shape.size() || old.front() == shape.front())
            continue;
        change.inputs.push_back(input);
        change.size = shape.front();
        sizes.emplace(old.front(), shape.front());
        hasMoreAxes |= old.size() > 1;
    }
    if (sizes.size() != 1 || !hasMoreAxes || sizes.begin()->first == 0 || change.size == 0)
        return std::nullopt;
    if (sizes.begin()->first == dynamicDim)
        return change;
    const auto samples = mapSamples(model, graph, change.inputs);
    const bool isTime = !samples && samples.error().takesThemForTime;
    return isTime ? std::nullopt : std::optional(change);
}

/// The result has the new numbers, and the old ones for the batch and for what is to be opened.
InputShapes numbersIn(const Model& model, InputShapes shapes, const std::optional<BatchChange>& batch) {
    for (auto& [input, shape] : shapes) {
        const Shape old = model[input].type.shape.value_or(Shape());
        for (std::size_t axis = 0; axis < shape.size() && old.size() == shape.size(); ++axis)
            if (shape[axis] == dynamicDim || (axis == 0 && batch && old[0] != dynamicDim))
                shape[axis] = old[axis];
    }
    return shapes;
}

} // namespace

Result<Edit> setBatchSize(const Model& model, GraphId graph, Dim size) {
    if ((size < 1 && size != dynamicDim) || !std::in_range<std::int32_t>(size))
        return error("a batch size is a number from 1, or ? to leave it open");
    BatchChange change{.size = size};
    for (const ValueId input : model[graph].inputs) {
        const Shape shape = model[input].type.shape.value_or(Shape());
        if (shape.size() < 2)
            continue;
        change.inputs.push_back(input);
        if (shape.front() == 0 || shape.front() != model[change.inputs.front()].type.shape->front())
            return error("the inputs do not have one first dimension. Give each its shape instead");
    }
    if (change.inputs.empty())
        return error("no input has a batch dimension");
    return rebatch(model, graph, change);
}

Result<std::vector<Edit>> setInputShapes(const Model& original, GraphId graph, const InputShapes& shapes) {
    Model model = original;
    std::vector<Edit> edits;
    const auto take = [&](Result<Edit> edit) -> Result<void> {
        if (!edit)
            return edit.error().kind == ErrorKind::NothingToChange ? Result<void>() : tl::unexpected(edit.error());
        model.apply(edit->patch);
        edits.push_back(std::move(*edit));
        return {};
    };
    const auto resizeTo = [&](const InputShapes& wanted) -> Result<void> {
        const auto changed = std::ranges::find_if(
            wanted, [&](const auto& entry) { return model[entry.first].type.shape != entry.second; });
        if (changed == wanted.end())
            return {};
        return take(resize(model, graph, wanted, EditKind::Retype, model[changed->first].name));
    };

    const std::optional<BatchChange> batch = batchChangeIn(model, graph, shapes);
    const bool hadOpenBatch = batch && model[batch->inputs.front()].type.shape->front() == dynamicDim;
    // While other sizes are open, the model may not run. The next edit then fixes the batch along with them.
    if (hadOpenBatch)
        std::ignore = take(rebatch(model, graph, *batch));
    GS_CHECK(resizeTo(numbersIn(model, shapes, batch)));
    if (batch && !hadOpenBatch) {
        GS_CHECK(take(rebatch(model, graph, *batch)));
    }
    GS_CHECK(resizeTo(shapes));
    return edits;
}

} // namespace gs::edit
