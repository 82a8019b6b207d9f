#pragma once

#include <vector>

namespace gs::language {

/// Choices let a piece of work be run again and again, until it has gone each way at each of its forks.
class Choices {
public:
    /// The result is the way to go in this run, from 0.
    std::size_t choose(std::size_t ways) {
        if (_next == _forks.size())
            _forks.push_back({0, ways});
        return _forks[_next++].taken;
    }

    /// This prepares the next run. It is false once there is none.
    bool advance() {
        _forks.resize(_next);
        _next = 0;
        while (!_forks.empty() && ++_forks.back().taken == _forks.back().ways)
            _forks.pop_back();
        return !_forks.empty();
    }

private:
    struct Fork {
        std::size_t taken = 0;
        std::size_t ways = 1;
    };

    std::vector<Fork> _forks;
    std::size_t _next = 0;
};

} // namespace gs::language
