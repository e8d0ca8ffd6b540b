import os
import signal

import pytest

pytest.register_assert_rewrite("support")
# A suite started in the background ignores Ctrl-C, and the commands it tests would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests neither trust nor touch the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(
            "HAZARI_CACHE_DIR",
            os.environ.get("HAZARI_TEST_CACHE") or str(tmp_path_factory.mktemp("cache")),
        )
        yield
