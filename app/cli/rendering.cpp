#include "app/cli/rendering.h"

#include "core/base/words.h"
#include "core/formats/disk.h"
#include "core/formats/files.h"
#include "views/drawing/picture/picture.h"

#include <QGuiApplication>
#include <fmt/ranges.h>

namespace gs::cli {

namespace {

/// A graph goes by its name, by the key of its signature, or by its position.
GraphId findGraph(const Model& model, const std::string& name) {
    const std::vector<GraphId> graphs = model.graphs();
    for (const GraphId graph : graphs)
        if (model[graph].name == name)
            return graph;
    for (const Signature& signature : model.manifest().signatures)
        if (signature.key == name)
            return signature.graph;
    std::vector<std::string> names;
    for (const GraphId graph : graphs) {
        if (std::to_string(names.size()) == name)
            return graph;
        names.push_back(fmt::format("{} {}", names.size(), inQuotes(model[graph].name)));
    }
    constexpr std::size_t mostListed = 12;
    names.resize(std::min(names.size(), mostListed));
    fail("there is no graph {}. Give a name or a number: {}{}", inQuotes(name), fmt::join(names, ", "),
         graphs.size() > mostListed ? ", …" : "");
}

GraphId graphToDraw(const Command& command, const PictureSource& source) {
    if (command.drawnGraph)
        return findGraph(source.model, *command.drawnGraph);
    return source.viewpoint && source.model.find(source.viewpoint->graph) ? source.viewpoint->graph
                                                                          : source.model.mainGraph();
}

views::Stage stageFor(const Command& command, const PictureSource& source) {
    views::Stage stage{.isSplit = true, .colouring = command.colouring};
    if (!stage.colouring && source.viewpoint && source.viewpoint->colouring != Colouring::Family)
        stage.colouring = source.viewpoint->colouring;
    stage.fit = source.fit;
    if (command.colouring == Colouring::Target && !stage.fit)
        fail("--colour-by target needs --target");
    if (stage.colouring != Colouring::Noise)
        return stage;
    const Result<Shared<Measurements>> noise =
        source.patch ? source.measureNoise() : error("there are not two models. Give --apply-passes or --diff");
    if (!noise && command.colouring)
        fail("the noise cannot be measured: {}", noise.error().message);
    stage.noise = noise.value_or(nullptr);
    return stage;
}

/// Graphviz lays a .dot file out itself, and gets both sides of a change in one graph.
views::Panes plainPanes(const views::Subject& subject, const views::Stage& stage) {
    views::Diagram diagram = makeDiagram(subject);
    if (stage.colouring)
        views::Shading(subject, *stage.colouring, stage.noise.get(), stage.fit.get()).applyTo(diagram);
    return {share(std::move(diagram))};
}

} // namespace

void render(const Command& command, const PictureSource& source, Console& console) {
    using namespace views;
    const std::filesystem::path& path = *command.picture;
    // Fonts need an application, but no display. A desktop's theme would look for one.
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME");
    qputenv("QT_LOGGING_RULES", "*.warning=false");
    QGuiApplication::setDesktopSettingsAware(false);
    int argumentCount = 1;
    std::string name = "graphstep";
    std::array<char*, 2> arguments{name.data()};
    const QGuiApplication application(argumentCount, arguments.data());

    const PictureFormat format = orFail(pictureFormatFor(path));
    const Patch nothing;
    const Subject subject{source.model, graphToDraw(command, source), source.patch ? *source.patch : nothing,
                          source.patch ? Sides::Both : Sides::AfterOnly};
    const Stage stage = stageFor(command, source);
    std::optional<Placer> placer;
    if (format != PictureFormat::Dot)
        placer.emplace(QCoreApplication::applicationFilePath());
    console.progress("Drawing the graph", Console::Show::AtOnce);
    const Panes panes = placer ? layOutPanes(subject, stage, *placer) : plainPanes(subject, stage);
    const Result<Saved> picture = pictureOf(panes, format, theme());
    if (!picture)
        fail("{}: {}", printablePath(path), picture.error().message);
    orFail(saveAtomically(path, picture->pieces));

    Notices notices = picture->notices;
    if (!panes.after->trouble.isEmpty())
        notices.push_back(
            fmt::format("Some operators stand as they came, since {}.", panes.after->trouble.toStdString()));
    if (source.model.graphs().size() > 1 && !command.drawnGraph)
        notices.emplace_back("It shows one of the model's graphs. --graph NAME draws another.");
    for (const std::string& notice : notices)
        console.complain(fmt::format("{}: {}", printablePath(path), notice));
    console.line(fmt::format("Wrote {}", printablePath(path)));
}

} // namespace gs::cli
