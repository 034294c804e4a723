"""Replays one indirect command buffer 1,000 times, through a shared library. From this folder:

c++ -std=c++17 -shared -fPIC counter.cpp $(pkg-config --cflags --libs sprue-metal-cpp) -o counter.so
python3 main.py ./counter.so
"""

import ctypes
import sys

COUNT = 4

library = ctypes.CDLL(sys.argv[1])
library.counter_create.restype = ctypes.c_void_p
library.counter_step.restype = ctypes.POINTER(ctypes.c_int)

counter = ctypes.c_void_p(library.counter_create(ctypes.c_size_t(COUNT)))
for _ in range(1000):
    totals = library.counter_step(counter)
    if not totals:
        sys.exit("the step failed")
print("totals:", *totals[:COUNT])
library.counter_destroy(counter)
