#include "bindings/api/monitor.h"

namespace skiff::bindings {

NewMonitor MakeMonitor() { return std::make_unique<Monitor>(); }
void RequestStop(const Monitor& monitor) { std::stop_source(monitor.stop).request_stop(); }
Strings MonitorTexts(const Monitor& monitor) { return monitor.texts; }
Ints MonitorNumbers(const Monitor& monitor) { return monitor.numbers; }
void FreeMonitor(const Monitor* monitor) { delete monitor; }

}  // namespace skiff::bindings
