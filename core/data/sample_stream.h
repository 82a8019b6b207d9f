#pragma once

#include "core/data/array_reader.h"
#include "core/data/readings.h"
#include "core/interpreter/tensor.h"
#include "core/ir/model.h"

#include <map>

namespace gs {

/// DataFiles say where the user's samples are. Each path is a .npy file, a .npz file, or a folder of either.
struct DataFiles {
    std::map<ValueId, std::string> inputs;
    /// This is empty if there are no labels.
    std::string labels;

    bool operator==(const DataFiles&) const = default;
};

/// This gives each input of the main graph under its own name, and under its names in signatures.
std::map<std::string_view, ValueId> inputsByName(const Model& model);

/// This tells whether the path is a .npz file, or a folder of those. Such data may have an array for each input.
bool holdsNamedArrays(const std::filesystem::path& path);
/// The result is empty if no array of the first such file is meant for the input.
std::optional<std::string> findArrayFor(const Model& model, ValueId input, const std::filesystem::path& path);

/// An array of thousands of rows for an open batch is a data set, unless the model is to be run on just that.
enum class LargeBatches : bool { Split, KeepWhole };

/// A SampleStream reads the samples of a data set one after another. Failures name the file.
class SampleStream {
public:
    struct Sample {
        /// The arrays have the shapes of the inputs, and the element types of the files.
        std::map<ValueId, Tensor> arrays;
        /// This says where the sample is from, and is safe to print.
        std::string origin;
    };

    SampleStream(const Model& model, const DataFiles& files, LargeBatches batches = LargeBatches::Split);

    std::size_t count() const { return _count; }
    /// Each notice says how an array was read that could be read otherwise.
    const std::vector<std::string>& notices() const { return _notices; }
    /// An input that has only one sample gets that each time.
    Sample next();

private:
    struct Source {
        std::vector<std::filesystem::path> files;
        std::size_t samples = 0;
        std::size_t nextFile = 0;
        std::optional<ArrayReader> reader;
        Reading left{0};
        Tensor last;
    };

    void openNextFile(ValueId input, Source& source);

    const Model& _model;
    LargeBatches _batches;
    std::map<ValueId, Source> _sources;
    std::vector<std::string> _notices;
    std::size_t _count = 1;
    std::size_t _given = 0;
};

/// The file has each sample's class as a number, or as a row with a one in its place.
std::vector<std::int32_t> readLabels(const std::filesystem::path& file);

} // namespace gs
