#include "core/debugger/feeding.h"

#include "core/base/words.h"
#include "core/formats/files.h"
#include "core/formats/npy.h"

#include <algorithm>

namespace gs {
namespace {

/// An input goes by its tensor's name, and by its names in signatures.
std::map<std::string_view, ValueId> inputsByName(const Model& model, GraphId main) {
    std::map<std::string_view, ValueId> inputs;
    for (const ValueId input : model[main].inputs)
        inputs.emplace(model[input].name, input);
    for (const Signature& signature : model.manifest().signatures)
        for (const Signature::Port& port : signature.inputs)
            if (signature.graph == main)
                inputs.emplace(port.name, port.value);
    return inputs;
}

Result<Tensor> loadInput(const Value& input, const std::filesystem::path& path) {
    GS_TRY(content, readFile(path));
    const Result<Tensor> tensor = npy::read(content).and_then([&](const npy::Array& array) {
        Tensor loaded{array.type, array.data};
        return checkFeed(input, loaded).map([&] { return loaded; });
    });
    return tensor ? tensor : error("{}: {}", printablePath(path), tensor.error().message);
}

/// The error is that of the first free input, if the file fits none.
Result<void> feedFirstThatFits(LoadedFeed& loaded, const Model& model, const std::vector<ValueId>& inputs,
                               const std::filesystem::path& path) {
    std::optional<Error> firstMisfit;
    for (const ValueId input : inputs) {
        if (loaded.tensors.contains(input))
            continue;
        Result<Tensor> tensor = loadInput(model[input], path);
        if (tensor) {
            loaded.tensors[input] = std::move(*tensor);
            loaded.files[input] = path;
            return {};
        }
        firstMisfit = firstMisfit.value_or(tensor.error());
    }
    return firstMisfit ? tl::unexpected(*firstMisfit) : error("{}: no input is left for it", printablePath(path));
}

} // namespace

void addFeed(Plan& plan, const LoadedFeed& feed) {
    for (const auto& [input, tensor] : feed.tensors) {
        plan.options.feed[input] = tensor;
        plan.feedFiles[input] = std::filesystem::absolute(feed.files.at(input));
    }
}

Result<LoadedFeed> matchFeed(const Model& model, const std::vector<std::filesystem::path>& files) {
    const GraphId main = model.mainGraph();
    const auto names = inputsByName(model, main);
    LoadedFeed loaded;
    for (const std::filesystem::path& path : files) {
        const auto named = names.find(path.stem().string());
        GS_CHECK(feedFirstThatFits(loaded, model,
                                   named == names.end() ? model[main].inputs : std::vector{named->second}, path));
    }
    return loaded;
}

Result<LoadedFeed> loadFeed(const Model& model, const std::vector<std::string>& arguments) {
    const GraphId main = model.mainGraph();
    const auto names = inputsByName(model, main);
    std::map<ValueId, std::filesystem::path> files;
    std::vector<std::filesystem::path> unnamed;
    for (const std::string_view argument : arguments) {
        const std::size_t equals = argument.find('=');
        const auto named = names.find(argument.substr(0, equals));
        if (equals != std::string_view::npos && named != names.end()) {
            if (!files.emplace(named->second, argument.substr(equals + 1)).second)
                return error("--feed gives the input {} twice", inQuotes(named->first));
        } else if (std::error_code ignored;
                   equals == std::string_view::npos || std::filesystem::exists(argument, ignored)) {
            unnamed.emplace_back(argument);
        } else {
            std::vector<std::string_view> candidates;
            candidates.reserve(names.size());
            for (const auto& entry : names)
                candidates.push_back(entry.first);
            const std::string_view name = argument.substr(0, equals);
            return error("the model has no input {}.{}", inQuotes(name), suggestion(name, candidates));
        }
    }
    for (const std::filesystem::path& path : unnamed) {
        const auto next =
            std::ranges::find_if(model[main].inputs, [&](ValueId input) { return !files.contains(input); });
        if (next == model[main].inputs.end())
            return error("{}: no input is left for it; the model has {}", printablePath(path),
                         formatCount(model[main].inputs.size(), "input"));
        files[*next] = path;
    }
    Feed feed;
    for (const auto& [input, path] : files) {
        GS_TRY(tensor, loadInput(model[input], path));
        feed[input] = std::move(tensor);
    }
    return LoadedFeed{std::move(feed), std::move(files)};
}

} // namespace gs
