"""The package among threads, signals, exceptions and processes."""

import multiprocessing
import signal
import threading

import numpy as np
import pytest

import billiard

BODY = billiard.polytope([np.ones(20)], 3, lower=0, upper=1)

# Draws that would take hours.
ENDLESS = {"ess": 1e12, "thin": 1000, "walk": "hit-and-run", "seed": 1}


class Enough(Exception):
    pass


def test_other_threads_run_and_can_send_ctrl_c():
    drawing = threading.Event()
    sampler = billiard.Sampler(BODY, seed=1, progress=lambda stage, _: stage == "drawing"
                               and drawing.set())
    refusals = []

    def interrupt():
        drawing.wait()
        try:
            sampler.draw(1)
        except billiard.Error as error:
            refusals.append(str(error))
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        sampler.draw(ess=1e12)
    signal.signal(signal.SIGINT, handler)
    assert "in use" in refusals[0] and len(sampler.draw(10)) == 10


def test_progress_is_told_and_can_stop_the_work():
    def stop(stage, fraction):
        assert stage in ("preparing", "warming up", "drawing") and 0 <= fraction <= 1
        raise Enough

    with pytest.raises(Enough):
        billiard.sample(BODY, progress=stop, **ENDLESS)


def test_the_progress_line_is_shown_and_cleared(capsys):
    def stop_once_shown(*_):
        if "billiard: " in capsys.readouterr().err:
            raise Enough

    handler = signal.signal(signal.SIGALRM, stop_once_shown)
    signal.setitimer(signal.ITIMER_REAL, 0.1, 0.1)
    with pytest.raises(Enough):
        billiard.sample(BODY, progress=True, **ENDLESS)
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, handler)
    assert capsys.readouterr().err.strip() == ""


@pytest.mark.parametrize("threads", [1, 3])
def test_a_callback_gets_its_own_exception_back(threads):
    calls = iter(range(1000))

    def fail_later(x):
        if next(calls, None) is None:
            raise Enough("from the callback")
        return -x @ x

    with pytest.raises(Enough, match="from the callback"):
        billiard.sample(BODY, density=billiard.Density(log_density=fail_later), threads=threads)
    with pytest.raises(ZeroDivisionError):
        billiard.membership(lambda x: 1 / 0, [0, 0], 1)
    with pytest.raises(billiard.CallbackError):
        billiard.mean(billiard.cube(2), lambda x: np.nan, 0.1)


def draw_chain(body, chain):
    return billiard.sample(body, 8, chains=1, first_chain=chain, seed=2).points


def test_processes_share_one_run():
    with multiprocessing.Pool(2) as pool:
        chains = pool.starmap(draw_chain, [(BODY, 0), (BODY, 1)])
    assert np.array_equal(chains, billiard.sample(BODY, 16, chains=2, seed=2).by_chain())
