#include "app/cli/running.h"

#include "core/base/words.h"
#include "core/formats/disk.h"
#include "core/formats/npy.h"
#include "core/verify/model_check.h"

namespace gs::cli {

void runAndWriteResults(const Command& command, const Model& model, const Feed& feed, Console& console) {
    const auto nameModel = [&](const Error& cause) {
        return Error{fmt::format("{}: cannot be run: {}", printablePath(*command.model), cause.message)};
    };
    console.progress("Running the model", Console::Show::AtOnce);
    const std::vector<Tensor> results = orFail(runModel(model, matchFeedToInputs(model, feed)).map_error(nameModel));
    std::vector<Pieces> files;
    files.reserve(results.size());
    for (const Tensor& result : results)
        files.push_back(orFail(npy::write({result.type, result.data}).map_error(nameModel)));
    orFail(makeFolder(*command.resultFolder));

    const Graph& main = model[model.mainGraph()];
    for (const ValueId input : main.inputs)
        if (!feed.contains(input))
            console.line(
                fmt::format("Input {} has no --feed, so it holds seeded random numbers.", inQuotes(model[input].name)));
    for (std::size_t index = 0; index < results.size(); ++index) {
        const std::filesystem::path path = *command.resultFolder / fmt::format("output_{}.npy", index);
        orFail(saveAtomically(path, files[index]));
        console.line(fmt::format("Wrote {}: {}, {}", printablePath(path), inQuotes(model[main.outputs[index]].name),
                                 toString(results[index].type)));
    }
}

} // namespace gs::cli
