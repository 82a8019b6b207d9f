#pragma once

#include <chrono>
#include <string_view>

namespace gs::cli {

/// Results go to standard output; errors, notices and progress to standard error.
class Console {
public:
    /// With `commentsOnly`, lines begin with `#`, so that they can stand before a printed model.
    explicit Console(bool commentsOnly = false);
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console() { clearProgress(); }

    void line(std::string_view text);
    void verbatim(std::string_view text);
    void complain(std::string_view message);
    /// On a terminal alone, and only once the run has proved long. `isPhase` shows it at once.
    void progress(std::string_view text, bool isPhase = false);

    /// Whether all results could be written.
    bool flush();

private:
    void clearProgress();

    bool _commentsOnly;
    bool _isTerminal;
    bool _showsProgress = false;
    std::chrono::steady_clock::time_point _lastProgress = std::chrono::steady_clock::now();
};

} // namespace gs::cli
