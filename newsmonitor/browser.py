import shutil

from django.conf import settings
from selenium.webdriver import Chrome, ChromeOptions, ChromeService

from newsmonitor.errors import UserError
from newsmonitor.home import is_root

QUIET = ("background-networking", "component-update", "sync", "quic", "gpu", "dev-shm-usage")


def chromium() -> Chrome:
    """The machine's own Chromium, headless. Selenium is never left to download one."""
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    driver = shutil.which("chromedriver")
    if not program or not driver:
        raise UserError("Chromium and chromedriver are needed. Run: sudo apt-get install chromium-driver")
    options = ChromeOptions()
    options.binary_location = program
    for flag in ("--headless", "--no-first-run", *(f"--disable-{feature}" for feature in QUIET)):
        options.add_argument(flag)
    if settings.OFFLINE:
        options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1")
    if is_root():
        options.add_argument("--no-sandbox")  # Chromium does not start as root with it.
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return Chrome(options, ChromeService(driver))
