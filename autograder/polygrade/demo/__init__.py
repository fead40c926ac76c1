"""A simulated class, for `polygrade demo` and the benchmarks."""
