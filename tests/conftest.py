import gc
import os
import signal
import tempfile

import pytest

pytest.register_assert_rewrite("support", "visitor")
# A suite in the background or under nohup ignores signals, and its commands would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
# Every core already has a test process, and compiling makes many objects but little garbage.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
gc.set_threshold(100_000)


def pytest_configure(config):
    """One fresh cache for every test process: the user's own is neither trusted nor touched."""
    if not hasattr(config, "workerinput"):  # Workers inherit the environment.
        folder = tempfile.TemporaryDirectory(prefix="hazari-tests-")
        config.add_cleanup(folder.cleanup)
        os.environ["HAZARI_CACHE_DIR"] = os.environ.get("HAZARI_TEST_CACHE") or folder.name


@pytest.hookimpl(tryfirst=True)  # Marks must be added before -m selects by them.
def pytest_collection_modifyitems(items):
    for item in items:
        if "site" in item.fixturenames:  # Compiling the site takes over a minute.
            item.add_marker(pytest.mark.slow)
    # The longest test goes first, so that no core waits for it at the end.
    items.sort(key=lambda item: item.get_closest_marker("longest") is None)
