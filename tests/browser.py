"""Headless Chromium and Firefox for the tests of HTML pages. They open local files only."""

import contextlib
import functools
import os
import shutil

import pytest

DESKTOP, PHONE, LAPTOP = (1200, 800), (390, 720), (1366, 650)

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-pings"]
_OFFLINE = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
_THRIFTY = {
    "browser.newtab.preload": False,
    "browser.newtabpage.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "layout.frame_rate": 20,
}
_PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}


@contextlib.contextmanager
def browsers():
    """A function that gives the one tab of a browser on the PATH, which it starts when first asked.

    Without that browser the test is skipped, or fails if CI is true.
    """
    from playwright.sync_api import expect, sync_playwright

    @functools.cache
    def tab_of(name):
        path = next(filter(None, map(shutil.which, _PROGRAMS[name])), None)
        if path is None:
            stop = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
            stop(f"these tests need {name} on the PATH (apt-get install {_PROGRAMS[name][0]})")
        if name == "chromium":
            browser = playwright.chromium.launch(executable_path=path, args=[*_QUIET, "--disable-gpu"])
        else:  # this channel drives an ordinary Firefox, by WebDriver BiDi
            preferences = _OFFLINE | _THRIFTY
            browser = playwright.firefox.launch(
                executable_path=path, channel="moz-firefox", firefox_user_prefs=preferences
            )
        running.callback(browser.close)
        return browser.new_page(offline=name == "chromium")

    expect.set_options(timeout=30_000)  # a busy machine is not a failure
    with sync_playwright() as playwright, contextlib.ExitStack() as running:
        yield tab_of


@contextlib.contextmanager
def opened(page, path, size=DESKTOP, address="", also=None):
    """The tab at `path`. It must end with no console message, no dialog, and no request but for it and `also`."""
    complaints, requests = [], []
    listeners = {
        "console": lambda message: complaints.append(message.text),
        "pageerror": lambda error: complaints.append(str(error)),
        "dialog": lambda dialog: (complaints.append(dialog.message), dialog.dismiss()),
        "request": lambda request: requests.append(request.url.partition("#")[0]),
    }
    page.goto("about:blank")
    page.set_viewport_size({"width": size[0], "height": size[1]})
    with contextlib.ExitStack() as stack:
        for event, listener in listeners.items():
            page.on(event, listener)
            stack.callback(page.remove_listener, event, listener)
        page.goto(path.as_uri() + address)
        yield page
        assert not scrolls_sideways(page)
    assert complaints == []
    assert {url for url in requests if not url.startswith("data:")} <= {path.as_uri(), also and also.as_uri()}


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def off_screen(page, selector):
    """The text or class of each element that is not wholly in the window. There must be such elements to look at."""
    script = """(nodes) => nodes.map((node) => {
        const { left, top, right, bottom } = node.getBoundingClientRect();
        const out = left < -1 || top < -1 || right > innerWidth + 1 || bottom > innerHeight + 1;
        return out && (node.textContent || node.className);
    })"""
    found = page.locator(selector).evaluate_all(script)
    assert found, f"nothing is {selector}"
    return [*filter(None, found)]
