#include "core/data/sample_stream.h"

#include "core/base/words.h"
#include "core/data/real_values.h"
#include "core/formats/disk.h"
#include "core/ir/elements.h"
#include "core/ops/permutation.h"

#include <algorithm>
#include <cmath>

namespace gs {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostRowsOfOneBatch = 256;

/// In this order 2.npy comes before 10.npy, as it does in the labels.
bool comesEarlier(const fs::path& one, const fs::path& other) {
    const auto padNumbers = [](const fs::path& path) {
        constexpr std::size_t width = 20;
        std::string padded;
        std::string digits;
        for (const char letter : path.filename().string() + '/') {
            if (letter >= '0' && letter <= '9') {
                digits += letter;
                continue;
            }
            if (!digits.empty())
                padded += fmt::format("{:0>{}}", std::exchange(digits, {}), width);
            padded += letter;
        }
        return std::pair(padded, path);
    };
    return padNumbers(one) < padNumbers(other);
}

/// The labels may lie beside the samples.
std::vector<fs::path> filesAt(const fs::path& path, const fs::path& labels = {}) {
    std::error_code problem;
    if (!fs::is_directory(path, problem))
        return {path};
    std::vector<fs::path> files;
    for (fs::directory_iterator entry(path, problem); !problem && entry != fs::directory_iterator();
         entry.increment(problem)) {
        const fs::path& file = entry->path();
        std::error_code ignored;
        const bool isArray = hasSuffix(file, ".npy") || hasSuffix(file, ".npz");
        if (isArray && !file.filename().string().starts_with('.') && !fs::equivalent(file, labels, ignored))
            files.push_back(file);
    }
    if (problem || files.empty())
        fail("{}: {}", printablePath(path), problem ? problem.message() : "the folder has no .npy or .npz files");
    std::ranges::sort(files, comesEarlier);
    return files;
}

std::optional<std::string> findArrayIn(const Model& model, ValueId input, const fs::path& npz) {
    const std::vector<std::string> arrays = arraysIn(npz);
    const std::map<std::string_view, ValueId> inputs = inputsByName(model);
    for (const std::string& name : arrays)
        if (inputs.contains(name) && inputs.at(name) == input)
            return name;
    const std::vector<ValueId>& ports = model[model.mainGraph()].inputs;
    const std::string byPosition = fmt::format("arr_{}", std::ranges::find(ports, input) - ports.begin());
    if (std::ranges::count(arrays, byPosition) > 0)
        return byPosition;

    std::vector<std::string> fitting;
    for (const std::string& name : arrays) {
        const auto fits = [&] {
            return !readingsOf(*ArrayReader(npz, name).type().shape, model[input].type.shape).empty();
        };
        // An archive may also hold texts, which are no arrays of numbers.
        if (!inputs.contains(name) &&
            (arrays.size() == 1 ? ports.size() == 1 || fits() : capture(fits).value_or(false)))
            fitting.push_back(name);
    }
    if (fitting.size() > 1)
        fail("{}: its arrays {} and {} both fit the input {}. Name one after the input", printablePath(npz),
             inQuotes(fitting[0]), inQuotes(fitting[1]), inQuotes(model[input].name));
    return fitting.empty() ? std::nullopt : std::optional(fitting[0]);
}

/// The result is empty unless the data would fit with its channels at the other end.
std::string adviceOnChannels(const Shape& data, const std::optional<Shape>& input) {
    if (!input || input->size() < 3)
        return {};
    const Permutation last = channelsLastOfRank(input->size());
    if (!readingsOf(data, permuted(*input, last)).empty())
        return ". The data has its channels last, and the model has them first. Transpose the data, or put the model's "
               "channels last";
    if (!readingsOf(data, permuted(*input, inverseOf(last))).empty())
        return ". The data has its channels first, and the model has them last. Transpose the data";
    return {};
}

std::string describe(const Reading& reading) {
    return fmt::format("{} of {}", formatCount(reading.samples, "sample"), toString(reading.shape));
}

} // namespace

std::map<std::string_view, ValueId> inputsByName(const Model& model) {
    std::map<std::string_view, ValueId> inputs;
    for (const ValueId input : model[model.mainGraph()].inputs)
        inputs.emplace(model[input].name, input);
    for (const Signature& signature : model.manifest().signatures)
        for (const Signature::Port& port : signature.inputs)
            if (signature.graph == model.mainGraph())
                inputs.emplace(port.name, port.value);
    return inputs;
}

bool holdsNamedArrays(const fs::path& path) {
    return std::ranges::any_of(filesAt(path), [](const fs::path& file) { return hasSuffix(file, ".npz"); });
}

