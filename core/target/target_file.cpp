#include "core/target/target_file.h"

#include "core/base/words.h"
#include "core/formats/disk.h"
#include "core/target/target_parser.h"

#include <fmt/ranges.h>

#include <algorithm>

// The build makes these of the files in resources/targets.
namespace gs::compiled {
extern const unsigned char* const tfliteTarget;
extern const unsigned char* const tfliteMicroTarget;
extern const unsigned char* const ethosU55Target;
} // namespace gs::compiled

namespace gs {
namespace {

namespace fs = std::filesystem;
using Texts = std::map<std::string, std::string>;

std::optional<std::size_t> positionOfBuiltIn(std::string_view word) {
    for (std::size_t position = 0; position < builtInTargetNames.size(); ++position)
        if (equalIgnoringCase(word, builtInTargetNames[position]))
            return position;
    return std::nullopt;
}

/// A target may extend only one that stands before it here.
std::vector<Target> readBuiltIns() {
    std::vector<Target> targets;
    const auto findBase = [&](const std::string& name) { return targets.at(positionOfBuiltIn(name).value()); };
    for (const unsigned char* text : {compiled::tfliteTarget, compiled::tfliteMicroTarget, compiled::ethosU55Target}) {
        Target target = parseTarget(reinterpret_cast<const char*>(text), findBase);
        target.origin = target.name;
        targets.push_back(std::move(target));
    }
    return targets;
}

const Target& builtInTarget(std::size_t position) {
    static const std::vector<Target> targets = readBuiltIns();
    return targets.at(position);
}

/// Without `kept`, the files come from the disk. `heirs` are those that extend this one.
Target readTarget(const std::string& word, const fs::path& folder, const Texts* kept, std::set<fs::path> heirs) {
    constexpr std::size_t mostHeirs = 16;
    if (const std::optional<std::size_t> position = positionOfBuiltIn(word))
        return builtInTarget(*position);
    if (!hasSuffix(word, targetSuffix))
        fail("there is no target {}.{} Give {}, or a {} file", inQuotes(word), suggestion(word, builtInTargetNames),
             fmt::join(builtInTargetNames, ", "), targetSuffix);
    const fs::path path = folder / word;
    const fs::path whole = fs::absolute(path).lexically_normal();
    if (heirs.contains(whole) || heirs.size() == mostHeirs)
        fail("targets extend each other in a circle, or more than {} deep", mostHeirs);
    if (kept && !kept->contains(whole))
        fail("{}: it was not kept", printablePath(path));
    heirs.insert(whole);

    const std::string text = kept ? kept->at(whole) : std::string(orFail(readFile(path, limits::ruleFileBytes)).view());
    const auto readBase = [&](const std::string& name) { return readTarget(name, path.parent_path(), kept, heirs); };
    Result<Target> target = capture([&] { return parseTarget(text, readBase); });
    if (!target)
        throw Failure(errorInFile(path, target.error()));
    target->origin = whole;
    target->texts[whole] = text;
    return std::move(*target);
}

} // namespace

Result<ChosenTarget> openTarget(const std::string& word) {
    return capture([&] { return ChosenTarget{share(readTarget(word, {}, nullptr, {}))}; });
}

Result<ChosenTarget> restoreTarget(const std::string& origin, const Texts& texts) {
    return capture([&] { return ChosenTarget{share(readTarget(origin, {}, &texts, {}))}; });
}

const Target& microTarget() {
    return builtInTarget(positionOfBuiltIn("tflite-micro").value());
}

} // namespace gs
