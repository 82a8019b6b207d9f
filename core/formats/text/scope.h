#pragma once

#include "core/base/words.h"
#include "core/formats/text/lexer.h"

#include <map>
#include <optional>

namespace gs::text {

/// A Scope holds the labels of one kind of thing. Some may be mentioned before they are defined.
template <class Id>
class Scope {
public:
    Scope(const Lexer& lexer, std::string_view noun) : _lexer(&lexer), _noun(noun) {}

    /// `next` is the id that the label gets if it has none yet.
    Id mention(const std::string& label, const Token& token, Id next) {
        return _entries.try_emplace(label, Entry{next, token}).first->second.id;
    }

    Id define(const std::string& label, const Token& token, Id next) {
        Entry& entry = _entries.try_emplace(label, Entry{next, token}).first->second;
        if (entry.isDefined)
            _lexer->failAt(token, fmt::format("the {} {} is already defined", _noun, inQuotes(label)));
        entry.isDefined = true;
        return entry.id;
    }

    std::optional<Id> find(const std::string& label) const {
        const auto found = _entries.find(label);
        return found != _entries.end() && found->second.isDefined ? std::optional(found->second.id) : std::nullopt;
    }

    Id use(const std::string& label, const Token& token) const {
        if (const auto id = find(label))
            return *id;
        std::vector<std::string_view> defined;
        for (const auto& [name, entry] : _entries)
            if (entry.isDefined && defined.size() < mostSuggestions)
                defined.push_back(name);
        _lexer->failAt(token,
                       fmt::format("the {} {} is not defined.{}", _noun, inQuotes(label), suggestion(label, defined)));
    }

    void expectAllDefined() const {
        for (const auto& [label, entry] : _entries)
            if (!entry.isDefined)
                use(label, entry.firstMention);
    }

private:
    struct Entry {
        Id id;
        Token firstMention;
        bool isDefined = false;
    };
    static constexpr std::size_t mostSuggestions = 20'000;

    const Lexer* _lexer;
    std::string_view _noun;
    std::map<std::string, Entry> _entries;
};

} // namespace gs::text
