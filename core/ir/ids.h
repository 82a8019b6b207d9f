#pragma once

#include "core/base/id.h"

namespace gs {

struct Graph;
struct Node;
struct Value;

using GraphId = Id<Graph>;
using NodeId = Id<Node>;
using ValueId = Id<Value>;

} // namespace gs
