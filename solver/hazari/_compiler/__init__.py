"""From kernels to machine code, for this machine, C and WebAssembly."""
