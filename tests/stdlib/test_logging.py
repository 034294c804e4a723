"""os_log, from the kernel's arguments to standard error."""

import numpy as np
from evaluation import HEADER

import sprue

SOURCE = r"""
constant os_log logger("org.example.filters", "blur");

kernel void kinds(constant float4 &v)
{
    logger.log("no arguments, 100%%");
    logger.log_debug("%d %u %ld %lx %c %d", int(-v.x), -1, long(v.y) << 40, ~0ul, 'A', v.x > 0);
    logger.log_info("%f %.2f %g", v.x, half(v.y), bfloat(v.z));
    logger.log_error("%.1v4hlf and %v2hhu", v, uchar2(v.xy));
    logger.log_fault("%v3hd\n", short3(-v.xyz));
    os_log_default.log_with_type(log_type_info, "größe %5d|", short(v.w));
}

kernel void some_threads(uint i [[thread_position_in_grid]])
{
    if (i % 7 == 0)
        os_log_default.log("thread %u has %u", i, i * i);
}
"""
TESTED = [SOURCE]


def test_every_kind_of_argument(capfd):
    sprue.compile(HEADER + SOURCE).kinds(np.float32([1.5, 2.25, 3, -4]), threads=1)
    assert capfd.readouterr().err.splitlines() == [
        "no arguments, 100%",
        f"-1 4294967295 {2 << 40} ffffffffffffffff A 1",
        "1.500000 2.25 3",
        "1.5,2.2,3.0,-4.0 and 1,2",
        "-1,-2,-3",
        "größe    -4|",
    ]


def test_each_active_thread_prints_a_whole_line(capfd):
    sprue.compile(HEADER + SOURCE).some_threads(threads=5000, group_size=50)
    lines = capfd.readouterr().err.splitlines()
    assert sorted(lines) == sorted(f"thread {i} has {i * i}" for i in range(0, 5000, 7))
