#pragma once

#include <QTest>

#include <functional>
#include <map>
#include <memory>

namespace gs::test {

std::map<std::string, std::function<std::unique_ptr<QObject>()>>& suites();

template <class Suite>
bool addSuite(const char* name) {
    return suites().emplace(name, [] { return std::make_unique<Suite>(); }).second;
}

inline QString toQt(std::string_view text) {
    return QString::fromUtf8(text);
}

inline QString toQt(const QString& text) {
    return text;
}

inline QString toQt(const char* text) {
    return text;
}

} // namespace gs::test

#define GS_SUITE(Suite, name) const bool has##Suite = addSuite<Suite>(name)

/// This shows the whole text when it fails.
#define GS_CONTAINS(text, part) QVERIFY2(toQt(text).contains(part), qPrintable(toQt(text)))

template <>
inline char* QTest::toString(const std::string& text) {
    return qstrdup(text.c_str());
}
