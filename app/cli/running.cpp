#include "app/cli/running.h"

#include "core/base/words.h"
#include "core/data/real_values.h"
#include "core/formats/disk.h"
#include "core/formats/npy.h"
#include "core/verify/model_check.h"

namespace gs::cli {
namespace {

/// The results of a data set get one more leading axis, for the samples.
std::vector<Tensor> runEachSample(const Model& model, const Workload& workload) {
    SampleStream stream(model, workload.files, LargeBatches::KeepWhole);
    std::vector<Tensor> first;
    std::vector<std::string> elements;
    for (std::size_t index = 0; index < stream.count(); ++index) {
        workload.progress(index, stream.count());
        Feed feed = workload.feed;
        for (const auto& [input, array] : stream.next().arrays)
            feed[input] = convertFor(model[input], array).tensor;
        const std::vector<Tensor> results = orFail(runModel(model, feed));
        if (index == 0)
            first = results;
        elements.resize(results.size());
        for (std::size_t output = 0; output < results.size(); ++output) {
            if (results[output].type != first[output].type)
                fail("output {} is {} for sample {}, and {} for the first", output, toString(results[output].type),
                     index, toString(first[output].type));
            elements[output] += results[output].data.view();
        }
    }
    std::vector<Tensor> stacked;
    for (std::size_t output = 0; output < first.size(); ++output) {
        TensorType type = first[output].type;
        type.shape->insert(type.shape->begin(), static_cast<Dim>(stream.count()));
        stacked.push_back({type, Bytes::from(std::move(elements[output]))});
    }
    return stacked;
}

} // namespace

void runAndWriteResults(const Command& command, const Model& model, const RunOptions& options, Console& console) {
    const auto nameModel = [&](const Error& cause) {
        return Error{fmt::format("{}: cannot be run: {}", printablePath(*command.model), cause.message)};
    };
    console.progress("Running the model", Console::Show::AtOnce);
    const Workload workload = options.workloadFor(model, std::bind_front(&Console::sampleProgress, &console));
    const auto run = [&] {
        return workload.files.inputs.empty() ? orFail(runModel(model, workload.feed)) : runEachSample(model, workload);
    };
    const std::vector<Tensor> results = orFail(capture(run).map_error(nameModel));
    std::vector<Pieces> files;
    files.reserve(results.size());
    for (const Tensor& result : results)
        files.push_back(orFail(npy::write({result.type, result.data}).map_error(nameModel)));
    orFail(makeFolder(*command.resultFolder));

    const Graph& main = model[model.mainGraph()];
    for (const ValueId input : main.inputs)
        if (!workload.feed.contains(input))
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
