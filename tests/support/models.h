#pragma once

#include "core/formats/format.h"
#include "core/rewrite/runner.h"

#include <QStringList>

namespace gs::test {

// These throw on what a test did not expect, which fails it with the message.

/// From the project's root.
QString projectPath(const QString& path);
QStringList filesIn(const QString& folder);
QByteArray contentsOf(const QString& path);
void writeFile(const QString& path, const QByteArray& contents);
void writeFile(const QString& path, const Bytes& contents);

Model modelOf(std::string_view text);
Model modelAt(const QString& path);
/// Exact.
std::string textOf(const Model& model);
/// Of the main graph, in their order: "CONV_2D MUL".
QString operatorsOf(const Model& model);
Bytes bytesOf(const Model& model, Format format);
Result<Opened> reading(const Bytes& bytes, const char* name = "model.tflite");
Model savedAndRead(const Model& model, Format format);
/// What is wrong with the first node or use list that has a fault. Empty if none has.
std::string faultIn(const Model& model);

/// Names, separated by commas.
std::vector<const Pass*> pipelineOf(const QString& names);

struct Run {
    Model model;
    std::vector<Step> steps;
    std::vector<PassResult> passes;
    Verdict verdict;
};
Run runPasses(const Model& original, const std::vector<const Pass*>& pipeline, const RunOptions& options = {});

} // namespace gs::test
