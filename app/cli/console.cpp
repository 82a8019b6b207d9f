#include "app/cli/console.h"

#include "core/formats/disk.h"

#include <unistd.h>

#include <iostream>
#include <utility>

namespace gs::cli {

Console::Console(Style style) : _style(style), _isTerminal(isatty(STDERR_FILENO) != 0) {}

void Console::line(std::string_view text) {
    if (_showsProgress && (_style == Style::Aside || isatty(STDOUT_FILENO) != 0))
        clearProgress();
    (_style == Style::Aside ? std::cerr : std::cout) << (_style == Style::Comments ? "# " : "") << text << '\n';
}

void Console::lines(std::span<const std::string> texts) {
    for (const std::string& text : texts)
        line(text);
}

void Console::verbatim(std::string_view text) {
    clearProgress();
    std::cout << text;
}

void Console::report(const std::filesystem::path& file, std::string json) {
    if (file == "-")
        return verbatim(json);
    flush();
    orFail(saveAtomically(file, {Bytes::from(std::move(json))}));
}

void Console::complain(std::string_view message) {
    flush();
    std::cerr << "graphstep: " << message << '\n';
}

void Console::progress(std::string_view text, Show when) {
    constexpr std::chrono::milliseconds interval(100);
    const auto now = std::chrono::steady_clock::now();
    if (!_isTerminal || (when == Show::IfSlow && now - _lastProgress < interval))
        return;
    _lastProgress = now;
    flush();
    std::cerr << text;
    _showsProgress = true;
}

void Console::sampleProgress(std::size_t done, std::size_t all) {
    progress(fmt::format("Sample {} of {}", done + 1, all), Show::IfSlow);
}

void Console::clearProgress() {
    if (std::exchange(_showsProgress, false))
        std::cerr << "\r\x1b[K";
}

bool Console::flush() {
    clearProgress();
    return static_cast<bool>(std::cout.flush());
}

} // namespace gs::cli
