"""Headless Chromium for the tests of HTML pages. It opens local files only."""

import contextlib
import os
import shutil

import pytest

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-pings"]
DESKTOP, PHONE = 1200, 360


@contextlib.contextmanager
def chromium():
    """The browser on the PATH. Without one the test is skipped, or fails if CI is true."""
    from playwright.sync_api import expect, sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        stop = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
        stop("the browser tests need `chromium` on the PATH (apt-get install chromium)")
    expect.set_options(timeout=30_000)  # a busy machine is not a failure
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET)
        yield browser
        browser.close()


@contextlib.contextmanager
def opened(browser, path, width=DESKTOP):
    """A page that must end with no console message, no dialog, and no request but for the file itself."""
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
    complaints, requests = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= width, "the page scrolls sideways"
    page.close()
    assert complaints == []
    assert requests == [path.as_uri()]
