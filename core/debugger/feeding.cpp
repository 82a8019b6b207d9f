#include "core/debugger/feeding.h"

#include "core/base/words.h"
#include "core/data/real_values.h"
#include "core/formats/disk.h"
#include "core/ir/elements.h"
#include "core/verify/loss_trial.h"

#include <algorithm>

namespace gs {
namespace {

namespace fs = std::filesystem;

struct Conversions {
    ElementType from = ElementType::Float32;
    std::size_t values = 0;
    std::size_t clipped = 0;
};

void noteConversions(LoadedFeed& loaded, const Value& input, const std::string& file, const Conversions& made) {
    if (const std::optional<Grid> grid = Grid::of(input); grid && isFloat(made.from))
        loaded.notices.push_back(
            fmt::format("{} is quantized for the input {}. {} of {} were clipped to its range of {:.4g} to {:.4g}.",
                        printablePath(file), inQuotes(input.name), made.clipped, formatCount(made.values, "value"),
                        grid->leastReal(), grid->mostReal()));
    else if (isFloat(input.type.element) && !isFloat(made.from))
        loaded.notices.push_back(
            fmt::format("{} holds {}. The input {} gets those numbers as they are, without any scaling.",
                        printablePath(file), info(made.from).name, inQuotes(input.name)));
}

DataFiles withAbsolutePaths(const DataFiles& files, std::size_t samples) {
    DataFiles absolute;
    for (const auto& [input, path] : files.inputs) {
        if (std::error_code ignored; samples > 1 && fs::is_other(path, ignored))
            fail("{}: a data set is read more than once, and so cannot come from a pipe", printablePath(path));
        absolute.inputs[input] = fs::absolute(path).lexically_normal();
    }
    if (!files.labels.empty())
        absolute.labels = fs::absolute(files.labels).lexically_normal();
    return absolute;
}

/// Samples that must be converted are all read now, so that a fault shows before any work is done.
LoadedFeed load(const Model& model, const DataFiles& files, LargeBatches batches, const std::stop_token& stop = {}) {
    SampleStream stream(model, files, batches);
    LoadedFeed loaded{.samples = files.inputs.empty() ? 0 : stream.count(), .notices = stream.notices()};
    std::map<ValueId, Conversions> conversions;
    bool hasGoodSample = false;
    for (std::size_t index = 0; index < loaded.samples && (!hasGoodSample || !conversions.empty()); ++index) {
        if (stop.stop_requested())
            fail("it was cancelled");
        Feed tensors;
        for (const auto& entry : stream.next().arrays) {
            const auto& [input, array] = entry;
            const Result<Converted> converted = capture([&] { return convertFor(model[entry.first], entry.second); });
            if (!converted)
                throw Failure(errorInFile(files.inputs.at(input), converted.error()));
            tensors.emplace(input, converted->tensor);
            if (array.type.element != model[input].type.element &&
                !(isFloat(array.type.element) && isFloat(model[input].type.element))) {
                Conversions& made = conversions[input];
                made = {array.type.element, made.values + array.count(), made.clipped + converted->clipped};
            }
        }
        // Steps are checked on this sample, and NaN would hide what they do.
        if (!hasGoodSample && (index == 0 || isFiniteThroughout(tensors)))
            loaded.tensors = std::move(tensors);
        hasGoodSample = hasGoodSample || isFiniteThroughout(loaded.tensors);
    }
    for (const auto& [input, made] : conversions)
        noteConversions(loaded, model[input], files.inputs.at(input), made);
    loaded.files = withAbsolutePaths(files, loaded.samples);
    return loaded;
}

std::vector<ValueId> freeInputsOf(const Model& model, const DataFiles& files, const fs::path& path) {
    std::vector<ValueId> inputs = model[model.mainGraph()].inputs;
    std::erase_if(inputs, [&](ValueId input) { return files.inputs.contains(input); });
    if (inputs.empty())
        fail("{}: no input is left for it; the model has {}", printablePath(path),
             formatCount(model[model.mainGraph()].inputs.size(), "input"));
    return inputs;
}

/// The result is false if the path has no named arrays, or none for a free input.
bool assignNamedArrays(const Model& model, DataFiles& files, const fs::path& path) {
    if (!holdsNamedArrays(path))
        return false;
    std::set<std::string> taken;
    for (const ValueId input : freeInputsOf(model, files, path))
        if (const std::optional<std::string> array = findArrayFor(model, input, path);
            array && taken.insert(*array).second)
            files.inputs[input] = path;
    return !taken.empty();
}

/// Each sample has a label for each row of the first output, which is one for each entry of its batch as a rule.
void expectLabelsToFit(const Model& model, const Workload& workload) {
    const std::size_t samples = SampleStream(model, workload.files).count();
    const std::size_t labels = readLabels(workload.files.labels).size();
    const std::vector<ValueId>& outputs = model[model.mainGraph()].outputs;
    const std::optional<Shape> scores = outputs.empty() ? std::nullopt : model[outputs[0]].type.shape;
    const std::optional<Dim> count = scores ? elementCount(*scores) : std::nullopt;
    const bool hasOneRow =
        count && (scores->empty() || *count == scores->back()) && (scores->size() != 1 || *count == 1);
    if (labels == 0 || labels % samples != 0 || (hasOneRow && labels != samples))
        fail("{}: it has {}, but the data has {}", printablePath(workload.files.labels), formatCount(labels, "label"),
             formatCount(samples, "sample"));
}

} // namespace

Result<void> addFeed(RunOptions& options, const Model& model, const LoadedFeed& feed) {
    for (const auto& [input, tensor] : feed.tensors) {
        options.feed[input] = tensor;
        options.feedFiles[input] = feed.files.inputs.at(input);
        options.dataSet.inputs.erase(input);
        if (feed.samples > 1)
            options.dataSet.inputs[input] = feed.files.inputs.at(input);
    }
    if (!feed.tensors.empty() || !feed.files.labels.empty())
        options.dataSet.labels = feed.files.labels;
    if (feed.files.labels.empty())
        return {};
    if (options.feed.empty())
        return error("{}: labels need data to go with, and none is given", printablePath(feed.files.labels));
    return capture([&] { expectLabelsToFit(model, options.workloadFor(model, {})); });
}

Result<LoadedFeed> matchFeed(const Model& model, const std::vector<fs::path>& paths, const std::stop_token& stop) {
    return capture([&] {
        const auto names = inputsByName(model);
        DataFiles files;
        for (const fs::path& path : paths) {
            if (const auto named = names.find(path.stem().string()); named != names.end()) {
                files.inputs[named->second] = path;
            } else if (!assignNamedArrays(model, files, path)) {
                const std::vector<ValueId> inputs = freeInputsOf(model, files, path);
                const auto fitting = std::ranges::find_if(inputs, [&](ValueId input) {
                    return capture([&] { SampleStream(model, {{{input, path}}}); }).has_value();
                });
                files.inputs[fitting == inputs.end() ? inputs.front() : *fitting] = path;
            }
        }
        return load(model, files, LargeBatches::Split, stop);
    });
}

Result<LoadedFeed> loadFeed(const Model& model, const std::vector<std::string>& arguments, const std::string& labels,
                            LargeBatches batches) {
    return capture([&] {
        const auto names = inputsByName(model);
        DataFiles files{.labels = labels};
        std::vector<fs::path> unnamed;
        for (const std::string_view argument : arguments) {
            const std::size_t equals = argument.find('=');
            const std::string_view name = argument.substr(0, equals);
            if (equals != std::string_view::npos && names.contains(name)) {
                if (!files.inputs.emplace(names.at(name), argument.substr(equals + 1)).second)
                    fail("--feed gives the input {} twice", inQuotes(name));
            } else if (std::error_code ignored; equals == std::string_view::npos || fs::exists(argument, ignored)) {
                unnamed.emplace_back(argument);
            } else {
                std::vector<std::string_view> candidates;
                std::ranges::transform(names, std::back_inserter(candidates),
                                       [](const auto& entry) { return entry.first; });
                fail("the model has no input {}.{}", inQuotes(name), suggestion(name, candidates));
            }
        }
        for (const fs::path& path : unnamed)
            if (!assignNamedArrays(model, files, path))
                files.inputs[freeInputsOf(model, files, path).front()] = path;
        return load(model, files, batches);
    });
}

} // namespace gs
