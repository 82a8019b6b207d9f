#include "app/workspace/names.h"

#include "core/base/words.h"
#include "core/language/rule_file.h"
#include "core/rewrite/edit.h"
#include "passes/catalog.h"

#include <algorithm>
#include <mutex>

namespace gs::workspace {
namespace {

template <class T>
const T& kept(std::string_view key, T entity) {
    static std::mutex mutex;
    static std::map<std::string, T> all;
    const std::scoped_lock lock(mutex);
    return all.try_emplace(std::string(key), std::move(entity)).first->second;
}

} // namespace

std::string_view lasting(const std::string& text) {
    return kept(text, printable(text));
}

const Rule& ruleKnownAs(const std::string& name, const std::string& law) {
    if (const auto edit = std::ranges::find(editRules(), name, &Rule::name); edit != editRules().end())
        return *edit;
    const Result<const Rule*> known = ruleNamed(name);
    return known ? **known : kept(name, Rule{lasting(name), lasting(law)});
}

const Pass& passKnownAs(const std::string& name, const std::string& summary) {
    if (name == editPass().name)
        return editPass();
    const Result<const Pass*> known = passNamed(name);
    return known ? **known : kept(name, Pass{lasting(name), lasting(summary), {}});
}

const Pass& ownPassFrom(const std::string& name, const Bytes& source) {
    const Result<const Pass*> pass = language::passFrom(name, source.view());
    if (!pass)
        fail("its rules {} are damaged at {}", inQuotes(name), pass.error().message);
    return **pass;
}

} // namespace gs::workspace
