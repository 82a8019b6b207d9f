#pragma once

#include <fmt/core.h>
#include <tl/expected.hpp>

#include <stdexcept>
#include <string>
#include <utility>

namespace gs {

/// Why something could not be done, in words for the user.
struct Error {
    std::string message;
};

template <class T>
using Result = tl::expected<T, Error>;

template <class... Args>
tl::unexpected<Error> error(fmt::format_string<Args...> format, Args&&... args) {
    return tl::unexpected(Error{fmt::format(format, std::forward<Args>(args)...)});
}

/// Unwinds a deep reader or writer. It never leaves a module: `capture` turns it into an Error.
class Failure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
    throw Failure(fmt::format(format, std::forward<Args>(args)...));
}

template <class Work>
auto capture(Work&& work) -> Result<decltype(work())> {
    try {
        if constexpr (std::is_void_v<decltype(work())>) {
            work();
            return {};
        } else {
            return work();
        }
    } catch (const Failure& failure) {
        return tl::unexpected(Error{failure.what()});
    }
}

template <class T>
T orFail(Result<T> result) {
    if (!result)
        throw Failure(result.error().message);
    if constexpr (!std::is_void_v<T>)
        return std::move(*result);
}

} // namespace gs

/// Returns the error of an `expected`, if it holds one.
#define GS_CHECK(expression)                                                                                           \
    if (auto checked = (expression); !checked)                                                                         \
    return tl::unexpected(std::move(checked.error()))

/// Declares `name` as the value of an `expected`, or returns its error.
#define GS_TRY(name, expression)                                                                                       \
    auto name##OrError = (expression);                                                                                 \
    if (!name##OrError)                                                                                                \
        return tl::unexpected(std::move(name##OrError.error()));                                                       \
    auto& name = *name##OrError
