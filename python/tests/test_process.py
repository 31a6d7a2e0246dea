"""Threads, forks, signals and memory. Each test has an interpreter of its own."""

import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="forks, and reads /proc")


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_after_a_job_on_several_threads(script, method):
    code = f"""
        import multiprocessing, operator, farlife
        soup = farlife.Pattern.soup(1024, 1024, seed=1)
        job = operator.methodcaller("advance", 64, engine="dense")
        expected = job(soup)
        with multiprocessing.get_context("{method}").Pool(2) as pool:
            print(pool.map_async(job, [soup] * 2).get(60) == [expected] * 2)
    """
    assert script(code) == "True"


def test_a_fork_while_other_threads_are_at_work(script):
    code = """
        import os, signal, threading, time, farlife
        seeds = farlife.Pattern("2o$2o!", "B2/S")
        def small_calls():
            while True:
                seeds.advance(5).shift(1, 1).analyze(timeout=0.001)
        for work in [lambda: seeds.advance(10**9), small_calls]:
            threading.Thread(target=work, daemon=True).start()
        for _ in range(3):
            time.sleep(0.05)
            if (child := os.fork()) == 0:
                signal.alarm(60)
                os._exit(seeds.advance(1).population)
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    """
    # The threads are still at work when the interpreter exits, which must be clean too.
    assert script(code).split() == ["8"] * 3


def test_ctrl_c_ends_every_endless_call_and_spoils_nothing(script):
    code = """
        import itertools, os, signal, threading, farlife
        seeds, acorn = farlife.Pattern("2o$2o!", "B2/S"), farlife.Pattern("acorn")
        os.mkfifo("silent.rle")
        # A shell's background job starts with Ctrl-C ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        for call in [
            lambda: seeds.advance(10**9),
            lambda: seeds.analyze(timeout=None),
            lambda: seeds.when((10**8, 0, 1, 1), 10**9),
            lambda: seeds.render("never.gif", step=10**6),
            lambda: list(farlife.Pattern("block").series(10**12, every=1)),
            lambda: farlife.Pattern("2o$2o!@+1e9", "B2/S"),
            lambda: farlife.Pattern.from_cells(itertools.repeat((0, 0))),
            lambda: farlife.search(10**12),
            lambda: farlife.load("silent.rle"),
        ]:
            # The timer is Python code, so it fires only if the call lets go of the GIL.
            threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
            try:
                call()
            except KeyboardInterrupt:
                print(seeds.advance(1).population, acorn.advance(5206).population)
        assert os.listdir() == ["silent.rle"]
    """
    assert script(code).splitlines() == ["8 633"] * 9


def test_short_lived_patterns_leave_memory_level(script):
    code = """
        import resource, farlife
        glider, block = farlife.Pattern("glider"), farlife.Pattern("block")
        for start in range(0, 36_000, 12_000):
            for n in range(start, start + 12_000):
                block | glider.shift(n * 7919, n)
            print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    """
    first, _, last = map(int, script(code).split())
    assert last - first < 4 << 10


def test_the_systems_refusal_of_memory_is_an_exception(script):
    code = """
        import os, resource, farlife, numpy
        gun = farlife.Pattern("gosper-gun")
        stream, filler = gun.advance(10**8), farlife.Pattern("max").advance(30_000)
        with open("/proc/self/statm") as sizes:
            used = int(sizes.read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
        resource.setrlimit(resource.RLIMIT_AS, (used + (24 << 20), resource.RLIM_INFINITY))
        for call in [
            stream.cells,
            filler.to_numpy,
            filler.rle,
            lambda: stream.find(farlife.Pattern("glider")),
            lambda: farlife.Pattern.soup(30_000, 30_000, seed=1),
            lambda: gun.render(format="gif", size=(9000, 9000)),
        ]:
            try:
                call()
            except MemoryError:
                print(gun.advance(30).population)
    """
    assert script(code).split() == ["41"] * 6
