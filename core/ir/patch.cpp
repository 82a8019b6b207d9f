#include "core/ir/patch.h"

#include <map>

namespace gs {
namespace {

template <class T>
std::vector<Change<T>> composeChanges(std::span<const Patch* const> patches, std::vector<Change<T>> Patch::*part) {
    std::map<Id<T>, Change<T>> byId;
    for (const Patch* patch : patches)
        for (const Change<T>& change : patch->*part)
            byId.try_emplace(change.id, change).first->second.after = change.after;
    std::vector<Change<T>> changes;
    for (auto& [id, change] : byId)
        if (change.before != change.after)
            changes.push_back(std::move(change));
    return changes;
}

} // namespace

Patch composePatches(std::span<const Patch* const> patches) {
    Patch whole{composeChanges(patches, &Patch::nodes), composeChanges(patches, &Patch::values),
                composeChanges(patches, &Patch::graphs), std::nullopt};
    for (const Patch* patch : patches)
        if (patch->manifest)
            whole.manifest = {{}, whole.manifest.value_or(*patch->manifest).before, patch->manifest->after};
    return whole;
}

} // namespace gs
