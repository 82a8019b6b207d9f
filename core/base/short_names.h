#pragma once

#include <string>
#include <unordered_map>

namespace gs {

/// ShortNames shortens the names of one model so that they can still be told apart. A name is a path of scopes, and
/// the parts that many names have go first.
class ShortNames {
public:
    void learn(std::string_view name);
    /// The result is safe to print, and has about `most` letters or fewer.
    std::string shorten(std::string_view name, std::size_t most) const;

private:
    std::unordered_map<std::string, std::size_t> _namesWithPart;
};

} // namespace gs
