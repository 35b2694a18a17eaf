#include <dxc/dxilpasses.h>
#include <stdio.h>

int main(void) { return printf("version %s\n", dxilGetVersion()) < 0; }
