#include "core/base/words.h"
#include "core/formats/disk.h"
#include "core/formats/onnx/messages.h"

#include <algorithm>
#include <charconv>

namespace gs::onnx {
namespace {

class ExternalData {
public:
    explicit ExternalData(const std::filesystem::path& modelPath) : _modelPath(modelPath) {}

    void visit(google::protobuf::Message& message) {
        if (auto* tensor = google::protobuf::DynamicCastToGenerated<proto::TensorProto>(&message)) {
            if (tensor->data_location() != proto::TensorProto::EXTERNAL)
                return;
            if (const Result<void> fetched = capture([&] { fetch(*tensor); }); !fetched)
                fail("the data of tensor {} is in another file: {}", inQuotes(tensor->name()), fetched.error().message);
            return;
        }
        const google::protobuf::Reflection& reflection = *message.GetReflection();
        std::vector<const google::protobuf::FieldDescriptor*> fields;
        reflection.ListFields(message, &fields);
        for (const google::protobuf::FieldDescriptor* field : fields) {
            if (!field->message_type())
                continue;
            if (!field->is_repeated())
                visit(*reflection.MutableMessage(&message, field));
            for (int index = 0; field->is_repeated() && index < reflection.FieldSize(message, field); ++index)
                visit(*reflection.MutableRepeatedMessage(&message, field, index));
        }
    }

private:
    static std::optional<std::string> entryOf(const proto::TensorProto& tensor, std::string_view key) {
        const auto entry = std::ranges::find(tensor.external_data(), key, &proto::StringStringEntryProto::key);
        return entry == tensor.external_data().end() ? std::nullopt : std::optional(entry->value());
    }

    static std::optional<std::uint64_t> numberOf(const proto::TensorProto& tensor, std::string_view key) {
        const std::optional<std::string> text = entryOf(tensor, key);
        if (!text)
            return std::nullopt;
        std::uint64_t number = 0;
        const auto [end, failure] = std::from_chars(text->data(), text->data() + text->size(), number);
        if (failure != std::errc() || end != text->data() + text->size())
            fail("its {} {} is no number", key, inQuotes(*text));
        return number;
    }

    /// The location is text from the file, so it is followed to its end before anything is opened.
    std::filesystem::path pathOf(const std::string& location) const {
        const std::filesystem::path relative(location);
        std::error_code failure;
        const std::filesystem::path folder =
            std::filesystem::canonical(std::filesystem::absolute(_modelPath, failure).parent_path(), failure);
        const auto isInside = [&](const std::filesystem::path& path) {
            return std::ranges::mismatch(folder, path).in1 == folder.end();
        };
        if (failure || location.empty() || location.find('\0') != std::string::npos || relative.is_absolute() ||
            !isInside((folder / relative).lexically_normal()))
            fail("its location {} is not inside the model's folder", inQuotes(location));
        std::filesystem::path path = std::filesystem::canonical(folder / relative, failure);
        if (failure)
            fail("{} is missing. Put it beside the model", inQuotes(location));
        if (!isInside(path))
            fail("its location {} is a link that leads out of the model's folder", inQuotes(location));
        if (!std::filesystem::is_regular_file(path, failure))
            fail("its location {} is no ordinary file", inQuotes(location));
        return path;
    }

    const Bytes& fileAt(const std::filesystem::path& path) {
        if (!_files.contains(path)) {
            _files[path] = orFail(readFile(path));
            _room += _files[path].size();
        }
        return _files[path];
    }

    void fetch(proto::TensorProto& tensor) {
        const std::string location = entryOf(tensor, "location").value_or("");
        const Bytes& file = fileAt(pathOf(location));
        const std::uint64_t offset = numberOf(tensor, "offset").value_or(0);
        const std::uint64_t length =
            numberOf(tensor, "length").value_or(file.size() - std::min<std::uint64_t>(offset, file.size()));
        if (!file.holds(offset, length))
            fail("{} ends at byte {}, before the data does. It may be an incomplete download.", inQuotes(location),
                 file.size());
        if (length > _room)
            fail("tensors share their data so often that they are past the limit of {} MiB more than their files",
                 limits::filledBytes / limits::mebibyte);
        _room -= length;
        tensor.set_raw_data(std::string(file.slice(offset, length).view()));
        tensor.clear_external_data();
        tensor.clear_data_location();
    }

    const std::filesystem::path& _modelPath;
    std::map<std::filesystem::path, Bytes> _files;
    std::size_t _room = limits::filledBytes;
};

} // namespace

void fetchExternalData(proto::ModelProto& model, const std::filesystem::path& modelPath) {
    ExternalData(modelPath).visit(model);
}

} // namespace gs::onnx
