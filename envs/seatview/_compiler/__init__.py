"""All that touches Numba's internals or LLVM: records, the compile cache, vector code and threads."""
