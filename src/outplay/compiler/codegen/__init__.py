"""Writing LLVM: functions, checks, branches, loops, conversions and memory."""
