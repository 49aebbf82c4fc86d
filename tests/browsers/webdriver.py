"""Firefox and WebKitGTK, as their distributions ship them, through WebDriver."""

import os
import re
import shutil

from selenium import webdriver
from selenium.common.exceptions import (
    ElementClickInterceptedException,
    NoSuchElementException,
    StaleElementReferenceException,
)
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from twisted.trial.unittest import SynchronousTestCase

from tests.e2e.harness import PATIENCE, Daemon

WATCH_ERRORS = """
window.errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => errors.push(event.blockedURI));
"""
NOT_YET = (ElementClickInterceptedException, NoSuchElementException, StaleElementReferenceException)


def program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, f"there is no {names[0]} on PATH"
    return path


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("--headless")
    # It is to reach nothing but the daemon.
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit():
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"))
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


class WebDriverCase(SynchronousTestCase):
    """Ada is in the lobby. A script error or a breach of the security policy fails the test."""

    def setUp(self):
        self.driver = self.launch()
        self.addCleanup(self.driver.quit)
        self.daemon = Daemon(self, "--web-port", "0")
        self.web_port = int(re.search(r" web_port=(\d+)", self.daemon.ready_line)[1])
        self.driver.get(f"http://127.0.0.1:{self.web_port}/")
        self.driver.execute_script(WATCH_ERRORS)
        self.addCleanup(self.assert_no_errors)
        self.find("[name=name]").send_keys("Ada", webdriver.Keys.ENTER)

    def assert_no_errors(self):
        self.assertEqual(self.driver.execute_script("return errors"), [])

    def reload(self):
        self.assert_no_errors()
        self.driver.refresh()
        self.driver.execute_script(WATCH_ERRORS)

    def until(self, condition):
        return WebDriverWait(self.driver, PATIENCE, 0.1, NOT_YET).until(lambda _: condition())

    def find(self, selector):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))

    def count(self, selector):
        return len(self.driver.find_elements(By.CSS_SELECTOR, selector))

    def click(self, selector):
        self.until(lambda: self.find(selector).click() or True)

    def press(self, label, within="body"):
        path = f".//button[normalize-space() = '{label}' or @aria-label = '{label}']"
        self.until(lambda: self.find(within).find_element(By.XPATH, path).click() or True)

    def expect_text(self, selector, text):
        self.until(lambda: text in self.find(selector).get_property("textContent"))

    def photograph(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            self.driver.save_screenshot(f"{folder}/{self.driver.name}-{name}.png")
