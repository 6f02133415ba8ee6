#include "bindings/api/monitor.h"

namespace skiff::bindings {

NewMonitor MakeMonitor() { return std::make_unique<Monitor>(); }
void RequestStop(const Monitor& monitor) { std::stop_source(monitor.stop).request_stop(); }
Strings LogMessages(const Monitor& monitor) { return monitor.messages; }
Ints LogLevels(const Monitor& monitor) { return monitor.levels; }
OpTimeList RunProfile(const Monitor& monitor) { return monitor.profile; }
void FreeMonitor(const Monitor* monitor) { delete monitor; }

}  // namespace skiff::bindings
