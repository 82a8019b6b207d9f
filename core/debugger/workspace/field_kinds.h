#pragma once

#include "core/base/indexed.h"
#include "core/rewrite/step.h"

#include <map>
#include <set>

// Packing and unpacking tell by these what kind of field they have before them.

namespace gs::workspace {

template <class T, template <class...> class Template>
constexpr bool isA = false;
template <template <class...> class Template, class... Arguments>
constexpr bool isA<Template<Arguments...>, Template> = true;

template <class T>
constexpr bool isList = isA<T, std::vector> || isA<T, Indexed> || isA<T, std::set> || isA<T, std::map>;

/// A Printable is a string that is taken to be safe to print, and so is made so when it is read.
struct Printable {
    std::string& text;
};

/// A Label is a Printable that is stored as CBOR text, and not as bytes.
struct Label {
    std::string& text;
};

/// A kind of edit is stored as a rule of its name would be.
struct RuleOrEdit {
    const Rule* rule = nullptr;
    std::optional<EditKind> edit;
};

/// A struct whose stored form is not its own converts that form only while it is read.
template <class Field>
constexpr bool isReading = std::remove_cvref_t<Field>::isReading;

} // namespace gs::workspace
