#include "tests/support/shell.h"

#include "tests/support/models.h"

#include <QJsonDocument>
#include <QProcess>

namespace gs::test {

Shell::Ended Shell::graphstep(const QString& arguments, const QString& before) const {
    QProcess process;
    process.setWorkingDirectory(_folder.path());
    process.start("sh",
                  {"-c", before + " exec env -u DISPLAY -u WAYLAND_DISPLAY -u QT_QPA_PLATFORM \"$0\" " + arguments,
                   GRAPHSTEP_PROGRAM});
    process.waitForFinished();
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1, process.readAllStandardOutput(),
            process.readAllStandardError()};
}

QJsonObject Shell::report() const {
    return QJsonDocument::fromJson(contentsOf(at("report.json"))).object();
}

void Shell::writeArray(const QString& name, const npy::Array& array) const {
    writeFile(at(name), joinPieces(orFail(npy::write(array))));
}

void Shell::writeArray(const QString& name, Floats values, std::optional<Shape> shape) const {
    const TensorType type{ElementType::Float32, std::move(shape).value_or(Shape{std::ssize(values)})};
    writeArray(name, npy::Array{type, Bytes::from(std::move(values))});
}

npy::Array Shell::readArray(const QString& name) const {
    return orFail(npy::read(Bytes::from(contentsOf(at(name)).toStdString())));
}

} // namespace gs::test
