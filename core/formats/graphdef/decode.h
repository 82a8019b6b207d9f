#pragma once

#include <graphdef.pb.h>

#include <string_view>

namespace gs::graphdef {

/// Binary or text. Throws Failure.
proto::Graph decode(std::string_view content);

/// Null if the node has none of that name.
const proto::Attribute* attributeOf(const proto::Node& node, std::string_view name);
/// `the Conv2D node "stem"`, for messages.
std::string mention(const proto::Node& node);

} // namespace gs::graphdef
