#pragma once

#include <graphdef.pb.h>

#include <string_view>

namespace gs::graphdef {

/// The content may be binary or text. This throws Failure.
proto::Graph decode(std::string_view content);

/// The result is null if the node has no attribute of that name.
const proto::Attribute* attributeOf(const proto::Node& node, std::string_view name);
/// The result names the node in a message, as in `the Conv2D node "stem"`.
std::string mention(const proto::Node& node);

} // namespace gs::graphdef
