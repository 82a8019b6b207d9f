#pragma once

#include <string>

namespace gs {

/// A Remedy is what the user can do about a miss. The window offers it as a link, and the shell names its flag.
/// Workspaces store these numbers, so new remedies go at the end.
enum class Remedy : std::uint8_t {
    None,
    Cut,
    GiveInputShapes,
    ChooseState,
    Bypass,
    ChannelsLast,
    AllowLoss,
    GiveData,
    ChooseTarget,
    RetypePorts
};

/// The result is the reason, followed by the flag that mends it if there is one.
inline std::string withFlagFor(Remedy remedy, const std::string& reason) {
    switch (remedy) {
    case Remedy::Cut: return reason + ". Cut it off, with --inputs or --outputs";
    case Remedy::GiveInputShapes: return reason + ". Give the inputs their shapes, as in --inputs image=1x96x96x3";
    case Remedy::ChooseState: return reason + "; choose what becomes of that with --state";
    case Remedy::Bypass: return reason + ". Bypass that in the window";
    case Remedy::ChannelsLast: return reason + ". Put them last, with --channels-last";
    case Remedy::AllowLoss: return reason + ". Accept that with --allow-loss";
    case Remedy::GiveData: return reason + ". Give some with --feed";
    case Remedy::ChooseTarget: return reason + ". Give one with --target";
    case Remedy::RetypePorts: return reason + ". Give the ports integers with --port-type i8";
    case Remedy::None: break;
    }
    return reason;
}

} // namespace gs
