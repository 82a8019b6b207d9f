#pragma once

#include "core/debugger/driver.h"
#include "core/debugger/registry.h"
#include "core/formats/format.h"

#include <QStringList>

namespace gs::test {

// These throw on what a test did not expect, which fails it with the message.

/// All tests of a process share this registry of the built-in passes.
PassRegistry& registry();
const Pass& passNamed(std::string_view name);
const Rule& ruleNamed(std::string_view name);

/// The path is taken from the project's root.
QString projectPath(const QString& path);
QStringList filesIn(const QString& folder);
QByteArray contentsOf(const QString& path);
void writeFile(const QString& path, const QByteArray& contents);
void writeFile(const QString& path, const Bytes& contents);

Model modelOf(std::string_view text);
Model modelAt(const QString& path);
/// The text is exact.
std::string textOf(const Model& model);
/// The result has the operators of the main graph in their order, as in "CONV_2D MUL".
QString operatorsOf(const Model& model);
Bytes bytesOf(const Model& model, Format format);
Result<Opened> reading(const Bytes& bytes, const char* name = "model.tflite");
Model savedAndRead(const Model& model, Format format);
/// The result says what is wrong with the first node or use list that has a fault. It is empty if none has.
std::string faultIn(const Model& model);

/// Commas separate the names.
std::vector<const Pass*> pipelineOf(const QString& names);

/// These options let any rule do its work: they have seeded data, ports of i8, and leave to lose accuracy.
RunOptions optionsThatEnable(const Rule& rule, const Model& model);

struct Run {
    Model model;
    std::vector<Step> steps;
    std::vector<PassResult> passes;
    Verdict verdict;
};
Run runPasses(const Model& original, const std::vector<const Pass*>& pipeline, const RunOptions& options = {});

} // namespace gs::test
