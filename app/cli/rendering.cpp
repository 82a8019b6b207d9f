#include "app/cli/rendering.h"

#include "core/formats/disk.h"
#include "core/formats/files.h"
#include "views/drawing/layout/layout.h"
#include "views/drawing/picture/picture.h"

#include <QGuiApplication>

namespace gs::cli {

void render(const std::filesystem::path& path, const Model& model, const Patch* patch, Console& console) {
    using namespace views;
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
    std::optional<Placer> placer;
    if (format != PictureFormat::Dot)
        placer.emplace(QCoreApplication::applicationFilePath());
    console.progress("Drawing the graph", Console::Show::AtOnce);
    const Patch nothing;
    Diagram diagram =
        makeDiagram({model, model.mainGraph(), patch ? *patch : nothing, patch ? Sides::Both : Sides::AfterOnly});
    if (placer)
        layOut(diagram, *placer);
    const Result<Saved> picture = pictureOf(diagram, format, Arrangement::SideBySide, theme());
    if (!picture)
        fail("{}: {}", printablePath(path), picture.error().message);
    orFail(saveAtomically(path, picture->pieces));

    Notices notices = picture->notices;
    if (!diagram.trouble.isEmpty())
        notices.push_back(fmt::format("Some operators stand as they came, since {}.", diagram.trouble.toStdString()));
    if (model.graphs().size() > 1)
        notices.emplace_back("It shows the main graph. File > Export picture in the window draws the others.");
    for (const std::string& notice : notices)
        console.complain(fmt::format("{}: {}", printablePath(path), notice));
    console.line(fmt::format("Wrote {}", printablePath(path)));
}

} // namespace gs::cli
