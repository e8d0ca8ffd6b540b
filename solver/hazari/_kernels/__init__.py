"""Compiled code. Kernels see only arrays and records, allocate nothing and fill given outputs."""
