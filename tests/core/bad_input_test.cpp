#include "core/base/random.h"
#include "core/formats/flat/encode.h"
#include "tests/fuzz/exercise.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

namespace gs::test {

class BadInputTest : public QObject {
    Q_OBJECT

    static std::string errorOf(const Bytes& content, const char* name = "bad.tflite") {
        const Result<Opened> opened = reading(content, name);
        return opened ? "it opens" : opened.error().message;
    }

    /// With one subgraph of two f32 tensors, and one buffer of four bytes beside the empty one.
    static Bytes fileWith(const Ints& shape, std::int64_t buffer, const std::vector<std::pair<Ints, Ints>>& operators) {
        List tables;
        for (const auto& [inputs, outputs] : operators)
            tables.emplace_back(Record{{"inputs", inputs}, {"outputs", outputs}});
        const List tensors{Record{{"name", std::string("first")}, {"shape", shape}, {"buffer", buffer}},
                           Record{{"name", std::string("second")}}};
        const Record root{{"version", std::int64_t{3}},
                          {"operator_codes", List{Record{}}},
                          {"buffers", List{Record{}, Record{{"data", Bytes::from(Floats{1})}}}},
                          {"subgraphs", List{Record{{"tensors", tensors}, {"operators", packSequence(tables)}}}}};
        return joinPieces(flat::encode(root, Schema::tflite().root(), "TFL3"));
    }

private Q_SLOTS:
    void foreignFilesAreNamed() {
        const auto errorFor = [](const char* content) { return errorOf(Bytes::from(std::string(content))); };
        QCOMPARE(errorFor(""), "bad.tflite: the file is empty");
        GS_CONTAINS(errorFor("version https://git-lfs.github.com/spec/v1\n"), "Git LFS pointer");
        GS_CONTAINS(errorFor("\x89HDF\r\n\x1a\n"), "Keras");
        GS_CONTAINS(errorFor("\x08\x07\x12\x07pytorch"), "ONNX");
        GS_CONTAINS(errorFor("just some words"),
                    "bad.tflite: this is not a TFLite, Circle, ONNX, GraphDef or .gsir model");
    }

    void brokenStructureIsNamed() {
        QCOMPARE(errorOf(fileWith({1}, 1, {{{0}, {1}}})), "it opens");
        GS_CONTAINS(errorOf(fileWith({1}, 1, {{{7}, {1}}})), "tensor 7");
        GS_CONTAINS(errorOf(fileWith({1}, 9, {})), "buffer 9");
        GS_CONTAINS(errorOf(fileWith({2}, 1, {})),
                    R"(tensor "first" is f32[2], which needs 8 bytes, but its buffer holds 4)");
        GS_CONTAINS(errorOf(fileWith({1 << 30, 1 << 30, 1 << 30}, 0, {})), "impossible shape");
        GS_CONTAINS(errorOf(fileWith(Ints(33, 1), 0, {})), "rank 33; the limit is 32");
        GS_CONTAINS(errorOf(fileWith({1}, 0, {{{1}, {0}}, {{0}, {1}}})), "cycle");
        GS_CONTAINS(errorOf(fileWith({1}, 0, {{{0}, {1}}, {{0}, {1}}})), "written more than once");
    }

    void aGraphThatCallsItselfIsRefused() {
        GS_CONTAINS(errorOf(Bytes::from(std::string("graph main() -> () { CALL_ONCE() init_subgraph_index=@main }"))),
                    "calls itself");
    }

    void aFieldFromANewerSchemaIsNotLostSilently() {
        TableSpec newer = Schema::tflite().root();
        newer.fields.push_back({.name = "future", .slot = 40, .width = 4});
        const Record root{{"version", std::int64_t{3}}, {"subgraphs", List{Record{}}}, {"future", std::int64_t{1}}};
        const Opened opened = orFail(reading(joinPieces(flat::encode(root, newer, "TFL3"))));
        QVERIFY(!opened.notices.empty());
        GS_CONTAINS(capture([&] { return bytesOf(opened.model, Format::TFLite); }).error().message, "newer schema");
    }

    void aCutFileSaysWhereItEnds() {
        const Bytes whole = Bytes::from(contentsOf("tests/data/traps/batchnorm_conv.tflite").toStdString());
        // The last few bytes are a string's end mark and padding.
        for (std::size_t size = 1; size < whole.size() - 4; ++size)
            GS_CONTAINS(errorOf(whole.slice(0, size)), QString("bad.tflite: the file ends at byte %1").arg(size));
    }

    void damagedModelsAreRefusedOrSurviveThePasses() {
        Random random(1);
        int opened = 0;
        int refused = 0;
        for (const QString& path : filesIn("tests/data/traps") + filesIn("tests/data/converted") +
                                       filesIn("tests/data/examples") + filesIn("tests/data/graphdef")) {
            const std::string whole = contentsOf(path).toStdString();
            for (int round = 0; round < 40; ++round) {
                std::string damaged = whole;
                for (std::uint64_t count = 1 + random.below(3); count > 0; --count)
                    damaged[random.below(damaged.size())] =
                        static_cast<char>(random.below(2) == 0 ? random.below(8) : random.next());
                const Result<Opened> result = reading(Bytes::from(std::move(damaged)), "bad");
                ++(result ? opened : refused);
                if (result)
                    QCOMPARE(exercise(result->model), "");
                else
                    QVERIFY2(result.error().message.starts_with("bad:"), result.error().message.c_str());
            }
        }
        QVERIFY(opened > 300 && refused > 300);
    }

    void whatTheFuzzersFoundStaysFixed() {
        for (const QString& path : filesIn("tests/data/findings")) {
            const Result<Opened> result = reading(Bytes::from(contentsOf(path).toStdString()), "bad");
            QVERIFY2(result ? exercise(result->model).empty() : result.error().message.starts_with("bad:"),
                     qPrintable(path));
        }
    }
};
GS_SUITE(BadInputTest, "bad_input");

} // namespace gs::test

#include "bad_input_test.moc"
