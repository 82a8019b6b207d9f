#pragma once

#include <fmt/format.h>
#include <tl/expected.hpp>

#include <optional>
#include <stdexcept>
#include <string>

// Work that its input can defeat gives a Result. A bug in Graphstep is a Defect, and is never taken for bad input.
namespace gs {

/// Code that treats some errors differently from others goes by this kind, and never by the message.
enum class ErrorKind : std::uint8_t {
    BadInput,
    /// The input may be right, but Graphstep has no kernel for it, or it is over a budget.
    Unsupported,
    /// The answer depends on a shape or a value that is known only when the model runs.
    NotKnownYet,
    /// An edit would leave the model as it is.
    NothingToChange,
};

/// Lines and columns count from 1.
struct TextPosition {
    std::size_t line = 0;
    std::size_t column = 0;
};

/// An Error says why something could not be done, in words for the user.
struct Error {
    std::string message;
    ErrorKind kind = ErrorKind::BadInput;
    /// An error in a text has this position, and its message begins with it, as in "3:14: ".
    std::optional<TextPosition> position;
};

template <class T>
using Result = tl::expected<T, Error>;

template <class... Args>
tl::unexpected<Error> error(fmt::format_string<Args...> format, Args&&... args) {
    return tl::unexpected(Error{fmt::format(format, std::forward<Args>(args)...)});
}

/// A Failure carries an Error up through a deep reader, inference or kernel, until `capture` makes a Result of it.
class Failure : public std::exception {
public:
    explicit Failure(Error cause) : _cause(std::move(cause)) {}

    const Error& cause() const { return _cause; }
    const char* what() const noexcept override { return _cause.message.c_str(); }

private:
    Error _cause;
};

template <class... Args>
[[noreturn]] void failAs(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
    throw Failure({fmt::format(format, std::forward<Args>(args)...), kind});
}

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
    failAs(ErrorKind::BadInput, format, std::forward<Args>(args)...);
}

template <class... Args>
[[noreturn]] void failUnsupported(fmt::format_string<Args...> format, Args&&... args) {
    failAs(ErrorKind::Unsupported, format, std::forward<Args>(args)...);
}

inline Error errorAt(TextPosition position, std::string_view message) {
    return {fmt::format("{}:{}: {}", position.line, position.column, message), ErrorKind::BadInput, position};
}

template <class T>
T orFail(Result<T> result) {
    if (!result)
        throw Failure(std::move(result.error()));
    if constexpr (!std::is_void_v<T>)
        return std::move(*result);
}

/// This runs the work, and gives its value or the Error that it failed with.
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
        return tl::unexpected(failure.cause());
    }
}

/// A Defect is a bug in Graphstep or in one of its rules. `capture` lets it pass.
class Defect : public std::logic_error {
public:
    using std::logic_error::logic_error;
};

template <class... Args>
[[noreturn]] void raiseDefect(fmt::format_string<Args...> format, Args&&... args) {
    throw Defect(fmt::format(format, std::forward<Args>(args)...));
}

/// This is `capture` for the top of a thread, where a bug or a lack of memory must also become a message.
template <class Work>
auto captureAnything(Work&& work) -> Result<decltype(work())> {
    try {
        return capture(std::forward<Work>(work));
    } catch (const std::bad_alloc&) {
        return tl::unexpected(Error{"there is not enough memory for it", ErrorKind::Unsupported});
    } catch (const std::exception& bug) {
        return tl::unexpected(Error{fmt::format("Graphstep has a bug: {}", bug.what()), ErrorKind::Unsupported});
    }
}

} // namespace gs

/// GS_CHECK returns the error of an `expected`, if it holds one.
#define GS_CHECK(expression)                                                                                           \
    if (auto checked = (expression); !checked)                                                                         \
    return tl::unexpected(std::move(checked.error()))

/// GS_TRY declares `name` as the value of an `expected`, or returns its error.
#define GS_TRY(name, expression)                                                                                       \
    auto name##OrError = (expression);                                                                                 \
    if (!name##OrError)                                                                                                \
        return tl::unexpected(std::move(name##OrError.error()));                                                       \
    auto& name = *name##OrError
