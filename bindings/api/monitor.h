#ifndef SKIFF_BINDINGS_API_MONITOR_H_
#define SKIFF_BINDINGS_API_MONITOR_H_

#include "bindings/types.h"

namespace skiff::bindings {

NewMonitor MakeMonitor();
// May be called from any thread, before or during the run.
void RequestStop(const Monitor& monitor);
// These are for after the load, the save or the run.
Strings LogMessages(const Monitor& monitor);
Ints LogLevels(const Monitor& monitor);
OpTimeList RunProfile(const Monitor& monitor);
void FreeMonitor(const Monitor* monitor);

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_API_MONITOR_H_
