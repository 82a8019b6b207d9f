#pragma once

#include "core/base/result.h"
#include "core/formats/as_read.h"

#include <onnx/onnx_pb.h>

#include <filesystem>

// Each message of a file is kept as a rest: what is left of it once the model has taken its part. The writer fills that
// in again, and so loses nothing, not even fields that are newer than the library.
namespace gs::onnx {

namespace proto = ::onnx;

/// These are the keys under which rests are kept.
namespace rest {
constexpr std::string_view message = "message";
// A value may be declared in any of three lists, and be defined in one of three ways.
constexpr std::string_view input = "input";
constexpr std::string_view output = "output";
constexpr std::string_view info = "info";
constexpr std::string_view tensor = "tensor";
constexpr std::string_view sparseTensor = "sparse_tensor";
constexpr std::string_view constantNode = "constant_node";
/// The declarations stay as they were for as long as the value has this type.
constexpr std::string_view type = "type";
/// A constant that is an input's default has this place among the inputs.
constexpr std::string_view position = "position";
/// This marks a result that has no name in the file, since nothing reads it.
constexpr std::string_view isOmitted = "is_omitted";
/// A graph that is made of a function has this until it is changed.
constexpr std::string_view fingerprint = "fingerprint";
/// This marks a file in which nodes have the same name.
constexpr std::string_view repeatsNames = "repeats_names";
} // namespace rest

/// A message that holds nothing is not kept, unless its being there matters.
enum class IfEmpty : bool { Drop, Keep };
void keep(Record& details, std::string_view key, const google::protobuf::Message& message,
          IfEmpty ifEmpty = IfEmpty::Drop);

/// The result is an empty message if none was kept.
template <class Message>
Message restOf(const Record& details, std::string_view key) {
    Message message;
    if (const Bytes* kept = asRead::get<Bytes>(details, key);
        kept && !message.ParseFromArray(kept->data(), static_cast<int>(kept->size())))
        fail("what was kept of the ONNX file is damaged");
    return message;
}

inline bool hasRest(const Record& details, std::string_view key) {
    return asRead::get<Bytes>(details, key) != nullptr;
}

/// These are the contents of a field that the library does not know yet.
std::vector<std::string_view> newerFieldsOf(const google::protobuf::Message& message, int number);

/// The default domain has two spellings, and is "onnx" here.
std::string domainNamed(const std::string& domain);

std::string mention(const proto::NodeProto& node);

// This is defined in decode.cpp.
proto::ModelProto decode(std::string_view content);

// This is defined in external_data.cpp.
/// Each tensor that has its data in another file gets it as its own.
void fetchExternalData(proto::ModelProto& model, const std::filesystem::path& modelPath);

} // namespace gs::onnx
