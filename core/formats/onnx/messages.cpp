#include "core/formats/onnx/messages.h"

#include "core/base/words.h"

#include <google/protobuf/unknown_field_set.h>

namespace gs::onnx {

void keep(Record& details, std::string_view key, const google::protobuf::Message& message, IfEmpty ifEmpty) {
    if (ifEmpty == IfEmpty::Keep || message.ByteSizeLong() > 0)
        asRead::set(details, key, Bytes::from(message.SerializeAsString()));
}

std::vector<std::string_view> newerFieldsOf(const google::protobuf::Message& message, int number) {
    using google::protobuf::UnknownField;
    const google::protobuf::UnknownFieldSet& fields = message.GetReflection()->GetUnknownFields(message);
    std::vector<std::string_view> contents;
    for (int index = 0; index < fields.field_count(); ++index)
        if (const UnknownField& field = fields.field(index);
            field.number() == number && field.type() == UnknownField::TYPE_LENGTH_DELIMITED)
            contents.emplace_back(field.length_delimited());
    return contents;
}

std::string domainNamed(const std::string& domain) {
    return domain.empty() || domain == "ai.onnx" ? "onnx" : domain;
}

std::string mention(const proto::NodeProto& node) {
    const bool goesByResult = node.name().empty() && node.output_size() > 0;
    return fmt::format("the {} node {}", shortenText(node.op_type(), 40),
                       inQuotes(goesByResult ? node.output(0) : node.name()));
}

} // namespace gs::onnx
