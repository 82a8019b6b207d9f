#pragma once

#include <chrono>
#include <span>
#include <string>

namespace gs::cli {

/// The Console sends results to standard output, and errors, notices and progress to standard error.
class Console {
public:
    /// Lines that are comments begin with `#`, so that they can stand before a printed model.
    enum class Style : bool { Plain, Comments };
    enum class Show : bool { IfSlow, AtOnce };

    explicit Console(Style style = Style::Plain);
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console() { clearProgress(); }

    void line(std::string_view text);
    void lines(std::span<const std::string> texts);
    void verbatim(std::string_view text);
    void complain(std::string_view message);
    /// Progress shows only on a terminal.
    void progress(std::string_view text, Show when);

    /// The result tells whether all results could be written.
    bool flush();

private:
    void clearProgress();

    Style _style;
    bool _isTerminal;
    bool _showsProgress = false;
    std::chrono::steady_clock::time_point _lastProgress = std::chrono::steady_clock::now();
};

} // namespace gs::cli
