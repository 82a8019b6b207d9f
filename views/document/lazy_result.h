#pragma once

#include "views/document/job.h"

namespace gs::views {

/// A LazyResult is worked out off the GUI thread when it is first asked for, and is kept until another is.
template <class Key, class Value>
class LazyResult {
public:
    using Work = std::function<Result<Value>(const std::stop_token&)>;

    explicit LazyResult(std::function<void()> onReady)
        : _onReady(std::move(onReady)), _job([this](const Error& cause) { take(tl::unexpected(cause)); }) {}

    /// The result is null while the work runs. `prepare` is called on the GUI thread, and only if the key is new.
    const Result<Value>* get(const Key& key, const std::function<Work()>& prepare) {
        if (_key != key) {
            _key = key;
            _result.reset();
            _job.start([this, work = prepare()](const Job::Link& link) {
                link.post([this, result = work(link.stop())] { take(result); });
            });
        }
        return known();
    }

    const Result<Value>* known() const { return _result ? &*_result : nullptr; }
    bool isWorking() const { return _key && !_result; }

    void forget() {
        _job.cancel();
        _key.reset();
        _result.reset();
    }

private:
    void take(Result<Value> result) {
        _result = std::move(result);
        _onReady();
    }

    std::function<void()> _onReady;
    std::optional<Key> _key;
    std::optional<Result<Value>> _result;
    Job _job;
};

} // namespace gs::views
