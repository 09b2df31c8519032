from tests.window.harness import app  # noqa: F401
