#pragma once

#include "core/verify/heeded_ranges.h"
#include "core/verify/inputs.h"
#include "core/verify/pairing.h"
#include "core/verify/storage_loss.h"

namespace gs {

/// A LossMeter compares each tensor of a second model with its counterpart in a first, over some samples. It also runs
/// each operator alone on the first model's values, to tell the noise that it makes from the noise that it is given.
class LossMeter {
public:
    LossMeter(const Pairing& pairing, const Program& second, Budget budget);

    /// These are all the tensors of one run of each model.
    void add(const Feed& ofFirst, const Feed& ofSecond);
    std::vector<TensorLoss> losses() const;

private:
    struct Watched {
        ValueId counterpart;
        Energies alongRun;
        Energies alone;
        /// A float has this too, if it is quantized right away.
        std::optional<StorageLoss> storage;
        /// Values beyond this range are clipped, but no reader could tell, so that is no loss.
        Interval harmlessClip = allNumbers;
        /// The region is the tensor's producer, with the conversions and other new operators before it.
        std::optional<Program> region;
        /// These are the watched tensors that enter the region.
        std::vector<ValueId> sources;
    };

    struct Cause {
        LossPlace place;
        std::string words;
    };

    void watch(ValueId id);
    void findRegion(ValueId id, Watched& watched) const;
    void runAlone(Watched& watched, const Feed& reals, const Feed& ofFirst) const;
    std::optional<std::string> blameWeights(ValueId id, double aloneSnr) const;
    Cause findCause(ValueId id) const;

    const Pairing& _pairing;
    const Model& _second;
    Budget _budget;
    /// These are of the first model.
    Intervals _heeded;
    std::map<ValueId, Watched> _watched;
    std::vector<ValueId> _order;
};

} // namespace gs
