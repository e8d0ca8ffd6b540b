"""The WebAssembly module: entries that call the kernels, and how they are compiled."""
