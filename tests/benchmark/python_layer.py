"""Times the installed Python package beside the library's own share of each call.

The library's share is the bare extension call into arrays that already exist, which adds well
under a microsecond to the C function.
"""

import time
import timeit

import numpy as np

import billiard
from billiard import _native


def compare(label, through_package, bare, calls):
    times = [min(timeit.repeat(call, timer=time.process_time, number=calls, repeat=7)) / calls * 1e6
             for call in (through_package, bare)]
    print(f"{label}: {times[0]:.1f} us, {times[0] - times[1]:.1f} us more than the library,"
          f" at {times[1] / times[0]:.0%} of its speed")


def compare_draws(label, body, count, calls):
    sampler = billiard.Sampler(body, seed=1, threads=1, progress=False)
    points = np.empty((count, body.variables))
    sampler.draw(100000)
    compare(label, lambda: sampler.draw(count),
            lambda: _native.draw(sampler._handle, count, points, None, None, None), calls)


def compare_bounces(label, body, count, calls):
    particles = billiard.Particles(np.zeros((count, 3)), np.ones((count, 3)), seed=1)
    hits = particles.bounce(body)
    rays, keys = particles._parts(body, None)
    compare(label, lambda: particles.bounce(body, out=hits),
            lambda: _native.bounce(body._handle, rays, hits, keys), calls)


compare_draws("1 draw of Birkhoff 10", billiard.birkhoff(10), 1, 3200)
compare_draws("100,000 draws of Birkhoff 10", billiard.birkhoff(10), 100000, 1)
compare_draws("1,000,000 draws of a ball", billiard.ball(3), 1000000, 3)
compare_bounces("1 bounce in a tube", billiard.cylinder(3, 1, 4), 1, 3000)
compare_bounces("100,000 bounces in a tube", billiard.cylinder(3, 1, 4), 100000, 20)
