#include "tickmarch/tools/main.h"

int main(int argc, char** argv) { return tickmarch::main(argc, argv); }
