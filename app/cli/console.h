#pragma once

#include <chrono>
#include <filesystem>
#include <span>
#include <string>

namespace gs::cli {

/// The Console sends results to standard output, and errors, notices and progress to standard error.
class Console {
public:
    enum class Style : std::uint8_t {
        Plain,
        /// Lines begin with `#`, so that they can stand before a printed model.
        Comments,
        /// Lines go to standard error, since standard output has a report.
        Aside,
    };
    enum class Show : bool { IfSlow, AtOnce };

    explicit Console(Style style = Style::Plain);
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console() { clearProgress(); }

    void line(std::string_view text);
    void lines(std::span<const std::string> texts);
    void verbatim(std::string_view text);
    /// The file "-" is standard output. This throws a Failure if the report cannot be written.
    void report(const std::filesystem::path& file, std::string json);
    void complain(std::string_view message);
    /// Progress shows only on a terminal.
    void progress(std::string_view text, Show when);
    void sampleProgress(std::size_t done, std::size_t all);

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