std::optional<std::string> findArrayFor(const Model& model, ValueId input, const fs::path& path) {
    const std::vector<fs::path> files = filesAt(path);
    return findArrayIn(model, input,
                       *std::ranges::find_if(files, [](const fs::path& file) { return hasSuffix(file, ".npz"); }));
}

SampleStream::SampleStream(const Model& model, const DataFiles& files, LargeBatches batches)
    : _model(model), _batches(batches) {
    for (const auto& [input, path] : files.inputs) {
        Source& source = _sources[input];
        source.files = filesAt(path, files.labels);
        while (source.nextFile < source.files.size()) {
            openNextFile(input, source);
            source.samples += source.left.samples;
        }
        // A single file stays open, since it may be a pipe.
        if (source.files.size() > 1) {
            source.nextFile = 0;
            source.left.samples = 0;
        }
        if (source.samples > 1 && _count > 1 && source.samples != _count)
            fail("{}: it has {} for the input {}, and another input has {}", printablePath(path),
                 formatCount(source.samples, "sample"), inQuotes(model[input].name), _count);
        _count = std::max(_count, source.samples);
    }
}

void SampleStream::openNextFile(ValueId input, Source& source) {
    const fs::path& file = source.files.at(source.nextFile++);
    const Value& port = _model[input];
    const std::optional<std::string> entry = hasSuffix(file, ".npz") ? findArrayIn(_model, input, file) : "";
    if (!entry)
        fail("{}: it has no array for the input {}, which is {}", printablePath(file), inQuotes(port.name),
             toString(port.type));
    const ArrayReader& reader = source.reader.emplace(file, *entry);

    std::vector<Reading> readings = readingsOf(*reader.type().shape, port.type.shape);
    if (readings.empty())
        fail("{}: it holds {}, but the input {} is {}{}", reader.name(), toString(reader.type()), inQuotes(port.name),
             toString(port.type), adviceOnChannels(*reader.type().shape, port.type.shape));
    if (_batches == LargeBatches::Split && readings.size() > 1 && readings[0].samples == 1 &&
        readings[1].samples > mostRowsOfOneBatch)
        std::swap(readings[0], readings[1]);
    source.left = readings[0];
    if (source.left.samples == 0)
        fail("{}: it holds no samples", reader.name());
    if (readings.size() > 1 && source.nextFile == 1 && _given == 0)
        _notices.push_back(fmt::format(
            "{} is read as {}. It could also be {}: to have that, save it with the shape [{},{}.", reader.name(),
            describe(readings[0]), describe(readings[1]), readings[1].samples, toString(readings[1].shape).substr(1)));
}

SampleStream::Sample SampleStream::next() {
    Sample sample{.origin = fmt::format("sample {}", _given++)};
    for (auto& [input, source] : _sources) {
        if (source.samples > 1 || _given == 1) {
            if (source.left.samples == 0)
                openNextFile(input, source);
            --source.left.samples;
            const npy::Array array = source.reader->next(source.left.shape);
            source.last = {array.type, array.data};
        }
        sample.arrays[input] = source.last;
        if (source.files.size() > 1)
            sample.origin =
                fmt::format("sample {} ({})", _given - 1, printablePath(source.files[source.nextFile - 1].filename()));
    }
    return sample;
}

std::vector<std::int32_t> readLabels(const fs::path& file) {
    ArrayReader reader(file, "");
    const Shape shape = *reader.type().shape;
    if (shape.size() > 2 || !holdsNumbers(reader.type().element))
        fail("{}: it holds {}, but labels are one number or one row for each sample", reader.name(),
             toString(reader.type()));
    const bool hasRows = shape.size() == 2 && shape[0] > 1 && shape[1] > 1;
    const Dim count = hasRows ? shape[0] : *elementCount(shape);
    const npy::Array whole = reader.next(shape);
    const Tensor numbers = asFloats({whole.type, whole.data});

    std::vector<std::int32_t> labels;
    for (Dim index = 0; index < count; ++index) {
        const auto row = numbers.as<float>().subspan(hasRows ? index * shape[1] : index, hasRows ? shape[1] : 1);
        const float label = hasRows ? static_cast<float>(std::ranges::max_element(row) - row.begin()) : row[0];
        if (!(label >= 0 && label < 0x1p24F && label == std::round(label)))
            fail("{}: label {} is {}, but a class is a whole number from 0", reader.name(), index, label);
        labels.push_back(static_cast<std::int32_t>(label));
    }
    return labels;
}

} // namespace gs
