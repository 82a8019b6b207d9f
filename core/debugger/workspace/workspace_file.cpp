#include "core/debugger/workspace/workspace_file.h"

#include "core/debugger/json_text.h"
#include "core/debugger/workspace/cbor.h"
#include "core/debugger/workspace/packing.h"
#include "core/debugger/workspace/unpacking.h"
#include "core/debugger/workspace/vetting.h"
#include "core/formats/files.h"
#include "core/formats/zip.h"

namespace gs::workspace {
namespace {

constexpr const char* labelEntry = "graphstep.json";
constexpr const char* structureEntry = "workspace.cbor";
constexpr const char* dataEntry = "data.bin";

void expectKnownVersion(const ZipReader& zip) {
    const Json label = Json::parse(orFail(zip.extract(labelEntry, limits::mebibyte)).view(), nullptr, false);
    const Json& given = memberOf(label, "version");
    if (!given.is_number_integer() || given < 1)
        fail("its {} names no version", labelEntry);
    if (given > version)
        fail("it is of version {}, from a newer Graphstep. This one reads up to version {}, so update it", given.dump(),
             version);
}

} // namespace

Result<Bytes> write(const Workspace& workspace) {
    Packer packer;
    Json root;
    const Patch original = patchThatMakes(*workspace.original);
    root["original"] = packer.pack(original);
    root["workspace"] = packer.pack(workspace);
    root["pools"] = packer.takePools();

    const Bytes structure = Bytes::from(Json::to_cbor(root));
    if (structure.size() > limits::structureBytes)
        return error("its timeline takes over {} MiB, which is the limit", limits::structureBytes / limits::mebibyte);
    const Bytes label = Bytes::from(formatJson({{"format", "Graphstep workspace"}, {"version", version}}));
    return zipOf(std::array<ZipMember, 3>{
        {{labelEntry, {label}}, {structureEntry, {structure}}, {dataEntry, packer.data(), false}}});
}

Result<Workspace> read(const Bytes& file, PassRegistry& registry) {
    return capture([&] {
        const ZipReader zip = orFail(ZipReader::open(file));
        expectKnownVersion(zip);
        const Result<Json> root = decodeCbor(orFail(zip.extract(structureEntry, limits::structureBytes)));
        if (!root)
            fail("its {} is {}", structureEntry, root.error().message);

        Unpacker unpacker(memberOf(*root, "pools"), orFail(zip.extract(dataEntry, limits::fileBytes)), registry);
        auto workspace = unpacker.read<Workspace>(memberOf(*root, "workspace"));
        migrate(workspace, unpacker.read<OldFields>(memberOf(*root, "workspace")));
        vet(workspace, unpacker.read<Patch>(memberOf(*root, "original")));
        return workspace;
    });
}

bool hasWorkspaceSuffix(const std::filesystem::path& path) {
    return hasSuffix(path, suffix);
}

Result<void> save(const Workspace& workspace, const std::filesystem::path& path, const std::stop_token& stop) {
    const Result<Bytes> file = write(workspace);
    if (!file)
        return error("{}: cannot be written: {}", printablePath(path), file.error().message);
    return saveAtomically(path, {*file}, stop);
}

Result<Workspace> open(const std::filesystem::path& path, PassRegistry& registry) {
    if (!hasWorkspaceSuffix(path)) {
        GS_TRY(opened, openModel(path));
        return Workspace::forModel(std::move(opened), path);
    }
    GS_TRY(content, readFile(path));
    return read(content, registry).map_error([&](const Error& cause) {
        return Error{fmt::format("{}: the workspace cannot be opened: {}", printablePath(path), cause.message)};
    });
}

} // namespace gs::workspace
