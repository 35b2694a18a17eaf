#include "Host.h"

bool dxc::canLoadLibraries() { return false; }
