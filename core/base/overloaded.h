#pragma once

namespace gs {

/// Overloaded makes one visitor for a variant out of a lambda for each case.
template <class... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};

template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

} // namespace gs
