"""The core for callers outside the library: users' numba code, C and WebAssembly."""
