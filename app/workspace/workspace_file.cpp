#include "app/workspace/workspace_file.h"

#include "app/saving.h"
#include "app/workspace/packing.h"
#include "app/workspace/unpacking.h"
#include "app/workspace/vetting.h"
#include "core/formats/files.h"
#include "core/formats/zip.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace gs::workspace {
namespace {

constexpr const char* labelEntry = "graphstep.json";
constexpr const char* structureEntry = "workspace.cbor";
constexpr const char* dataEntry = "data.bin";

QByteArray borrowed(const Bytes& bytes) {
    return QByteArray::fromRawData(bytes.view().data(), std::ssize(bytes));
}

void expectKnownVersion(const ZipReader& zip) {
    const Bytes label = orFail(zip.extract(labelEntry, limits::mebibyte));
    const qint64 given = QJsonDocument::fromJson(borrowed(label))["version"].toInteger();
    if (given < 1)
        fail("its {} names no version", labelEntry);
    if (given > version)
        fail("it is of version {}, from a newer Graphstep. This one reads up to version {}, so update it", given,
             version);
}

} // namespace

Result<Bytes> write(const views::Workspace& workspace) {
    Packer packer;
    const Patch original = patchThatMakes(*workspace.original);
    QCborMap root{{"original", packer.pack(original)}, {"workspace", packer.pack(workspace)}};
    root[QLatin1String("pools")] = packer.pools();
    const QJsonObject label{{"format", "Graphstep workspace"}, {"version", qint64{version}}};
    const Bytes structure = Bytes::from(root.toCborValue().toCbor());
    if (structure.size() > limits::structureBytes)
        return error("its timeline takes over {} MiB, which is the limit", limits::structureBytes / limits::mebibyte);
    return zipOf(std::array<ZipMember, 3>{{{labelEntry, {Bytes::from(QJsonDocument(label).toJson())}},
                                           {structureEntry, {structure}},
                                           {dataEntry, packer.data(), false}}});
}

Result<views::Workspace> read(const Bytes& file) {
    return capture([&] {
        const ZipReader zip = orFail(ZipReader::open(file));
        expectKnownVersion(zip);
        QCborParserError problem;
        const QCborValue root =
            QCborValue::fromCbor(borrowed(orFail(zip.extract(structureEntry, limits::structureBytes))), &problem);
        if (problem.error != QCborError::NoError)
            fail("its {} is damaged at byte {}", structureEntry, problem.offset);
        Unpacker unpacker(root["pools"].toMap(), orFail(zip.extract(dataEntry, limits::fileBytes)));
        auto workspace = unpacker.unpacked<views::Workspace>(root["workspace"]);
        vet(workspace, unpacker.unpacked<Patch>(root["original"]));
        return workspace;
    });
}

Result<void> save(const views::Workspace& workspace, const std::filesystem::path& path) {
    const Result<Bytes> file = write(workspace);
    return file ? saveAtomically(path, {*file})
                : error("{}: cannot be written: {}", printablePath(path), file.error().message);
}

bool isNamedSo(const std::filesystem::path& path) {
    return path.extension() == suffix;
}

Result<views::Workspace> open(const std::filesystem::path& path) {
    if (!isNamedSo(path))
        return openModel(path).map([&](Opened&& opened) { return views::freshWorkspace(std::move(opened), path, {}); });
    GS_TRY(content, readFile(path));
    return read(content).map_error([&](const Error& cause) {
        return Error{fmt::format("{}: the workspace cannot be opened: {}", printablePath(path), cause.message)};
    });
}

Result<Model> openModelIn(const std::filesystem::path& path) {
    GS_TRY(workspace, open(path));
    Model model = *workspace.original;
    for (const Step& step : workspace.stepsUpTo(workspace.place.position))
        model.apply(step.patch);
    return model;
}

} // namespace gs::workspace
