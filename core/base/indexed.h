#pragma once

#include "core/base/id.h"

#include <numeric>
#include <span>
#include <vector>

namespace gs {

/// An IdRange lets a range-based loop count through the ids from 0.
template <class Key>
struct IdRange {
    struct Iterator {
        std::size_t index;

        Key operator*() const { return Key(index); }
        void operator++() { ++index; }
        bool operator==(const Iterator&) const = default;
    };

    std::size_t count;

    Iterator begin() const { return {0}; }
    Iterator end() const { return {count}; }
};

/// Indexed is a vector whose positions are ids of one kind.
template <class Key, class T>
class Indexed : public std::vector<T> {
public:
    using std::vector<T>::vector;

    decltype(auto) operator[](Key id) { return std::vector<T>::operator[](id.index()); }
    decltype(auto) operator[](Key id) const { return std::vector<T>::operator[](id.index()); }
    /// The result is a default T for an id past the end, and for the empty id.
    T valueAt(Key id) const { return id.index() < this->size() ? (*this)[id] : T(); }

    Key add(T item) {
        this->push_back(std::move(item));
        return Key(this->size() - 1);
    }
    IdRange<Key> ids() const { return {this->size()}; }
};

/// Grouped holds a list of items for each id, all in one allocation.
template <class Key, class T>
class Grouped {
public:
    Grouped() = default;

    /// `forEach` is called twice, and hands each key and item to its argument. Items keep their order.
    template <class ForEach>
    Grouped(std::size_t keyCount, ForEach forEach) : _starts(keyCount + 2) {
        forEach([&](Key key, const T&) { ++_starts[key.index() + 2]; });
        std::partial_sum(_starts.begin(), _starts.end(), _starts.begin());
        _items.resize(_starts.back());
        forEach([&](Key key, const T& item) { _items[_starts[key.index() + 1]++] = item; });
    }

    std::span<T> operator[](Key key) { return {_items.data() + _starts[key.index()], sizeOf(key)}; }
    std::span<const T> operator[](Key key) const { return {_items.data() + _starts[key.index()], sizeOf(key)}; }

private:
    std::size_t sizeOf(Key key) const { return _starts[key.index() + 1] - _starts[key.index()]; }

    std::vector<std::uint32_t> _starts;
    std::vector<T> _items;
};

} // namespace gs
